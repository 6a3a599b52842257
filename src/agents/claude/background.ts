import type { Emit, JsonObject } from '../agent';
import { numberOf, objectOf, stringOf, stringsOf } from '../json';
import { remember, type State } from './state';
import { inside } from './wrappers';

const RUNNING = new Set(['running', 'pending']);
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** Reads a `<task-notification>`, which reports on a background command or a subagent. */
export function readNotification(state: State, text: string, emit: Emit): void {
  const [head = ''] = text.split('<result>', 1);
  const [id, status] = [inside(head, 'task-id'), inside(head, 'status')];
  if (!id || !status || RUNNING.has(status)) return;
  const summary = inside(head, 'summary') ?? '';
  const report = inside(text, 'result');
  if (report !== undefined || summary.startsWith('Agent ')) {
    // It is recorded when it is queued and again when it is delivered, and its report is worth reading once.
    const digest = `${id.slice(0, 100)} ${report?.length}`;
    const seen = state.reports.indexOf(digest);
    if (seen < 0) remember(state.reports, digest, 50);
    else state.reports.splice(seen, 1);
    const findings = seen < 0 ? (report ?? summary).replace(/&(?:lt|gt|amp);/g, (it) => ENTITIES[it] ?? it) : '';
    emit({ kind: 'subagent-ended', id, findings });
    return;
  }
  const code = /exit code (-?\d+)\)?$/.exec(summary.slice(-40))?.[1];
  emit({ kind: 'process-ended', id, exitCode: code ? Number(code) : null, output: '' });
}

/** Reads the answer to a call that asked how a background task is doing. */
export function readPoll(id: string, text: string, details: JsonObject, emit: Emit): void {
  const task = { ...details, ...objectOf(details.task) };
  const status = stringOf(task.status) ?? inside(text, 'status');
  if (!status || RUNNING.has(status)) return;
  if ((stringOf(task.task_type) ?? inside(text, 'task_type'))?.endsWith('agent')) {
    emit({ kind: 'subagent-ended', id, findings: stringOf(task.result) ?? inside(text, 'output') ?? '' });
    return;
  }
  const exitCode = numberOf(task.exitCode) ?? numberOf(Number.parseInt(inside(text, 'exit_code') ?? ''));
  const output = inside(text, 'output') ?? stringsOf([task.stdout, task.stderr]).join('\n').trim();
  emit({ kind: 'process-ended', id, exitCode: exitCode ?? null, output });
}
