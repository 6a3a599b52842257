import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { modelFor } from '../../../src/models/choose';
import { recordConsent } from '../../../src/models/consent';
import { useFront } from '../../../src/models/front';
import { isAlive } from '../../../src/sessions/process';
import { settingsFrom } from '../../../src/store/settings';
import { until } from '../../harness/editor/until';
import { useSandbox } from '../../harness/sandbox';

const session = { ledger: { session: { agent: 'claude' } } };
const request = { purpose: 'trial', instructions: 'Say hello.', input: 'Hello', schema: v.object({}) };

describe("the session's own agent as the model", () => {
  const sandbox = useSandbox();
  afterEach(() => useFront({}));

  /** Real agents are run by test/agents; this stands in for one that misbehaves. */
  function withProgram(script = '') {
    const program = sandbox.write('agent', `#!/bin/sh\n${script}\n`);
    chmodSync(program, 0o755);
    return settingsFrom({ 'agents.paths': { claude: program } });
  }

  function answering(answer) {
    const questions = [];
    useFront({ waitsForAnswer: true, ask: async (question) => questions.push(question) && answer });
    return questions;
  }

  it('is not used while nobody can be asked', async () => {
    assert.equal(await modelFor(session, withProgram()), undefined);
    assert.equal(JSON.parse(sandbox.distill(['model', '--json']).stdout).consent, 'not asked');
  });

  it('is offered once, saying what is sent, and a no stands', async () => {
    const questions = answering(false);
    const settings = withProgram();
    assert.deepEqual(await Promise.all([modelFor(session, settings), modelFor(session, settings)]), [
      undefined,
      undefined,
    ]);
    assert.equal(await modelFor(session, settings), undefined);
    assert.equal(questions.length, 1);
    assert.match(questions[0], /recent messages.* are sent/);
  });

  it('is used from a yes until it is revoked', async () => {
    const questions = answering(true);
    assert.equal((await modelFor(session, withProgram())).name, 'Claude Code');
    assert.equal(sandbox.distill(['model', 'revoke']).status, 0);
    assert.equal(await modelFor(session, withProgram()), undefined);
    assert.match(sandbox.distill(['model', 'allow']).stdout, /own agent is used/);
    assert.ok(await modelFor(session, withProgram()));
    assert.equal(questions.length, 1);
  });

  it('is not offered when its program is absent, and is a warning once allowed', async () => {
    const questions = answering(true);
    assert.equal(await modelFor(session, settingsFrom({})), undefined);
    assert.deepEqual(questions, []);
    await recordConsent('model', 'allowed');
    await assert.rejects((await modelFor(session, settingsFrom({}))).ask(request), /not on the PATH/);
  });

  it('cannot be allowed by an agent, or by a word that is not known', () => {
    const byAgent = sandbox.distill(['model', 'allow'], { env: { ...process.env, CLAUDECODE: '1' } });
    assert.deepEqual([byAgent.status, sandbox.distill(['model', 'yes']).status], [1, 2]);
    assert.match(sandbox.distill(['model']).stdout, /^No model is used/);
  });

  it("passes on the agent's complaint, and leaves no scratch folder", async () => {
    await recordConsent('model', 'allowed');
    const model = await modelFor(session, withProgram('pwd > "$HOME/where"; echo "Please log in" >&2; exit 1'));
    await assert.rejects(model.ask(request), /No answer from Claude Code: Please log in\./);
    const folder = readFileSync(join(sandbox.home, 'where'), 'utf8').trim();
    assert.match(folder, /distill-headless-/);
    assert.equal(existsSync(folder), false);
  });

  it('stops a hung agent when the request is cancelled', async () => {
    await recordConsent('model', 'allowed');
    const marker = join(sandbox.home, 'pid');
    const controller = new AbortController();
    const model = await modelFor(
      session,
      withProgram(`echo $$ > "$HOME/new"; mv "$HOME/new" "${marker}"; exec sleep 600`),
    );
    const refused = assert.rejects(model.ask({ ...request, signal: controller.signal }), { code: 'cancelled' });
    await until('the agent to start', () => existsSync(marker));
    controller.abort();
    await refused;
    await until('the agent to end', () => !isAlive(Number(readFileSync(marker, 'utf8'))));
  });
});
