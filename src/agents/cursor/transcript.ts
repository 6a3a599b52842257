import type { Emit, JsonObject, LineFormat } from '../agent';
import { isObject, objectOf, objectsOf, stringOf, textOf } from '../json';
import { filesOfPatch } from '../patch';
import { fileUse, reportUse, shellUse, type ToolUse } from '../tool-use';

/** Cursor records what the agent asked for but no result, time or token count. So a command has no exit code. */
export const transcript: LineFormat<null> = {
  kind: 'lines',
  recognises: ([first]) =>
    (first?.role === 'user' || first?.role === 'assistant') && isObject(first.message) && !('type' in first),
  start: () => null,
  read(_state, record, _line, emit) {
    const { content } = objectOf(record.message);
    if (record.role === 'user') readPrompt(textOf(content), emit);
    else if (record.role === 'assistant') readReply(content, emit);
    else if (record.type === 'turn_ended') emit({ kind: 'activity', state: 'idle' });
    else return stringOf(record.type ?? record.role) ?? 'untyped';
    return undefined;
  },
};

function readPrompt(message: string, emit: Emit): void {
  const [outside = '', ...rest] = message.split('<user_query>');
  const query = rest.at(-1)?.split('</user_query>', 1)[0];
  const text = (query ?? (outside.trimStart().startsWith('<') ? '' : outside)).trim();
  if (text) emit({ kind: 'human', text, via: 'prompt' });
  emit({ kind: 'activity', state: 'busy' });
}

function readReply(content: unknown, emit: Emit): void {
  // This mark stands where the model's thinking was.
  const text = textOf(content).replaceAll('[REDACTED]', '').trim();
  if (text) emit({ kind: 'reply', text });
  const calls = objectsOf(content).filter((block) => block.type === 'tool_use');
  for (const call of calls) reportUse(useOf(call), { id: '', succeeded: true, output: '' }, emit);
  emit({ kind: 'activity', state: calls.length > 0 ? 'busy' : 'idle' });
}

function useOf(call: JsonObject): ToolUse {
  const input = objectOf(call.input);
  switch (call.name) {
    case 'Shell':
      return shellUse(input.command, input.working_directory);
    case 'Read':
    case 'ReadFile':
      return fileUse('read', input.path);
    case 'Write':
      return fileUse('created', input.path, input.contents);
    case 'StrReplace':
      return fileUse('edited', input.path, input.new_string);
    case 'Delete':
      return fileUse('deleted', input.path);
    case 'ApplyPatch':
      return { kind: 'files', files: filesOfPatch(stringOf(call.input) ?? '') };
    default:
      return { kind: 'other', name: stringOf(call.name) ?? '' };
  }
}
