import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareAgent } from '../harness/agents';
import { openTerminal } from '../harness/agents-terminal';
import { startScriptedModel } from '../harness/scripted-model';
import { profiles } from './profiles';
import { recordHooks } from './record';

const SUMMARY = 'The user asked for some work on a parser.';

/** Starts a real agent in the sandbox's project, against a model whose summaries hold no rule. */
export async function startConversation(id, sandbox, { connected, recordAs }) {
  const profile = profiles[id];
  const summaries = [];
  const turn = { number: 0, replies: [], requests: [], tokens: 1000 };
  const model = await startScriptedModel((request) => {
    if (profile.summariser.test(request.last)) {
      summaries.push(request);
      turn.tokens = 1000;
      const tag = profile.summaryTag ?? 'summary';
      return { text: `<${tag}>${SUMMARY}</${tag}>` };
    }
    if (request.tools.length === 0) return { text: 'A title' };
    turn.requests.push(request);
    // A reply with `to` waits for a request that it accepts, since a subagent may run beside the session.
    const reply = turn.replies[0]?.to?.(request) === false ? undefined : turn.replies.shift();
    return { tokens: turn.tokens, ...(reply ?? { text: `Finished step ${turn.number}.` }) };
  });

  const { program, env } = prepareAgent(id, { ...sandbox, url: model.url });
  // Some agents also run the hooks that were written for another, which must do no harm.
  for (const agent of connected ? new Set([id, 'claude', 'vscode']) : []) {
    assert.equal(sandbox.distill(['connect', agent, '--yes']).status, 0);
  }
  const saveRecording = connected && recordAs && process.env.RECORD_HOOKS ? recordHooks(sandbox, recordAs) : undefined;
  const terminal = openTerminal({
    folder: sandbox.folder,
    cwd: sandbox.project,
    command: [program, ...profile.args],
    env,
  });

  const conversation = {
    terminal,
    summaries,
    async begin() {
      const dialogs = [...(profile.dialogs ?? [])];
      await terminal.until(async () => {
        await terminal.settled();
        const index = dialogs.findIndex(([pattern]) => pattern.test(terminal.screen()));
        if (index < 0) return profile.ready.test(terminal.screen());
        for (const key of dialogs.splice(index, 1)[0][1]) terminal.press(key);
        return false;
      });
    },
    /** Resolves to the requests of that turn. The model gives `replies` first, and reports `tokens` in use. */
    async say(text, { replies = [], tokens = turn.tokens } = {}) {
      Object.assign(turn, { number: turn.number + 1, replies: [...replies], requests: [], tokens });
      await terminal.submit(text, () => turn.requests.length > 0);
      await terminal.until(new RegExp(`Finished step ${turn.number}\\.`));
      await terminal.settled();
      return turn.requests;
    },
    async compact() {
      await terminal.submit(profile.compact, () => summaries.length > 0);
      await terminal.until(profile.compacted);
      await terminal.settled();
    },
    async clear() {
      await terminal.submit(profile.clear, () => !terminal.screen().includes(`Finished step ${turn.number}.`));
      await terminal.settled();
    },
    /** Saves the session with the agent's own export command, and returns the file's path. */
    exportSession() {
      const run = (...args) =>
        execFileSync(program, args, { cwd: sandbox.project, env: { ...process.env, ...env }, encoding: 'utf8' });
      const path = join(sandbox.folder, 'export.json');
      writeFileSync(path, run('export', /ses_\w+/.exec(run('session', 'list'))[0]));
      return path;
    },
    close() {
      terminal.close();
      model.close();
      saveRecording?.();
    },
  };
  return conversation;
}
