import { dirname, join } from 'node:path';
import type { Emit, JsonObject, Skipped, WholeFormat } from '../agent';
import { arrayOf, numberOf, objectOf, objectsOf, parseObject, stringOf, stringsOf, textOf, timeOf } from '../json';
import { filesOfPatch } from '../patch';
import { reportChanges } from '../subagent-changes';
import { isPlainId, subagentText } from '../subagent-file';
import { todosOf } from '../todos';
import { fileUse, reportRefusal, reportUse, shellUse, subagentUse, type ToolUse } from '../tool-use';
import { countUnknown, nothingSkipped, opensWithKeys, readDocument } from '../whole';

/** A `patch` part lists every file that changed during a step, whoever changed it, so it is no evidence of an edit. */
const PASSED_OVER = new Set('step-start step-finish reasoning patch snapshot file agent retry subtask'.split(' '));

export const exportedSession: WholeFormat = {
  kind: 'whole',
  recognises: (head) =>
    /^\s*\{\s*"info"\s*:/.test(head.toString('utf8', 0, 100)) && opensWithKeys(head, 'id', 'directory'),
  // The plugin stores a subagent's session beside its parent's.
  read: async ({ path }, at) =>
    readSession(await readDocument(path), at, (id) => parseObject(subagentText(join(dirname(path), `${id}.json`)))),
};

/** Gives a subagent's own session, where that can be had. */
type Subagents = (id: string) => JsonObject | undefined;

/** The session is record 1, and each message one more. */
export function readSession(session: JsonObject, at: (line: number) => Emit, subagents: Subagents): Skipped {
  const loaded = new Map<string, JsonObject | undefined>();
  const loadOnce: Subagents = (child) => (loaded.has(child) ? loaded : loaded.set(child, subagents(child))).get(child);
  const about = objectOf(session.info);
  const [id, cwd, title, version, parent] = ['id', 'directory', 'title', 'version', 'parentID'].map((key) =>
    stringOf(about[key]),
  );
  at(1)({ kind: 'session', id, cwd, title, version, parent });
  const undoneFrom = objectOf(about.revert).messageID;
  const skipped = nothingSkipped();
  let used: number | undefined;
  let isAutomatic = false;
  for (const [index, message] of objectsOf(session.messages).entries()) {
    const info = objectOf(message.info);
    if (undoneFrom && info.id === undoneFrom) break;
    const emit: Emit = (happening) => at(index + 2)(happening, timeOf(objectOf(info.time).created));
    const parts = objectsOf(message.parts);
    const text = textOf(parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored)).trim();
    if (info.role === 'user') {
      isAutomatic = parts.some((part) => part.type === 'compaction' && part.auto);
      if (text) emit({ kind: 'human', text, via: 'prompt' });
      emit({ kind: 'activity', state: 'busy' });
      continue;
    }
    const isComplete = objectOf(info.time).completed !== undefined;
    if (info.summary === true) {
      if (isComplete && text) {
        emit({ kind: 'compaction', trigger: isAutomatic ? 'auto' : 'manual', before: used, summary: text });
      }
    } else {
      for (const part of parts) {
        countUnknown(skipped, readPart(part, emit));
        if (part.tool === 'task') readSubagentChanges(objectOf(part.state), loadOnce, emit);
      }
      if (info.error && text) emit({ kind: 'interruption' });
      const tokens = tokensOf(objectOf(info.tokens));
      if (tokens) {
        used = tokens;
        emit({ kind: 'session', model: stringsOf([info.providerID, info.modelID]).join('/') });
        emit({ kind: 'usage', used });
      }
    }
    emit({ kind: 'activity', state: isComplete && info.finish !== 'tool-calls' ? 'idle' : 'busy' });
  }
  return skipped;
}

/** A later task can go on in the same session, so only the messages of this one's time are read. */
function readSubagentChanges({ metadata, time }: JsonObject, subagents: Subagents, emit: Emit): void {
  const id = stringOf(objectOf(metadata).sessionId);
  const [start = 0, end = 0] = [timeOf(objectOf(time).start), timeOf(objectOf(time).end)];
  const session = end > 0 && isPlainId(id) ? subagents(id) : undefined;
  if (!session) return;
  const messages = objectsOf(session.messages).filter(({ info }) => {
    const created = timeOf(objectOf(objectOf(info).time).created) ?? NaN;
    return created >= start && created <= end;
  });
  reportChanges((at) => readSession({ ...session, messages }, at, () => undefined), emit);
}

function tokensOf({ total, input, output, cache }: JsonObject): number {
  const { read, write } = objectOf(cache);
  return numberOf(total) ?? [input, output, read, write].reduce<number>((sum, one) => sum + (numberOf(one) ?? 0), 0);
}

function readPart(part: JsonObject, emit: Emit): string | undefined {
  const type = stringOf(part.type) ?? 'untyped';
  const text = stringOf(part.text);
  if (type === 'tool') readTool(part, emit);
  else if (type !== 'text') return PASSED_OVER.has(type) ? undefined : type;
  else if (text?.trim() && !part.synthetic) emit({ kind: 'reply', text });
  return undefined;
}

function readTool(part: JsonObject, emit: Emit): void {
  const state = objectOf(part.state);
  const input = objectOf(state.input);
  const metadata = objectOf(state.metadata);
  const name = stringOf(part.tool) ?? '';
  const feedback = /The user rejected .{0,200}? with the following feedback: ([^]+)/.exec(
    stringOf(state.error)?.slice(0, 10_000) ?? '',
  )?.[1];
  if (feedback) return emit({ kind: 'human', text: feedback, via: 'refusal', about: stringOf(input.command) ?? name });
  if (name === 'question') return readQuestions(objectsOf(input.questions), arrayOf(metadata.answers), emit);
  if (stringOf(state.error)?.slice(0, 40).includes('The user rejected '))
    return reportRefusal(useOf(name, input, metadata), emit);
  if (state.status !== 'completed') return;
  if (name === 'todowrite') return emit(todosOf(input.todos, 'content'));
  if (name === 'skill') return emit({ kind: 'skill', name: stringOf(input.name) ?? name });
  const told = stringOf(state.output) ?? '';
  const output = name === 'task' ? (told.split(/<\/?task_result>/)[1] ?? told) : told;
  const result = { id: stringOf(part.callID) ?? name, succeeded: true, output, exitCode: numberOf(metadata.exit) };
  reportUse(useOf(name, input, metadata), result, emit);
}

function useOf(name: string, input: JsonObject, metadata: JsonObject): ToolUse {
  switch (name) {
    case 'bash':
      return shellUse(input.command, input.workdir);
    case 'read':
      return fileUse('read', input.filePath);
    case 'write':
      return fileUse(metadata.exists ? 'edited' : 'created', input.filePath, input.content);
    case 'edit':
    case 'multiedit':
      return fileUse('edited', input.filePath, input.newString);
    case 'apply_patch':
      return { kind: 'files', files: filesOfPatch(stringOf(input.patchText) ?? '') };
    case 'task':
      return subagentUse(input.description ?? input.prompt);
    default:
      return { kind: 'other', name };
  }
}

function readQuestions(questions: JsonObject[], answers: unknown[], emit: Emit): void {
  for (const [index, { question, options }] of questions.entries()) {
    const about = stringOf(question) ?? '';
    emit({ kind: 'question', text: about, options: stringsOf(objectsOf(options).map((option) => option.label)) });
    const text = stringsOf(answers[index]).join('\n');
    if (text) emit({ kind: 'human', text, via: 'answer', about });
  }
}
