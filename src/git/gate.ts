import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { DistillError, hasCode } from '../errors';
import { endOfOutput, usersEnvironment } from './run';

const LONGEST_MINUTES = 60;

/** Runs the user's own command in their shell's manner. Only its exit code decides. */
export async function runGate(root: string, command: string, signal?: AbortSignal): Promise<void> {
  // A process group of its own lets a cancellation reach whatever the shell has started.
  const detached = process.platform !== 'win32';
  const child = spawn(command, {
    cwd: root,
    env: usersEnvironment(),
    shell: true,
    detached,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-20_000)));
  }
  const stop = (): void => endTree(child);
  const deadline = setTimeout(stop, LONGEST_MINUTES * 60_000);
  signal?.addEventListener('abort', stop);
  // A server that the gate leaves running would keep the pipes open.
  child.once('exit', () =>
    setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), 2000).unref(),
  );
  try {
    const [code] = (await once(child, 'close')) as [number | null];
    if (signal?.aborted) throw new DistillError('cancelled', 'It was cancelled.');
    if (code === 0) return;
    const ending = code === null ? `was killed, or ran past ${LONGEST_MINUTES} minutes` : `exited with ${code}`;
    const said = endOfOutput(output);
    throw new DistillError('failed', `\`${command}\` ${ending}${said ? `: ${said}` : '.'}`);
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', stop);
  }
}

function endTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') return void spawn('taskkill', ['/pid', String(pid), '/t', '/f']);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (!hasCode(error, 'ESRCH')) throw error;
  }
}
