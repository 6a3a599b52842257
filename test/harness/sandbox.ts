import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

declare const PROJECT_ROOT: string;

export const root = PROJECT_ROOT;
export const cli = join(root, 'dist/cli.js');
export const fixture = (name) => join(root, 'test/fixtures', name);

/** Call inside `describe`: each test gets a new HOME and project folder, and the environment is put back after it. */
export function useSandbox() {
  const sandbox = {
    folder: '',
    home: '',
    project: '',
    /** Writes a file, given absolute or relative to the project, and returns its path. */
    write(name, text) {
      const path = name.startsWith('/') ? name : join(sandbox.project, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      return path;
    },
    /** Runs the built command line in the project. */
    distill(args, options = {}) {
      return spawnSync(process.execPath, [cli, ...args], { cwd: sandbox.project, encoding: 'utf8', ...options });
    },
  };
  let environment;
  beforeEach(() => {
    environment = { ...process.env };
    sandbox.folder = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
    sandbox.home = join(sandbox.folder, 'home');
    sandbox.project = join(sandbox.folder, 'project');
    for (const folder of [sandbox.home, sandbox.project]) mkdirSync(folder);
    process.env.HOME = sandbox.home;
  });
  afterEach(() => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, environment);
    rmSync(sandbox.folder, { recursive: true, force: true, maxRetries: 5 });
  });
  return sandbox;
}
