import { DistillError, messageOf } from '../errors';
import { redactedPart } from '../secrets/redact';

export interface GitOptions {
  input?: string;
  /** Another index than the user's. */
  indexFile?: string;
  /** What the reflog says that the command did. */
  reflogAction?: string;
  /** Settings for this command alone, each as `name=value`. */
  config?: string[];
  signal?: AbortSignal;
  /** Git is stopped once it has printed nothing for this long. */
  silenceSeconds?: number;
}

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** What a calling git sets for its hooks, which would point every command at that one repository. */
const CALLERS_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|CONFIG_PARAMETERS|EXTERNAL_DIFF|DIFF_OPTS)$/;

/** Git's output, or a failure in git's own words. */
export async function git(folder: string, args: string[], options: GitOptions = {}): Promise<string> {
  const result = await tryGit(folder, args, options);
  if (result.exitCode === 0) return result.stdout;
  const said = endOfOutput(result.stdout + result.stderr);
  throw new DistillError(
    'failed',
    `git ${args[0]} exited with ${result.exitCode}${said ? `: ${said}` : ' and printed nothing.'}`,
  );
}

/** For commands whose exit code is an answer. simple-git alone takes a silent failure for a success. */
export async function tryGit(folder: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { simpleGit, GitPluginError } = await import('simple-git');
  const env = environment(options);
  let exitCode = 0;
  let stderr = '';
  try {
    const stdout = await simpleGit({
      baseDir: folder,
      config: options.config,
      abort: options.signal,
      timeout: options.silenceSeconds ? { block: options.silenceSeconds * 1000 } : undefined,
      input: () => options.input,
      // Output is whole only once the pipes close, but a daemon that a hook or SSH starts may hold them for ever.
      completion: { onClose: true, onExit: options.silenceSeconds ? 250 : false },
      // The environment is the user's own, and their author, SSH command and configuration must apply.
      allowEnvironment: Object.keys(env),
      allowConfig: [
        ...Object.entries(env).flatMap(([name, key]) => (name.startsWith('GIT_CONFIG_KEY_') && key ? key : [])),
        ...(options.config ?? []).map((setting) => setting.slice(0, setting.indexOf('='))),
      ],
      errors(error, result) {
        exitCode = result.exitCode;
        stderr = Buffer.concat(result.stdErr).toString();
        return error instanceof GitPluginError ? error : undefined;
      },
    })
      .env(env)
      .raw(args);
    if (exitCode < 0) throw new Error('check that it is installed and on the PATH');
    return { exitCode, stdout, stderr };
  } catch (error) {
    if (options.signal?.aborted) throw new DistillError('cancelled', 'It was cancelled.');
    const timedOut = error instanceof GitPluginError && error.plugin === 'timeout';
    const message = timedOut
      ? `git ${args[0]} gave no answer for ${options.silenceSeconds} seconds and was stopped.`
      : `git could not be run: ${messageOf(error)}.`;
    throw new DistillError('failed', message, { cause: error });
  }
}

/** The last words of a program, redacted and on one line. */
export function endOfOutput(output: string): string {
  const lines = output
    .slice(-20_000)
    .replace(/\x1b\[[0-9;?]{0,40}[A-Za-z]/g, '')
    .split(/[\r\n]+/)
    .filter((line) => !line.startsWith('hint:'));
  return redactedPart(lines.join('\n'), 600, 'tail')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

/** For git's hooks and the gate. The editor runs us in Electron as Node, and an Electron that they start must not. */
export function usersEnvironment(): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean => name === 'ELECTRON_RUN_AS_NODE' || CALLERS_VARIABLES.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name)));
}

function environment({ indexFile, reflogAction }: GitOptions): NodeJS.ProcessEnv {
  return {
    ...usersEnvironment(),
    ...(indexFile && { GIT_INDEX_FILE: indexFile }),
    ...(reflogAction && { GIT_REFLOG_ACTION: reflogAction }),
    // Reading the state must not take the index lock from under an agent's own git command.
    GIT_OPTIONAL_LOCKS: '0',
    // Each way of asking for a password fails at once. Credential helpers and the SSH agent still answer.
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS: 'false',
    SSH_ASKPASS_REQUIRE: 'force',
  };
}
