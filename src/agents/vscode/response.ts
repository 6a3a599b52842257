import type { Emit, JsonObject, Skipped } from '../agent';
import { arrayOf, numberOf, objectOf, objectsOf, parseObject, stringOf, stringsOf } from '../json';
import { todosOf } from '../todos';
import { lastNumberIn, reportUse, subagentUse } from '../tool-use';
import { pathOfUri, withoutSlashBeforeDrive } from '../uri';
import { countUnknown } from '../whole';
import { renderedTextOf, roundsOf, type ModelCall } from './rounds';

const PASSED_OVER = new Set(
  `thinking mcpServersStarting prepareToolInvocation undoStop codeblockUri progressMessage confirmation warning command
  elicitation elicitationSerialized treeData extensions pullRequest multiDiffData clearToPreviousToolInvocation hook
  workspaceEdit info disabledClaudeHooks`.split(/\s+/),
);
const DENIED = 0;
const SKIPPED = 5;
const SHOWN_ACTIONS = [
  { tools: /^(?:copilot_readFile|Read)$/, action: 'read' },
  { tools: /^(?:copilot_createFile|Create File)$/, action: 'created' },
  { tools: /^Edit File$/, action: 'edited' },
] as const;

/** `compact` is called where the chat shows that the history was summarised. */
export function readResponse(request: JsonObject, emit: Emit, compact: () => void, skipped: Skipped): void {
  const calls = roundsOf(request);
  let said = '';
  const finishReply = (): void => {
    // An edit is shown inside a code fence, which is left empty here.
    const text = said.replace(/^`{3,4}\w*\n{1,3}`{3,4}$/gm, '').trim();
    if (text && !/^`+$/.test(text)) emit({ kind: 'reply', text });
    said = '';
  };
  for (const part of objectsOf(request.response)) {
    const kind = stringOf(part.kind) ?? 'markdownContent';
    if (kind === 'markdownContent' || kind === 'markdownVuln') said += markdownOf(part.content ?? part);
    else if (kind === 'inlineReference') said += `\`${nameOf(part)}\``;
    else if (kind === 'textEditGroup' || kind === 'notebookEditGroup') readEdit(part, emit);
    else if (kind === 'toolInvocationSerialized') {
      if (part.fromSubAgent || part.subAgentInvocationId) continue;
      finishReply();
      readTool(part, calls, emit);
    } else if (kind === 'questionCarousel') {
      finishReply();
      readQuestions(part, emit);
    } else if (kind === 'progressTaskSerialized' || kind === 'progressTask') {
      if (!/^(?:Summarized|Compacted) conversation/.test(markdownOf(part.content))) continue;
      finishReply();
      compact();
    } else if (!PASSED_OVER.has(kind)) countUnknown(skipped, kind);
  }
  finishReply();
}

function readEdit(part: JsonObject, emit: Emit): void {
  const path = pathOf(part.uri);
  const texts = stringsOf(objectsOf(arrayOf(part.edits).flat()).map((edit) => edit.text));
  if (path) emit({ kind: 'file', path, action: 'edited', added: texts.join('\n') });
}

function readTool(part: JsonObject, calls: ModelCall[], emit: Emit): void {
  const name = stringOf(part.toolId) ?? 'tool';
  const data = objectOf(part.toolSpecificData);
  const consent = objectOf(part.isConfirmed).type;
  if (part.isConfirmed === false || consent === DENIED || consent === SKIPPED) return;
  if (data.kind === 'terminal') return readTerminal(data, calls, emit);
  if (data.kind === 'todoList') return emit(todosOf(data.todoList, 'title'));
  if (name.startsWith('runSubagent')) {
    const output = stringOf(data.result) ?? renderedTextOf(takeCall(calls, (call) => call.name === name)?.result);
    const result = { id: stringOf(part.toolCallId) ?? name, succeeded: true, output };
    return reportUse(subagentUse(data.description ?? markdownOf(part.invocationMessage)), result, emit);
  }
  const action = SHOWN_ACTIONS.find(({ tools }) => tools.test(name))?.action;
  const path = pathOf(Object.values(objectOf(objectOf(part.invocationMessage).uris))[0]);
  if (action && path) {
    if (!objectOf(part.resultDetails).isError) emit({ kind: 'file', path, action });
  } else emit({ kind: 'tool', name: name.replace(/^copilot_/, '') });
}

function readTerminal(data: JsonObject, calls: ModelCall[], emit: Emit): void {
  const { original = data.command, userEdited } = objectOf(data.commandLine);
  const command = stringOf(userEdited ?? original);
  if (!command) return;
  const call = takeCall(
    calls,
    (one) => one.name === 'run_in_terminal' && parseObject(one.arguments)?.command === original,
  );
  const told = renderedTextOf(call?.result);
  const exitCode =
    numberOf(objectOf(data.terminalCommandState).exitCode) ?? lastNumberIn(told, /^Command exited with code (\d+)/gm);
  const background = /^Command is running in terminal with ID=([\w-]+)/m.exec(told)?.[1];
  const cwd = pathOf(data.cwd);
  if (background && exitCode === undefined) return emit({ kind: 'process-started', id: background, command, cwd });
  const output = stringOf(objectOf(data.terminalCommandOutput).text) || told;
  emit({ kind: 'command', command, cwd, exitCode: exitCode ?? null, output });
}

function readQuestions(part: JsonObject, emit: Emit): void {
  for (const question of objectsOf(part.questions)) {
    const about = markdownOf(question.message ?? question.title);
    emit({ kind: 'question', text: about, options: stringsOf(objectsOf(question.options).map((one) => one.label)) });
    const answer = objectOf(part.data)[stringOf(question.id) ?? ''];
    const text = stringsOf([answer, ...Object.values(objectOf(answer))].flat()).join('\n');
    if (text) emit({ kind: 'human', text, via: 'answer', about });
  }
}

function takeCall(calls: ModelCall[], matches: (call: ModelCall) => boolean): ModelCall | undefined {
  const index = calls.findIndex(matches);
  return index < 0 ? undefined : calls.splice(index, 1)[0];
}

function markdownOf(value: unknown): string {
  return stringOf(value) ?? stringOf(objectOf(value).value) ?? '';
}

function nameOf(part: JsonObject): string {
  const reference = objectOf(part.inlineReference);
  return (
    stringOf(part.name ?? reference.name) ??
    pathOf(reference.uri ?? reference)
      ?.split('/')
      .at(-1) ??
    ''
  );
}

function pathOf(uri: unknown): string | undefined {
  if (typeof uri === 'string') return pathOfUri(uri);
  const path = stringOf(objectOf(uri).path);
  return path && withoutSlashBeforeDrive(path);
}
