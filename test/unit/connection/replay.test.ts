// The payloads were recorded from the real agents by `npm run test:agents -- --record`.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectorById } from '../../../src/agents/connectors';
import { answerHook } from '../../../src/workflows/hook';
import { fixture, useSandbox } from '../../harness/sandbox';
import { transcripts } from './transcripts';

const RULE = 'Never edit anything under vendor/quartz.';

describe('Hook payloads recorded from the real agents', () => {
  const sandbox = useSandbox();

  for (const name of readdirSync(fixture('hooks')).filter((file) => file.endsWith('.jsonl'))) {
    const [agent, scene] = name.split(/[-.]/);
    const connector = connectorById(agent);

    it(`give ${connector.name} the rule once, for a ${scene}`, async () => {
      process.env.CLAUDE_PID = '41';
      const recorded = readFileSync(fixture(`hooks/${name}`), 'utf8')
        .replaceAll('$HOME', sandbox.home)
        .replaceAll('$PROJECT', sandbox.project);
      const first = JSON.parse(recorded.split('\n')[0]);
      const id = first.prompt?.includes('distill-resume:') ? 'earlier' : (first.session_id ?? first.sessionId);
      const write = (compacted) =>
        sandbox.write(
          pathOf(first, id),
          transcripts[agent]({ id, cwd: sandbox.project, prompt: `Write a parser. ${RULE}`, compacted }),
        );
      const path = write(false);
      const token =
        scene === 'clear' &&
        /distill-resume:\w+/.exec(sandbox.distill(['wrap-up', '--yes', '--transcript', path]).stdout)[0];

      const outputs = [];
      for (const line of recorded
        .replace(/distill-resume:\w+/g, token)
        .trim()
        .split('\n')) {
        const payload = JSON.parse(line);
        const { moment } = connector.read(payload, process.env) ?? {};
        if (scene === 'compaction' && payload.prompt === 'Go on.') write(true);
        const output = await answerHook(connector, payload);
        if (output && moment !== 'before-compaction') outputs.push(output);
      }
      assert.equal(outputs.length, 1);
      const { hookSpecificOutput, additionalContext } =
        agent === 'opencode' ? { additionalContext: outputs[0] } : JSON.parse(outputs[0]);
      const text = ['copilot', 'opencode'].includes(agent) ? additionalContext : hookSpecificOutput.additionalContext;
      assert.ok(text.startsWith('Session Distiller') && text.includes(RULE), text);
    });
  }

  function pathOf({ transcript_path: named, sessionId }, id) {
    if (sessionId) return join(sandbox.home, '.copilot/session-state', id, 'events.jsonl');
    return named?.replace('GitHub.copilot-chat/transcripts', 'chatSessions') ?? join(sandbox.home, `${id}.json`);
  }
});
