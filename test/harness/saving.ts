import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../src/store/project';
import { ClaudeTranscript } from './claude-transcript';
import { addRemote, git, makeRepository } from './git';
import { useSandbox } from './sandbox';

export const TOKEN = 'ghp_' + 'r8Kd02LmQx7Vb3Nw' + 'Tz5Yc1Hs9Pa4Je6Uf0Gi';

/** A sandbox whose session has written `upload.js`, with ways to save it and to read what came of that. */
export function useSaving() {
  const sandbox = useSandbox();
  const saving = Object.assign(sandbox, {
    transcript: undefined,
    remote: '',
    git: (...args) => git(sandbox.project, ...args),
    remoteTip: (branch = 'main') => git(saving.remote, 'rev-parse', branch),
    committed: () => saving.git('show', '--format=', '--name-only', '-z').split('\0').filter(Boolean),
    /** A repository that is level with its remote, but for the session's file. */
    dirty() {
      saving.clean();
      saving.work();
    },
    clean: () => (saving.remote = addRemote(makeRepository(sandbox.project))),
    work: () => sandbox.write('upload.js', 'export const retries = 3;\n'),
    configure: (settings) =>
      sandbox.write(join(projectOf(sandbox.project).folder, 'settings.json'), JSON.stringify(settings)),
    command(...args) {
      saving.transcript.save();
      return sandbox.distill([...args, '--transcript', saving.transcript.path]);
    },
    /** Runs a save, and checks that the block which its report names is in the store. */
    run(...args) {
      const { status, stdout, stderr } = saving.command(...args);
      const [, anchor, file] = /^- `(\^compact-resume-\S+)` in `(.+)`$/m.exec(stdout) ?? assert.fail(stdout + stderr);
      const block = readFileSync(file, 'utf8');
      assert.ok(block.includes(anchor), block);
      return { status, report: stdout, block, file };
    },
    safe(...args) {
      const result = saving.run('wrap-up', ...args);
      assert.match(result.report, /^# Wrapped up: safe to clear/);
      assert.equal(result.status, 0);
      return result;
    },
    unsafe(reason, ...args) {
      const result = saving.run('wrap-up', ...args);
      assert.match(result.report, /^# Not safe to clear/);
      assert.match(result.report, reason);
      assert.equal(result.status, 1);
      return result;
    },
  });
  beforeEach(() => {
    saving.transcript = new ClaudeTranscript({ cwd: sandbox.project })
      .human('Please add retries to the uploader.')
      .create('upload.js')
      .reply('The uploader now tries three times.');
  });
  return saving;
}
