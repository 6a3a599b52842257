import type { Emit, JsonObject } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, stringsOf, timeOf } from '../json';
import { todosOf } from '../todos';
import { fileUse, lastNumberIn, reportRefusal, reportUse, shellUse, subagentUse, type ToolUse } from '../tool-use';

/** Reports a call that succeeded or was cancelled. */
export function readToolCall(call: JsonObject, emit: Emit): void {
  const name = stringOf(call.name) ?? '';
  const input = objectOf(call.args);
  const response = objectOf(objectOf(objectsOf(call.result)[0]?.functionResponse).response);
  const output = stringOf(response.output ?? response.error) ?? '';
  const result = { id: stringOf(call.id) ?? name, succeeded: true, output };
  if (call.status === 'cancelled') {
    const use = name === 'run_shell_command' ? shellUse(input.command) : useOf(name, input, '');
    return output.startsWith('[Operation Cancelled] Reason: User denied') ? reportRefusal(use, emit) : undefined;
  }
  if (name === 'write_todos') return emit(todosOf(input.todos, 'description'));
  if (name === 'activate_skill') return emit({ kind: 'skill', name: stringOf(input.name) ?? name });
  if (name === 'ask_user') return readAnswers(input, output, emit);
  if (name !== 'run_shell_command') return reportUse(useOf(name, input, output), result, emit);
  const command = stringOf(input.command) ?? '';
  const cwd = stringOf(input.dir_path ?? input.directory);
  const pid = /^Command (?:is running in|moved to) background\W+PID: (\d+)/.exec(output)?.[1];
  // The message's own time is from before the user approved the call.
  if (pid) return emit({ kind: 'process-started', id: pid, pid: Number(pid), command, cwd }, timeOf(call.timestamp));
  // A command that fails is still a successful call, and its exit code is left out when it is 0.
  const wasStopped = /^(?:Signal: \w|Command was (?:automatically )?cancelled)/m.test(output);
  const exitCode = lastNumberIn(output, /^Exit Code: (\d+)/gm) ?? (wasStopped ? undefined : 0);
  const printed = output
    .replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '')
    .replace(/^Output: |^(?:Exit Code|Process Group PGID): .*/gm, '');
  reportUse(shellUse(command, cwd), { ...result, exitCode, output: printed }, emit);
}

function useOf(name: string, input: JsonObject, output: string): ToolUse {
  switch (name) {
    case 'read_file':
      return fileUse('read', input.file_path ?? input.absolute_path);
    case 'write_file':
      return fileUse(
        output.startsWith('Successfully overwrote') ? 'edited' : 'created',
        input.file_path,
        input.content,
      );
    case 'replace':
      return fileUse('edited', input.file_path, input.new_string);
    case 'invoke_agent':
      return subagentUse(input.prompt);
    default:
      return { kind: 'other', name };
  }
}

function readAnswers(input: JsonObject, output: string, emit: Emit): void {
  const answers = objectOf(parseObject(output)?.answers);
  for (const [index, { question, options }] of objectsOf(input.questions).entries()) {
    const about = stringOf(question) ?? '';
    emit({ kind: 'question', text: about, options: stringsOf(objectsOf(options).map((option) => option.label)) });
    const text = stringOf(answers[index]);
    if (text) emit({ kind: 'human', text, via: 'answer', about });
  }
}
