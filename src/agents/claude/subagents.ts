import { join } from 'node:path';
import type { Emit, JsonObject } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, timeOf } from '../json';
import { changesOnly } from '../subagent-changes';
import { isPlainId, readUpToEnd } from '../subagent-file';
import { readCall } from './calls';
import { readResult } from './results';
import { startState, type Call, type State } from './state';

const CHANGING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'Bash', 'PowerShell'];
const NAMES_ONE = new RegExp(`"(?:${CHANGING_TOOLS.join('|')})"`);

/** Reports the changes in a subagent's own transcript once it has ended. */
export function readSubagentChanges({ subagents }: State, id: string, endedAt: number | undefined, emit: Emit): void {
  if (!subagents || endedAt === undefined || !isPlainId(id)) return;
  readUpToEnd(subagents.ends, { id, time: endedAt }, join(subagents.folder, `agent-${id}.jsonl`), (lines, since) => {
    const calls: Call[] = [];
    for (const line of lines) {
      const row = mayHoldChange(line) || calls.some((call) => line.includes(call.id)) ? parseObject(line) : undefined;
      const time = timeOf(row?.timestamp) ?? -Infinity;
      if (time > endedAt) break;
      if (row && time > since) readSubagentRow(calls, row, emit);
    }
  });
}

/** False for a row's text that surely calls no tool which `readSubagentRow` follows. */
export function mayHoldChange(row: string): boolean {
  return row.includes('"tool_use"') && NAMES_ONE.test(row);
}

/** Reports the changes in one of a subagent's rows. `calls` are those of its calls that wait for a result. */
export function readSubagentRow(calls: Call[], row: JsonObject, emit: Emit): void {
  const own = { ...startState(), calls };
  const emitChanges = changesOnly(emit);
  for (const block of objectsOf(objectOf(row.message).content)) {
    if (block.type === 'tool_result') readResult(own, block, row, 0, emitChanges, emitChanges);
    else if (CHANGING_TOOLS.includes(stringOf(block.name) ?? '')) readCall(own, block, row, emitChanges);
  }
}
