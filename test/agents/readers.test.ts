import assert from 'node:assert/strict';
import { eventsOf, only } from '../harness/events';
import { useSandbox } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';
import { sessionLeftBy } from './runner';

const PROMPT = 'Add notes.txt and run the check.';
const FAILING = 'echo broken; exit 3';

const profiles = {
  codex: {
    args: ['exec', '--skip-git-repo-check', '-s', 'danger-full-access', '-m', 'gpt-5.5', PROMPT],
    calls: () => [
      ['exec_command', { cmd: "apply_patch <<'E'\n*** Begin Patch\n*** Add File: notes.txt\n+one\n*** End Patch\nE" }],
      ['exec_command', { cmd: FAILING }],
    ],
  },
  gemini: {
    args: ['-m', 'gemini-2.5-flash', '--yolo', '-p', PROMPT],
    calls: (path) => [
      ['write_file', { file_path: path, content: 'one\n' }],
      ['run_shell_command', { command: FAILING }],
    ],
  },
  copilot: {
    args: ['--allow-all-tools', '-p', PROMPT],
    calls: (path) => [
      ['create', { path, file_text: 'one\n' }],
      ['bash', { command: FAILING, description: 'Check' }],
    ],
  },
  opencode: {
    args: ['run', '--title', 'Notes', ...PROMPT.split(' ')],
    calls: (path) => [
      ['write', { filePath: path, content: 'one\n' }],
      ['bash', { command: FAILING, description: 'Check' }],
    ],
  },
};

describe('reading what the real agents write', () => {
  const sandbox = useSandbox();

  for (const [id, profile] of Object.entries(profiles)) {
    it(`finds a ${id} session, with its prompt, edit, exit code and context use`, async function () {
      this.timeout(300_000);
      const calls = profile.calls(`${sandbox.project}/notes.txt`);
      const model = await startScriptedModel(({ tools }) => {
        const [tool, input] = (tools.length > 0 && calls.shift()) || [];
        return { ...(tool ? { tool, input } : { text: 'The check fails.' }), tokens: 4000 };
      });
      const session = await sessionLeftBy(id, profile.args, sandbox, model);
      const { events, skipped } = await eventsOf(session);
      assert.deepEqual(skipped, { damaged: 0, unknown: {} });
      assert.deepEqual(only(events, 'session', 'cwd').filter(Boolean), [sandbox.project]);
      assert.deepEqual(only(events, 'human', 'text'), [PROMPT]);
      assert.deepEqual(only(events, 'reply', 'text'), ['The check fails.']);
      assert.deepEqual(only(events, 'file', 'action', 'path'), [['created', `${sandbox.project}/notes.txt`]]);
      assert.deepEqual(only(events, 'command', 'command', 'exitCode'), [[FAILING, 3]]);
      const usage = events.findLast(({ kind }) => kind === 'usage');
      assert.ok(!usage.estimated && usage.used > 4000 && usage.used < 4100, JSON.stringify(usage));
      assert.equal(only(events, 'activity', 'state').at(-1), 'idle');
    });
  }
});
