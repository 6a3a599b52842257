import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../errors';
import type { Emit, JsonObject } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, timeOf } from '../json';
import { changesOnly, LASTING_WORDS } from '../subagent-changes';
import { readCall } from './calls';
import { readResult } from './results';
import { remember, startState, type Call, type State } from './state';

const LARGEST_TRANSCRIPT = 64 * 1024 * 1024;
const EDITING_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const SHELLS = new Set(['Bash', 'PowerShell']);
const MAY_CHANGE = new RegExp(`Edit"|"Write"|${LASTING_WORDS.source}`);

/**
 * Reports the edits, commits and pull requests in a subagent's own transcript once it has ended. It can be resumed and end again, so
 * each goes to the first end that followed it, whenever the file is read.
 */
export function readSubagentChanges({ subagents }: State, id: string, endedAt: number | undefined, emit: Emit): void {
  if (!subagents || endedAt === undefined || !/^[\w-]{1,100}$/.test(id)) return;
  const { time: since = -Infinity, size: sizeRead } = subagents.reported.findLast((it) => it.id === id) ?? {};
  if (endedAt <= since) return;
  const { lines, size } = contentOf(join(subagents.folder, `agent-${id}.jsonl`), sizeRead);
  const calls: Call[] = [];
  let hasLater = false;
  for (const line of lines) {
    const row = mayHoldChange(line) || calls.some((call) => line.includes(call.id)) ? parseObject(line) : undefined;
    const time = timeOf(row?.timestamp) ?? -Infinity;
    if (time > endedAt) hasLater = true;
    else if (row && time > since) readSubagentRow(calls, row, emit);
  }
  remember(subagents.reported, { id, time: endedAt, size: hasLater ? undefined : size }, 50);
}

/** False for a row's text that surely calls no tool which `readSubagentRow` follows. */
export function mayHoldChange(row: string): boolean {
  return row.includes('"tool_use"') && MAY_CHANGE.test(row);
}

/** Reports the changes in one of a subagent's rows. `calls` are those of its calls that wait for a result. */
export function readSubagentRow(calls: Call[], row: JsonObject, emit: Emit): void {
  const own = { ...startState(), calls };
  const emitChanges = changesOnly(emit);
  for (const block of objectsOf(objectOf(row.message).content)) {
    const name = stringOf(block.name) ?? '';
    const mayCommit = SHELLS.has(name) && LASTING_WORDS.test(stringOf(objectOf(block.input).command) ?? '');
    if (block.type === 'tool_result') readResult(own, block, row, 0, emitChanges, emitChanges);
    else if (mayCommit || EDITING_TOOLS.has(name)) readCall(own, block, row, emitChanges);
  }
}

/** No lines where the version keeps no such file, it was left behind when the session was copied, or it has not grown. */
function contentOf(path: string, sizeRead: number | undefined): { lines: string[]; size?: number } {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    const isNew = stats?.isFile() && stats.size <= LARGEST_TRANSCRIPT && stats.size !== sizeRead;
    return { lines: isNew ? readFileSync(path, 'utf8').trimStart().split('\n') : [], size: stats?.size };
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ENAMETOOLONG')) return { lines: [] };
    throw error;
  }
}
