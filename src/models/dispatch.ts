import { DistillError, messageOf } from '../errors';
import { oneLine } from '../ledger/text';
import { redact, redactedPart } from '../secrets/redact';
import { log } from '../store/log';
import type { Settings } from '../store/settings';
import { reserveTokens, settleTokens } from './allowance';
import type { Backend, Prompt } from './backends/backend';
import { front } from './front';
import type { Model, ModelRequest } from './model';
import { jsonSchemaOf, parseReply } from './reply';

/** Puts redaction, the deadline, the daily cap, the log and the check of the reply around a back end. */
export function modelOver(backend: Backend, settings: Settings): Model {
  return { name: backend.name, ask: (request) => dispatch(backend, settings, request) };
}

async function dispatch<Reply>(backend: Backend, settings: Settings, request: ModelRequest<Reply>): Promise<Reply> {
  const { 'model.dailyTokenCap': cap, 'model.timeoutSeconds': seconds } = settings;
  const prompt = promptOf(request);
  const estimate = estimateTokens(prompt.instructions + prompt.input);
  const title = `Model: ${request.purpose} by ${backend.name}`;
  await reserveTokens(estimate, cap);
  await record(`${title}: sending about ${estimate} tokens.`);
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
  const signal = AbortSignal.any(request.signal ? [deadline, request.signal] : [deadline]);
  try {
    const { text, tokens, dollars } = await backend.complete(prompt, signal);
    const cost = tokens || estimate + estimateTokens(text);
    const spent = await settleTokens(cost - estimate);
    const price = dollars ? ` ($${dollars.toFixed(4)})` : '';
    await record(`${title}: cost ${tokens ? '' : 'about '}${cost} tokens${price}; ${spent} of ${cap} spent today.`);
    return parseReply(text, request.schema);
  } catch (error) {
    const isCancelled = request.signal?.aborted === true;
    if (!signal.aborted && error instanceof DistillError && error.code === 'not-found') await settleTokens(-estimate);
    const cause = isCancelled
      ? 'it was cancelled'
      : deadline.aborted
        ? `it took longer than ${seconds} seconds`
        : messageOf(error);
    const reason = oneLine(redactedPart(cause, 400, 'head')).replace(/\.$/, '');
    await record(`${title}: failed: ${reason}.`);
    throw new DistillError(isCancelled ? 'cancelled' : 'failed', `No answer from ${backend.name}: ${reason}.`);
  }
}

function promptOf({ instructions, input, schema }: ModelRequest<unknown>): Prompt {
  const jsonSchema = jsonSchemaOf(schema);
  return {
    instructions: `${instructions.trim()}\n\nReply with one JSON object, and nothing else, that fits this schema:\n${JSON.stringify(jsonSchema)}`,
    // Behind a label, the text cannot begin with what an agent would take for one of its slash commands.
    input: `Material:\n\n${redact(input)}`,
    jsonSchema,
  };
}

function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

function record(line: string): Promise<void> {
  front().log?.(line);
  return log(line);
}
