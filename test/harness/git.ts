import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Runs real git and returns what it printed, without the last line break. */
export function git(folder, ...args) {
  return execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
}

/** Makes a repository on `main` with an identity of its own. With no files it has no commit. */
export function makeRepository(folder, files: Record<string, string> = { 'README.md': '# Project\n' }) {
  mkdirSync(folder, { recursive: true });
  git(folder, 'init', '--quiet', '--initial-branch=main');
  setIdentity(folder);
  if (Object.keys(files).length > 0) commitFiles(folder, files, 'Start the project');
  return folder;
}

export function setIdentity(folder) {
  git(folder, 'config', 'user.name', 'Test');
  git(folder, 'config', 'user.email', 'test@example.invalid');
}

/** Writes and commits files, and returns the commit's full hash. */
export function commitFiles(folder, files: Record<string, string | Buffer>, message) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  git(folder, 'add', '--', ...Object.keys(files));
  git(folder, 'commit', '--quiet', '--message', message);
  return git(folder, 'rev-parse', 'HEAD');
}

/** Makes a bare `origin` beside the repository, pushes the branch to it, and returns its path. */
export function addRemote(folder, { push = true } = {}) {
  const remote = `${folder}-remote.git`;
  git(folder, 'init', '--quiet', '--bare', '--initial-branch=main', remote);
  git(folder, 'remote', 'add', 'origin', remote);
  if (push) git(folder, 'push', '--quiet', '--set-upstream', 'origin', 'HEAD');
  return remote;
}

export function addHook(folder, name, script) {
  mkdirSync(join(folder, '.git/hooks'), { recursive: true });
  writeFileSync(join(folder, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}
