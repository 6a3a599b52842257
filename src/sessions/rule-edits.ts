import { join } from 'node:path';
import { isObject, objectsOf, stringsOf } from '../agents/json';
import { DistillError } from '../errors';
import type { RuleEdits } from '../ledger/ledger';
import { readJson, withLock, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { digestOf } from './digest';

export async function ruleEditsOf(agent: string, id: string): Promise<RuleEdits> {
  const path = ruleEditsFile(agent, id);
  const stored = (await readJson(path)) ?? {};
  if (!isObject(stored)) throw new DistillError('bad-input', `${path} must hold a JSON object; repair or delete it.`);
  const added = objectsOf(stored.added).flatMap(({ text, time }) =>
    typeof text === 'string' ? [{ text, time: Number(time) || 0 }] : [],
  );
  return { added, dropped: stringsOf(stored.dropped) };
}

export async function changeRuleEdits(
  agent: string,
  id: string,
  change: (edits: RuleEdits) => RuleEdits,
): Promise<void> {
  const path = ruleEditsFile(agent, id);
  await withLock(path, async () => writePrivate(path, `${JSON.stringify(change(await ruleEditsOf(agent, id)))}\n`));
}

export function ruleEditsFolder(): string {
  return join(distillHome(), 'rules');
}

export function ruleEditsFile(agent: string, id: string): string {
  return join(ruleEditsFolder(), `${digestOf(agent, id)}.json`);
}
