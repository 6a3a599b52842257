import type { FileAction, Happening } from '../ledger/events';
import type { Emit } from './agent';
import { stringOf } from './json';
import type { FileEvent } from './patch';
import { mayHoldSecrets } from './secret-files';
import { keep, type Waiting } from './waiting';

/** What a tool call sets out to do, whatever the agent names the tool. */
export type ToolUse =
  | { kind: 'shell'; command: string; cwd?: string }
  | { kind: 'files'; files: FileEvent[] }
  | { kind: 'subagent'; task: string }
  | { kind: 'other'; name: string };

export interface ToolResult {
  id: string;
  succeeded: boolean;
  output: string;
  exitCode?: number;
}

const MOST_FILES_IN_A_CALL = 500;

export function shellUse(command: unknown, cwd?: unknown): ToolUse {
  return { kind: 'shell', command: stringOf(command) ?? '', cwd: stringOf(cwd) };
}

export function fileUse(action: FileAction, path: unknown, added?: unknown): ToolUse {
  const name = stringOf(path);
  return { kind: 'files', files: name ? [{ kind: 'file', path: name, action, added: stringOf(added) }] : [] };
}

export function subagentUse(task: unknown): ToolUse {
  return { kind: 'subagent', task: stringOf(task) ?? '' };
}

export function reportUse(use: ToolUse, result: ToolResult, emit: Emit): void {
  for (const happening of happeningsOf(use, result)) emit(happening);
}

/** Reports a command or an edit that the human turned down without words. */
export function reportRefusal(use: ToolUse, emit: Emit): void {
  if (use.kind === 'shell' && use.command) emit({ kind: 'refusal', call: use.command });
  for (const { path, action } of use.kind === 'files' ? use.files : []) {
    emit({ kind: 'refusal', call: `${action === 'read' ? 'Read' : 'Edit'} ${path}` });
  }
}

function happeningsOf(use: ToolUse, { id, succeeded, output, exitCode }: ToolResult): Happening[] {
  // A call that failed with no exit code was refused or cancelled, and did nothing.
  if (!succeeded && exitCode === undefined) return [];
  switch (use.kind) {
    case 'shell':
      return use.command ? [{ ...use, kind: 'command', exitCode: exitCode ?? null, output }] : [];
    case 'files':
      if (!succeeded) return [];
      return use.files.some(({ action, path }) => action === 'read' && mayHoldSecrets(path))
        ? [{ kind: 'shown', output }, ...use.files]
        : use.files;
    case 'subagent':
      return [
        { kind: 'subagent-started', id, task: use.task },
        { kind: 'subagent-ended', id, findings: output },
      ];
    case 'other':
      return use.name ? [{ kind: 'tool', name: use.name }] : [];
  }
}

/** The use as it may be held in a reader's state: redacted and bounded. */
export function keptUse(waiting: Waiting<unknown>, use: ToolUse): ToolUse {
  switch (use.kind) {
    case 'shell':
      return { kind: 'shell', command: keep(waiting, use.command), cwd: use.cwd && keep(waiting, use.cwd) };
    case 'files':
      return { kind: 'files', files: keptFiles(waiting, use.files) };
    case 'subagent':
      return { kind: 'subagent', task: keep(waiting, use.task) };
    case 'other':
      return { kind: 'other', name: keep(waiting, use.name) };
  }
}

export function keptFiles(waiting: Waiting<unknown>, files: FileEvent[]): FileEvent[] {
  return files
    .slice(0, MOST_FILES_IN_A_CALL)
    .map((file) => ({ ...file, path: keep(waiting, file.path), added: file.added && keep(waiting, file.added) }));
}

/** The number in the last match of `pattern`, since a command's own output can hold the same words. */
export function lastNumberIn(output: string, pattern: RegExp): number | undefined {
  const digits = [...output.slice(-1000).matchAll(pattern)].at(-1)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
