import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { prepareAgent } from '../harness/agents';

/** Gives a function that runs the real agent to its end in the sandbox's project, and resolves to what it printed. */
export function runnerOf(id, sandbox, model) {
  const { program, env } = prepareAgent(id, { ...sandbox, url: model.url });
  return async (args) => {
    const options = { cwd: sandbox.project, env: { ...process.env, ...env, PWD: sandbox.project } };
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    assert.equal(code, 0, errors);
    return output;
  };
}
