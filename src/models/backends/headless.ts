import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { HeadlessRoute, Invocation } from '../../agents/headless';
import { DistillError, hasCode, messageOf } from '../../errors';
import { redactedPart } from '../../secrets/redact';
import { log } from '../../store/log';
import { HEADLESS_FOLDER, HEADLESS_VARIABLE } from '../headless-marks';
import { type Backend, readReply } from './backend';

/** An agent's own program with the user's log-in, in a scratch folder that is deleted afterwards. */
export function headlessBackend(agent: string, program: string, route: HeadlessRoute, model?: string): Backend {
  return {
    name: model ? `${model} through ${agent}` : agent,
    async complete(prompt, signal) {
      const folder = await realpath(await mkdtemp(join(tmpdir(), HEADLESS_FOLDER)));
      try {
        const { exitCode, stdout, stderr } = await run(
          program,
          route.invocation({ ...prompt, input: withoutMentions(prompt.input) }, folder, model),
          folder,
          signal,
        );
        const result = route.read(stdout);
        if (exitCode === 0 && !('error' in result)) return { ...result, text: result.text.replace(/\\{1,2}@/g, '@') };
        const said = ('error' in result && result.error) || redactedPart(stderr.trim(), 300, 'tail');
        throw new DistillError('failed', said || `it exited with ${exitCode} and gave no reason`);
      } finally {
        await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch((error: unknown) =>
          log(`Deleting ${folder}`, error),
        );
      }
    },
  };
}

/** Even with no tools, an agent attaches the file that `@path` in a prompt names, unredacted. The reply is unescaped. */
function withoutMentions(input: string): string {
  return input.replace(/(?<![A-Za-z\d])@/g, '\\@');
}

async function run(
  program: string,
  { args, stdin, env, files = {} }: Invocation,
  folder: string,
  signal: AbortSignal,
): Promise<{ exitCode: number | null; stdout: string; stderr: string }> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  const { default: crossSpawn } = await import('cross-spawn');
  signal.throwIfAborted();
  const child = crossSpawn(program, args, {
    cwd: folder,
    env: { ...process.env, ...env, PWD: folder, [HEADLESS_VARIABLE]: '1' },
    windowsHide: true,
  });
  const { stdin: input, stdout: output, stderr: errors } = child;
  if (!input || !output || !errors) throw new DistillError('not-found', `${program} could not be started`);
  // An agent that stops before it has read the prompt says why through its exit code.
  input.on('error', (error) => void log(`Writing to ${program}`, error)).end(stdin);
  try {
    const [[exitCode], stdout, stderr] = await Promise.all([
      once(child, 'close', { signal }),
      readReply(output),
      readReply(errors),
    ]);
    return { exitCode: exitCode as number | null, stdout, stderr };
  } catch (error) {
    if (child.pid === undefined)
      throw new DistillError('not-found', `${program} could not be started (${messageOf(error)})`);
    await stop(child, child.pid);
    throw error;
  }
}

/** Most agents are a script that starts the real program, which would outlive it. */
async function stop(child: ChildProcess, pid: number): Promise<void> {
  const { default: pidtree } = await import('pidtree');
  const descendants = await pidtree(pid).catch((error: unknown) => log('Listing the processes of an agent', error));
  child.kill('SIGKILL');
  for (const descendant of descendants ?? []) {
    try {
      process.kill(descendant, 'SIGKILL');
    } catch (error) {
      if (!hasCode(error, 'ESRCH')) throw error;
    }
  }
  for (const pipe of child.stdio) pipe?.destroy();
}
