import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../errors';
import { commitsIn } from '../../ledger/language/git';
import type { Emit } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, timeOf } from '../json';
import { readCall } from './calls';
import { readResult } from './results';
import { remember, startState, type State } from './state';

const LARGEST_TRANSCRIPT = 64 * 1024 * 1024;
const CHANGING_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'Bash', 'PowerShell']);
const MAY_CHANGE = /Edit"|"Write"|commit|cherry-pick|revert/;

/**
 * Reports the edits and commits in a subagent's own transcript once it has ended. It can be resumed and end again, so
 * each goes to the first end that followed it, whenever the file is read.
 */
export function readSubagentChanges({ subagents }: State, id: string, endedAt: number | undefined, emit: Emit): void {
  if (!subagents || endedAt === undefined || !/^[\w-]{1,100}$/.test(id)) return;
  const since = subagents.reported.findLast((it) => it.id === id)?.time ?? -Infinity;
  if (endedAt <= since) return;
  remember(subagents.reported, { id, time: endedAt }, 50);

  const own = startState();
  const emitChanges: Emit = (happening) => {
    if (happening.kind === 'file') emit({ ...happening, by: 'subagent' });
    if (happening.kind === 'commit') emit(happening);
    if (happening.kind !== 'command') return;
    for (const commit of commitsIn(happening.command, happening.output)) emit({ kind: 'commit', ...commit });
  };
  for (const line of linesOf(join(subagents.folder, `agent-${id}.jsonl`))) {
    const row =
      MAY_CHANGE.test(line) || own.calls.some((call) => line.includes(call.id)) ? parseObject(line) : undefined;
    const time = timeOf(row?.timestamp);
    if (!row || time === undefined || time <= since || time > endedAt) continue;
    for (const block of objectsOf(objectOf(row.message).content)) {
      if (block.type === 'tool_result') readResult(own, block, row, 0, emitChanges, emitChanges);
      else if (CHANGING_TOOLS.has(stringOf(block.name) ?? '')) readCall(own, block, row, emitChanges);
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
