import type { Emit, JsonObject, WholeFormat } from '../agent';
import { numberOf, objectOf, objectsOf, stringOf, textOf, timeOf } from '../json';
import { fileUse, lastNumberIn, reportUse, shellUse, type ToolUse } from '../tool-use';
import { countUnknown, readWhole, recordsOf, type Row } from '../whole';

const PASSED_OVER = new Set('thinking_level_change label custom custom_message branch_summary'.split(' '));
const CUT_SHORT = new Set<unknown>(['aborted', 'error', 'length']);
const EXIT_NOTE = /Command exited with code (\d+)$/g;

/** The user can go back to a branch that they left, so the file is read whole rather than as a log. */
export const sessionTree: WholeFormat = {
  kind: 'whole',
  recognises: (_head, [first]) => first?.type === 'session' && 'timestamp' in first && !('createdAt' in first),
  async read({ path }, at) {
    const { rows, skipped } = recordsOf(await readWhole(path), path);
    const uses = new Map<unknown, ToolUse>();
    for (const { line, record } of liveBranchOf(rows)) {
      const emit: Emit = (happening) => at(line)(happening, timeOf(record.timestamp));
      countUnknown(skipped, readEntry(record, uses, emit));
    }
    return skipped;
  },
};

/** The last entry and its ancestors. Where an entry names no parent that can be found, the one before it serves. */
function liveBranchOf(rows: Row[]): Row[] {
  const places = new Map(rows.map(({ record }, index) => [record.id, index]));
  const branch: Row[] = [];
  for (let index = rows.length - 1, row = rows[index]; row; row = rows[index]) {
    branch.push(row);
    const { parentId } = row.record;
    const parent = parentId === null ? 0 : parentId === undefined ? undefined : places.get(parentId);
    index = parent !== undefined && parent < index ? parent : index - 1;
  }
  return branch.reverse();
}

function readEntry(entry: JsonObject, uses: Map<unknown, ToolUse>, emit: Emit): string | undefined {
  const type = stringOf(entry.type) ?? 'untyped';
  if (type === 'message') readMessage(objectOf(entry.message), uses, emit);
  else if (type === 'session') emit({ kind: 'session', id: stringOf(entry.id), cwd: stringOf(entry.cwd) });
  else if (type === 'session_info') emit({ kind: 'session', title: stringOf(entry.name) });
  else if (type === 'compaction') {
    const before = numberOf(entry.tokensBefore);
    emit({ kind: 'compaction', trigger: 'unknown', before, summary: stringOf(entry.summary) });
  } else if (type !== 'model_change' && !PASSED_OVER.has(type)) return type;
  return undefined;
}

function readMessage(message: JsonObject, uses: Map<unknown, ToolUse>, emit: Emit): void {
  const text = textOf(message.content);
  if (message.role === 'user') {
    // A skill's body is put in front of the words that came with its command.
    const skill = /^<skill name="([^"]+)"/.exec(text)?.[1];
    const words = (skill ? (text.split('</skill>').at(-1) ?? '') : text).trim();
    if (skill) emit({ kind: 'skill', name: skill });
    if (words && !/^\/[\w-]*$/.test(words)) emit({ kind: 'human', text: words, via: 'prompt' });
    emit({ kind: 'activity', state: 'busy' });
  } else if (message.role === 'assistant') {
    if (text.trim()) emit({ kind: 'reply', text });
    if (text.trim() && CUT_SHORT.has(message.stopReason)) emit({ kind: 'interruption' });
    for (const call of objectsOf(message.content)) if (call.type === 'toolCall') uses.set(call.id, useOf(call));
    readUsage(message, emit);
    emit({ kind: 'activity', state: message.stopReason === 'toolUse' ? 'busy' : 'idle' });
  } else if (message.role === 'bashExecution') {
    const [command = '', output = ''] = [message.command, message.output].map(stringOf);
    emit({ kind: 'command', command, output, exitCode: numberOf(message.exitCode) ?? null, by: 'user' });
  } else if (message.role === 'toolResult') {
    const use = uses.get(message.toolCallId);
    const succeeded = !message.isError;
    // The first versions reported a failed command as a successful call.
    const exitCode = lastNumberIn(text, EXIT_NOTE) ?? (succeeded && !text.startsWith('Command failed') ? 0 : undefined);
    if (use) reportUse(use, { id: '', succeeded, exitCode, output: text.replace(EXIT_NOTE, '') }, emit);
  }
}

function readUsage({ usage, model, stopReason }: JsonObject, emit: Emit): void {
  const used = ['input', 'output', 'cacheRead', 'cacheWrite']
    .map((key) => numberOf(objectOf(usage)[key]) ?? 0)
    .reduce((sum, tokens) => sum + tokens);
  if (used === 0 || stopReason === 'aborted' || stopReason === 'error') return;
  emit({ kind: 'session', model: stringOf(model) });
  emit({ kind: 'usage', used });
}

function useOf(call: JsonObject): ToolUse {
  const input = objectOf(call.arguments);
  switch (call.name) {
    case 'bash':
      return shellUse(input.command);
    case 'read':
      return fileUse('read', input.path);
    case 'write':
      return fileUse('created', input.path, input.content);
    case 'edit':
      return fileUse('edited', input.path, input.newText ?? objectsOf(input.edits)[0]?.newText);
    default:
      return { kind: 'other', name: stringOf(call.name) ?? '' };
  }
}
