import type { JsonObject } from '../agent';
import { arrayOf, objectOf, objectsOf, stringOf } from '../json';

/** A tool call as the model made it. Its id never matches that of the part which shows it in the chat. */
export interface ModelCall {
  name: string;
  arguments: string;
  result: unknown;
}

const DEEPEST = 50;

export function roundsOf(request: JsonObject): ModelCall[] {
  const { toolCallRounds, toolCallResults } = objectOf(objectOf(request.result).metadata);
  return objectsOf(toolCallRounds)
    .flatMap((round) => objectsOf(round.toolCalls))
    .map((call) => ({
      name: stringOf(call.name) ?? '',
      arguments: stringOf(call.arguments) ?? '',
      result: objectOf(toolCallResults)[stringOf(call.id) ?? ''],
    }));
}

/** A tool's result holds plain text, or a tree of rendered prompt elements. */
export function renderedTextOf(result: unknown): string {
  const textIn = (value: unknown, depth: number): string => {
    if (typeof value === 'string' || depth > DEEPEST) return stringOf(value) ?? '';
    const { content, children, node, text, value: inner } = objectOf(value);
    const parts = [...arrayOf(content ?? children), node, text, inner].filter((part) => part !== undefined);
    return parts.map((part) => textIn(part, depth + 1)).join('');
  };
  return textIn(result, 0);
}
