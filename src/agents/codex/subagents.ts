import { join, resolve } from 'node:path';
import type { Emit, JsonObject, LineFormat } from '../agent';
import { objectOf, parseObject, stringOf, timeOf } from '../json';
import { reportChanges } from '../subagent-changes';
import { isPlainId, readUpToEnd, subagentFilesIn } from '../subagent-file';
import { parentOf } from './find';
import type { State } from './state';

const DAY_MS = 24 * 3600 * 1000;
const MOST_THREADS = 200;
const MOST_GENERATIONS = 3;

/** Newer versions name a subagent by a path such as `/root/review`, and give its thread only in this record. */
export function noteThread({ subagents }: State, activity: JsonObject): void {
  const [name, id] = [stringOf(activity.agent_path)?.slice(0, 200), stringOf(activity.agent_thread_id)];
  if (!subagents || !name || !isPlainId(id)) return;
  subagents.threads = [...subagents.threads.filter((it) => it.name !== name), { name, id }].slice(-MOST_THREADS);
}

/** Reports the changes in a subagent's own rollout once it has ended, with those of its own subagents. */
export function readSubagentChanges(
  format: LineFormat<State>,
  { subagents, thread, waiting }: State,
  { name, time }: { name: string; time?: number },
  emit: Emit,
): void {
  if (!subagents || time === undefined) return;
  const id = subagents.threads.find((it) => it.name === name || it.name.endsWith(`/${name}`))?.id ?? name;
  const path = isPlainId(id) ? rolloutOf(id, subagents.folder) : undefined;
  if (!path) return;
  const generation = subagents.generation + 1;
  readUpToEnd(subagents.ends, { id, time }, path, (lines, since, end) => {
    const own = (end.reader ??= { state: format.start(generation < MOST_GENERATIONS ? path : undefined), lines: 0 });
    if (own.state.subagents) own.state.subagents.generation = generation;
    const readRows = (at: (line: number) => Emit): void => {
      for (const line of lines) {
        const record = parseObject(line);
        // A fork begins with a copy of its parent's records, which name its siblings too.
        if (own.lines === 0 && (!record || parentOf(objectOf(record.payload)) !== thread)) return;
        if ((timeOf(record?.timestamp) ?? 0) > time) return;
        if (record) format.read(own.state, record, ++own.lines, at(own.lines));
      }
    };
    format.shareSecrets?.(own.state, waiting.secrets);
    reportChanges(readRows, emit, since);
    // The session's list is stored once, and not again with each subagent.
    format.shareSecrets?.(own.state, []);
  });
}

/** A thread's id begins with the time at which it was made, and its folder is that day in a zone that is not known. */
function rolloutOf(id: string, parentFolder: string): string | undefined {
  const made = Number.parseInt(id.replace('-', '').slice(0, 12), 16) || 0;
  const days = [0, -DAY_MS, DAY_MS].map((shift) => new Date(Math.abs(made) + shift).toISOString().slice(0, 10));
  const folders = new Set([parentFolder, ...days.map((day) => resolve(parentFolder, '../../..', ...day.split('-')))]);
  for (const folder of folders) {
    const name = subagentFilesIn(folder).find((it) => it.endsWith(`-${id}.jsonl`));
    if (name) return join(folder, name);
  }
  return undefined;
}
