import type { Emit, JsonObject, Skipped } from '../agent';
import { numberOf, objectOf, objectsOf, stringOf, stringsOf, textOf, timeOf } from '../json';
import { pathOfUri } from '../uri';
import { readResponse } from './response';
import { renderedTextOf, roundsOf } from './rounds';

const BUTTON_CLICK = /^@\w+ (?:Continue|Try Again|Pause|Enable)(?::.*)?$/;
const OUR_PARTICIPANT = /^@distill\b/;
const COMPACT_COMMAND = /^(?:@\w+ )?\/(?:compact|summarize)\b/;
const CHARACTERS_A_TOKEN = 4;
const PENDING = 0;
const CANCELLED = 2;
const NEEDS_INPUT = 4;

/** The file has no records of its own, so each event is numbered as one. */
export function readChat(
  chat: JsonObject,
  workspace: string | undefined,
  at: (line: number) => Emit,
  skipped: Skipped,
): void {
  const requests = objectsOf(chat.requests);
  const model = objectOf(objectOf(objectOf(chat.inputState).selectedModel).metadata);
  let line = 1;
  at(line)(
    {
      kind: 'session',
      id: stringOf(chat.sessionId ?? requests.map((request) => metadataOf(request).sessionId).find(Boolean)),
      cwd: workspace ?? requests.map(folderOf).find(Boolean),
      title: stringOf(chat.customTitle),
      model: stringOf(requests.findLast((request) => request.modelId)?.modelId),
    },
    timeOf(chat.creationDate),
  );
  let estimate = 0;
  let hasCounts = false;
  for (const request of requests) {
    const emit: Emit = (happening) => at(++line)(happening, timeOf(request.timestamp));
    const text = (stringOf(objectOf(request.message).text ?? request.message) ?? '').trim();
    if (OUR_PARTICIPANT.test(text)) {
      // Only a resumed block joins the session. Our other answers are about it, and are not the agent's words.
      const answer = stringsOf(objectsOf(request.response).map((part) => part.value)).join('');
      if (/^@distill +\/resume\b/.test(text) && answer) emit({ kind: 'injected', text: answer });
      continue;
    }
    const isCompaction = COMPACT_COMMAND.test(text);
    if (!isCompaction) readPrompt(request, text, emit);
    const summaries = summariesOf(request);
    const compact = (): void => {
      const summary = summaries.shift();
      estimate = summary?.length ?? estimate;
      if (summary) emit({ kind: 'compaction', trigger: isCompaction ? 'manual' : 'auto', summary });
    };
    if (!isCompaction) readResponse(request, emit, compact, skipped);
    while (summaries.length > 0) compact();
    // The count on a /compact is the summariser's own call, and not the size of the new context.
    const used = isCompaction ? undefined : tokensOf(request);
    estimate += isCompaction ? 0 : sizeOf(request, text);
    hasCounts ||= used !== undefined;
    if (used !== undefined) emit({ kind: 'usage', used, ...limitsOf(model) });
    else if (!hasCounts) {
      emit({ kind: 'usage', used: Math.ceil(estimate / CHARACTERS_A_TOKEN), ...limitsOf(model), estimated: true });
    }
    const progress = objectOf(request.modelState).value;
    const isCut = request.isCanceled === true || progress === CANCELLED || objectOf(request.result).errorDetails;
    if (isCut && !isCompaction && objectsOf(request.response).length > 0) emit({ kind: 'interruption' });
    emit({ kind: 'activity', state: progress === PENDING ? 'busy' : progress === NEEDS_INPUT ? 'waiting' : 'idle' });
  }
}

function readPrompt(request: JsonObject, text: string, emit: Emit): void {
  const isTyped = !request.confirmation && !request.isSystemInitiated && !BUTTON_CLICK.test(text);
  const words = text.replace(/^@(?:agent|workspace) /, '');
  if (isTyped && words) emit({ kind: 'human', text: words, via: 'prompt' });
  const { renderedGlobalContext, renderedUserMessage } = metadataOf(request);
  const rendered = `${textOf(renderedGlobalContext)}\n${textOf(renderedUserMessage)}`;
  for (const piece of rendered.split(/^Additional instructions from hooks: /m).slice(1)) {
    emit({ kind: 'injected', text: piece });
  }
}

function metadataOf(request: JsonObject): JsonObject {
  return objectOf(objectOf(request.result).metadata);
}

/** An exported chat names its folder only in what was sent to the model. */
function folderOf(request: JsonObject): string | undefined {
  const { cacheKey, renderedGlobalContext } = metadataOf(request);
  const listed = /workspace with the following folders:\n- (.+)/.exec(textOf(renderedGlobalContext))?.[1];
  return listed?.trim() ?? (pathOfUri(stringOf(cacheKey)?.split(',')[0] ?? '') || undefined);
}

function summariesOf(request: JsonObject): string[] {
  const { summary, summaries } = metadataOf(request);
  const texts = [...objectsOf(summaries), objectOf(summary)].map((one) => stringOf(one.text) ?? '');
  return [...new Set(texts.filter(Boolean))];
}

function tokensOf(request: JsonObject): number | undefined {
  const metadata = metadataOf(request);
  const prompt = numberOf(request.promptTokens ?? metadata.promptTokens);
  return prompt ? prompt + (numberOf(request.completionTokens ?? metadata.outputTokens) ?? 0) : undefined;
}

function limitsOf(model: JsonObject): { window?: number; promptLimit?: number } {
  const promptLimit = numberOf(model.maxInputTokens);
  const sum = promptLimit && promptLimit + (numberOf(model.maxOutputTokens) ?? 0);
  return { window: numberOf(model.maxContextWindowTokens) ?? sum, promptLimit };
}

/** The characters that a turn added to the context, for the versions that count no tokens. */
function sizeOf(request: JsonObject, prompt: string): number {
  const { renderedGlobalContext, renderedUserMessage, toolCallResults } = metadataOf(request);
  const rounds = roundsOf(request);
  const texts = [
    textOf(renderedGlobalContext),
    textOf(renderedUserMessage) || prompt,
    ...objectsOf(request.response).map((part) => (part.kind === undefined && stringOf(part.value)) || ''),
    ...rounds.map((call) => call.arguments),
    ...Object.values(objectOf(toolCallResults)).map(renderedTextOf),
  ];
  return texts.reduce((sum, text) => sum + text.length, 0);
}
