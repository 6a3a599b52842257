import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { agentById } from '../../src/agents/list';
import { exportFolder } from '../../src/agents/opencode/find';
import { prepareAgent } from '../harness/agents';

/** Runs the real agent to its end in the sandbox's project, closes the model, and resolves to the one session it left. */
export async function sessionLeftBy(id, args, sandbox, model) {
  const run = runnerOf(id, sandbox, model);
  await run(args).finally(model.close);
  if (id === 'opencode') {
    // Its command ends before a plugin has stored the session itself, though a subagent's is stored by then.
    const [session] = /ses_\w+/.exec(await run(['session', 'list']));
    sandbox.write(`${exportFolder()}/${session}.json`, await run(['export', session]));
  }
  const found = await agentById(id).find({ folders: [sandbox.project] });
  assert.equal(found.length, 1);
  return found[0];
}

function runnerOf(id, sandbox, model) {
  const { program, env } = prepareAgent(id, { ...sandbox, url: model.url });
  return async (args) => {
    const options = { cwd: sandbox.project, env: { ...process.env, ...env, PWD: sandbox.project } };
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    assert.equal(code, 0, errors);
    return output;
  };
}
