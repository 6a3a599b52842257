import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../errors';
import type { Emit } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, timeOf } from '../json';
import { readCall } from './calls';
import { readResult } from './results';
import { remember, startState, type State } from './state';

const LARGEST_TRANSCRIPT = 64 * 1024 * 1024;
const EDITING_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const MAY_EDIT = /Edit"|"Write"/;

/**
 * Reports the edits in a subagent's own transcript once it has ended. It can be resumed and end again, so each edit
 * goes to the first end that followed it, whenever the file is read.
 */
export function readSubagentEdits({ subagents }: State, id: string, endedAt: number | undefined, emit: Emit): void {
  if (!subagents || endedAt === undefined || !/^[\w-]{1,100}$/.test(id)) return;
  const since = subagents.reported.findLast((it) => it.id === id)?.time ?? -Infinity;
  if (endedAt <= since) return;
  remember(subagents.reported, { id, time: endedAt }, 50);

  const own = startState();
  const emitEdits: Emit = (happening) => happening.kind === 'file' && emit({ ...happening, by: 'subagent' });
  for (const line of linesOf(join(subagents.folder, `agent-${id}.jsonl`))) {
    const row = MAY_EDIT.test(line) || own.calls.some((call) => line.includes(call.id)) ? parseObject(line) : undefined;
    const time = timeOf(row?.timestamp);
    if (!row || time === undefined || time <= since || time > endedAt) continue;
    for (const block of objectsOf(objectOf(row.message).content)) {
      if (block.type === 'tool_result') readResult(own, block, row, 0, emitEdits, emitEdits);
      else if (EDITING_TOOLS.has(stringOf(block.name) ?? '')) readCall(own, block, row, emitEdits);
    }
  }
}

/** None where the version keeps no such file, or it was left behind when the session was copied. */
function linesOf(path: string): string[] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_TRANSCRIPT
      ? readFileSync(path, 'utf8').trimStart().split('\n')
      : [];
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ENAMETOOLONG')) return [];
    throw error;
  }
}
