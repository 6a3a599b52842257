import { showsFailure } from '../../ledger/language/outputs';
import { coreOf } from '../../ledger/language/shell';
import type { Emit } from '../agent';
import { numberOf, objectOf, parseObject, stringOf, stringsOf } from '../json';
import { keep, take, wait } from '../waiting';
import type { Shell, State, Step } from './state';

/** What a look at a command showed. `process` is set while it still runs. */
export interface Outcome {
  output: string;
  exitCode: number | null;
  process?: string;
  failed?: true;
}

/** Reports a command that has ended, or goes on waiting for one that runs. Without an outcome nothing is known. */
export function settle(state: State, id: string, step: Step, outcome: Outcome | undefined, emit: Emit): void {
  const entry = step.kind === 'shell' ? { id, call: step } : runningAs(state, step.process);
  if (!entry || (step.kind === 'poll' && !outcome)) return;
  const { command, cwd, running } = entry.call;
  const output = (running?.output ?? '') + (outcome?.output ?? '');
  const exitCode = outcome?.exitCode ?? null;
  const process = outcome?.process;
  if (process) {
    if (!running) emit({ kind: 'process-started', id: process, command, cwd });
    // An agent that has seen a check fail often never looks at it again.
    const { core, purpose } = coreOf(command);
    const fails = !running?.hasFailed && purpose === 'check' && showsFailure(output, core);
    if (fails) emit({ kind: 'command', command, cwd, exitCode: null, failed: true, output });
    const seen = { process, output: keep(state.waiting, output, 'tail'), hasFailed: fails || running?.hasFailed };
    wait(state.waiting, entry.id, { ...entry.call, running: seen });
    return;
  }
  if (running && exitCode === null && !output.includes('Unknown process id')) return;
  take(state.waiting, entry.id);
  if (running) emit({ kind: 'process-ended', id: running.process, exitCode });
  if (!state.hasItems && command)
    emit({ kind: 'command', command, cwd, exitCode, output, ...(outcome?.failed && { failed: true }) });
}

export function runningAs(state: State, process: string): { id: string; call: Shell } | undefined {
  for (const { id, call } of state.waiting.calls) {
    if (call.kind === 'shell' && call.running?.process === process) return { id, call };
  }
  return undefined;
}

/** Each version frames a command's output in its own way: as JSON, or under a few lines of particulars. */
export function outcomeOf(text: string): Outcome {
  const json = text.startsWith('{"output"') ? parseObject(text) : undefined;
  if (json)
    return { output: stringOf(json.output) ?? '', exitCode: numberOf(objectOf(json.metadata).exit_code) ?? null };
  if (text.startsWith('exec_command failed for ')) return sandboxedOutcomeOf(text);
  // The command itself can come first, and can hold any of these words.
  const start = text.startsWith('Command: ') ? Math.max(0, text.indexOf('\nChunk ID: ')) : 0;
  const end = text.indexOf('\nOutput:', start);
  if (end < 0) return { output: text, exitCode: null };
  const header = text.slice(start, end);
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(header)?.[1];
  return {
    output: text.slice(end + '\nOutput:\n'.length),
    exitCode: code === undefined ? null : Number(code),
    process: /^Process running with session ID (\d{1,20})/m.exec(header)?.[1],
  };
}

/** A command that the sandbox stopped is told as a Rust value, whose text is escaped once or twice. */
function sandboxedOutcomeOf(text: string): Outcome {
  const code = /ExecToolCallOutput \{ exit_code: (\d+)/.exec(text)?.[1];
  const printed = /aggregated_output: StreamOutput \{ text: \\?"/.exec(text);
  const output = printed
    ? text
        .slice(printed.index + printed[0].length, text.lastIndexOf('", truncated_after_lines'))
        .replace(/\\{1,4}([nt"]|$)/g, (_escape, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter)
    : (text.split('`: ').at(-1) ?? '');
  return { output, exitCode: code === undefined ? null : Number(code), failed: true };
}

/** The command as it would be typed, without the shell that Codex wraps it in. */
export function commandOf(command: unknown): string {
  const words = stringsOf(command);
  if (words.length === 0) return stringOf(command) ?? '';
  if (/^(?:-l?c|-Command|\/c)$/.test(words.at(-2) ?? '') && /(?:sh|shell|cmd)(?:\.exe)?$/i.test(words[0] ?? '')) {
    return words.at(-1) ?? '';
  }
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
