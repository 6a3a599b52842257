import assert from 'node:assert/strict';
import { ledgerOf } from '../../src/ledger';
import { readSession } from '../../src/sessions/read';
import { useSandbox } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';
import { profiles } from './profiles';
import { sessionLeftBy } from './runner';

const PROMPT = 'Delegate.';
const TASK = 'Write the notes. Never use tabs.';
const COMMIT =
  'echo two > more.txt && git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -m Notes';

const works = {
  codex: {
    args: ['exec', '--skip-git-repo-check', '-s', 'danger-full-access', '-m', 'gpt-5.5', PROMPT],
    delegation: [
      () => profiles.codex.subagent(TASK),
      ({ last }) => ({
        tool: 'wait_agent',
        namespace: 'multi_agent_v1',
        input: { targets: [/"agent_id":"([\w-]+)/.exec(last)[1]] },
      }),
    ],
    write: () =>
      profiles.codex.shell("apply_patch <<'E'\n*** Begin Patch\n*** Add File: notes.txt\n+one\n*** End Patch\nE"),
  },
  gemini: {
    args: ['-m', 'gemini-2.5-flash', '--yolo', '-p', PROMPT],
    delegation: [() => ({ tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: TASK } })],
    write: (path) => ({ tool: 'write_file', input: { file_path: path, content: 'one\n' } }),
    end: { tool: 'complete_task', input: { result: { response: 'Written.' } } },
  },
  copilot: {
    args: ['--allow-all-tools', '-p', PROMPT],
    delegation: [
      () => ({
        tool: 'task',
        input: { name: 'notes', description: 'Notes', agent_type: 'general-purpose', prompt: TASK },
      }),
    ],
    write: (path) => ({ tool: 'create', input: { path, file_text: 'one\n' } }),
  },
  opencode: {
    args: ['run', '--title', 'Notes', PROMPT],
    delegation: [() => profiles.opencode.subagent(TASK)],
    write: (path) => ({ tool: 'write', input: { filePath: path, content: 'one\n' } }),
  },
};

describe("what the real agents' subagents change", () => {
  const sandbox = useSandbox();

  for (const [id, work] of Object.entries(works)) {
    it(`is among the files and commits of a ${id} session`, async function () {
      this.timeout(300_000);
      const own = [work.write(`${sandbox.project}/notes.txt`), profiles[id].shell(COMMIT), work.end];
      const model = await startScriptedModel((request) => {
        if (request.tools.length === 0) return { text: 'A title' };
        return (request.text.includes(PROMPT) ? work.delegation.shift()?.(request) : own.shift()) ?? { text: 'Done.' };
      });
      if (id === 'opencode') assert.equal(sandbox.distill(['connect', id, '--yes']).status, 0);
      const session = await sessionLeftBy(id, work.args, sandbox, model);
      const { files, commits, commands, rules } = ledgerOf((await readSession(session)).journal);
      assert.deepEqual(
        files.map(({ text }) => text),
        [`${sandbox.project}/notes.txt`, `${sandbox.project}/more.txt`],
      );
      assert.deepEqual(
        commits.map(({ text }) => text),
        ['Notes'],
      );
      assert.deepEqual([commands, rules], [[], []]);
    });
  }
});
