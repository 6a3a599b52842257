import type { HookCall } from '../../agents/connector';
import { connectorById } from '../../agents/connectors';
import { parseObject } from '../../agents/json';
import { HEADLESS_VARIABLE } from '../../models/headless-marks';
import { answerHook, keepSession } from '../../workflows/hook';
import type { Command } from '../command';

/** Shorter than the time that the agents are told to wait, so that they never see a timeout. */
const DEADLINE_MS = 20_000;
/** Nobody waits for a detached process, so it has time for the first read of a very large transcript. */
const DETACHED_DEADLINE_MS = 600_000;
const LARGEST_PAYLOAD_BYTES = 128 * 2 ** 20;

/** It exits with 0 whatever happens, because an agent reads any other code as a failure or a veto. */
export const command: Command = {
  usage: 'AGENT < PAYLOAD',
  options: { detached: { type: 'string', value: 'CALL', help: 'Do the work that a hook has handed over.' } },
  async run(call) {
    const [agent] = call.words;
    const detached = call.text('detached');
    const deadline = setTimeout(
      async () => {
        await logFailure(agent, 'it was past its deadline');
        process.exit(0);
      },
      detached ? DETACHED_DEADLINE_MS : DEADLINE_MS,
    );
    const text = await answer(agent, detached).catch((error: unknown) => logFailure(agent, error));
    clearTimeout(deadline);
    return { text: text ?? '', json: { output: text ?? '' } };
  },
};

async function answer(agent: string | undefined, detached: string | undefined): Promise<string> {
  const connector = connectorById(agent);
  if (!connector) throw new Error('there is no such agent');
  if (detached) {
    await keepSession(connector, JSON.parse(detached) as HookCall);
    return '';
  }
  const payload = parseObject(await readPayload());
  if (!payload) throw new Error('its payload is not a JSON object');
  return process.env[HEADLESS_VARIABLE] ? '' : answerHook(connector, payload, (call) => detach(connector.id, call));
}

/** The process gets none of our pipes, since an agent waits until those are closed. */
async function detach(agent: string, call: HookCall): Promise<boolean> {
  const { spawn } = await import('node:child_process');
  const args = [process.argv[1] ?? '', 'hook', agent, '--detached', JSON.stringify({ ...call, prompt: undefined })];
  const child = spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true });
  child.on('error', (error) => void logFailure(agent, error)).unref();
  return child.pid !== undefined;
}

async function readPayload(): Promise<string> {
  if (process.stdin.isTTY) return '';
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LARGEST_PAYLOAD_BYTES) throw new Error('its payload is over 128 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString().trim();
}

async function logFailure(agent: string | undefined, cause: unknown): Promise<undefined> {
  const { log } = await import('../../store/log');
  await log(`The hook for ${agent ?? 'no agent'} did nothing`, cause);
}
