import type { JsonObject } from '../../agents/agent';
import { DistillError } from '../../errors';

/** One way to reach a model. It rejects with the code `not-found` when no model took the request, which then costs nothing. */
export interface Backend {
  name: string;
  complete(prompt: Prompt, signal: AbortSignal): Promise<Completion>;
}

export interface Prompt {
  /** They include the schema in words, for a model that cannot be held to it. */
  instructions: string;
  input: string;
  jsonSchema: JsonObject;
}

/** The costs are absent where the back end does not give them. */
export interface Completion {
  text: string;
  tokens?: number;
  dollars?: number;
}

const LONGEST_REPLY = 1_000_000;

/** A reply's whole text. It stops reading past the limit. */
export async function readReply(chunks: AsyncIterable<string | Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of chunks) {
    text += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
    if (text.length > LONGEST_REPLY) throw new DistillError('too-large', 'its reply is longer than 1 MB');
  }
  return text;
}
