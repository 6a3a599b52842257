import type { Emit, JsonObject } from '../agent';
import { numberOf, objectOf, stringOf, stringsOf } from '../json';
import { inside } from './wrappers';

const RUNNING = new Set(['running', 'pending']);
const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

/** Reads a `<task-notification>`, which reports on a background command or a subagent. */
export function readNotification(text: string, emit: Emit): void {
  const [head = ''] = text.split('<result>', 1);
  const [id, status] = [inside(head, 'task-id'), inside(head, 'status')];
  if (!id || !status || RUNNING.has(status)) return;
  const summary = inside(head, 'summary') ?? '';
  const findings = inside(text, 'result')?.replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? entity);
  if (findings !== undefined || summary.startsWith('Agent ')) {
    emit({ kind: 'subagent-ended', id, findings: findings ?? summary });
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
