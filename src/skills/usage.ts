import { numberOf, objectOf, objectsOf, stringOf } from '../agents/json';
import type { Ledger, Use } from '../ledger/ledger';
import { readJson, withLock, writePrivate } from '../store/files';
import type { Skill } from './library';
import { type Library, statePath } from './places';

export interface Loads {
  count: number;
  lastAt?: number;
}

const MOST_SESSIONS = 5000;
const SKILL_FILE = /[\\/]([\w.-]{1,64})[\\/]SKILL\.md\b/g;

/** Kept by session, so that reading one again counts nothing twice. */
export async function recordUsage(library: Library, ledger: Ledger): Promise<void> {
  const uses = usesIn(ledger);
  if (uses.length === 0) return;
  const file = usageFile(library);
  await withLock(file, async () => {
    const { [keyOf(ledger)]: known, ...others } = objectOf(await readJson(file));
    if (JSON.stringify(objectOf(known).uses) === JSON.stringify(uses)) return;
    const entries = [...Object.entries(others), [keyOf(ledger), { project: library.project.folder, uses }]];
    await writePrivate(file, JSON.stringify(Object.fromEntries(entries.slice(-MOST_SESSIONS))));
  });
}

/** A project's skill counts that project's sessions, and a user's skill those of every project. */
export async function loadUsage(library: Library): Promise<(skill: Skill) => Loads> {
  const totals = new Map<string, Loads>();
  for (const { project, uses } of objectsOf(Object.values(objectOf(await readJson(usageFile(library)))))) {
    const scopes = project === library.project.folder ? ['user', 'project'] : ['user'];
    for (const { name, count, lastAt } of objectsOf(uses)) {
      const loads = { count: numberOf(count) ?? 0, lastAt: numberOf(lastAt) };
      for (const key of scopes.map((scope) => `${scope}:${stringOf(name)}`))
        totals.set(key, sum(totals.get(key), loads));
    }
  }
  return ({ scope, name, declaredName = name }) =>
    sum(totals.get(`${scope}:${name}`), declaredName === name ? undefined : totals.get(`${scope}:${declaredName}`));
}

/** An agent without a skill tool loads one by reading its file. */
function usesIn({ skills, reads, files }: Ledger): Use[] {
  const uses = new Map<string, Loads>();
  const namesIn = (text: string): string[] => [...text.matchAll(SKILL_FILE)].map(([, name = '']) => name);
  const edited = new Set(files.flatMap(({ text }) => namesIn(text)));
  for (const { text, source } of reads) {
    for (const name of namesIn(text)) {
      if (!edited.has(name)) uses.set(name, sum(uses.get(name), { count: 1, lastAt: source.time }));
    }
  }
  for (const { name, count, lastAt } of skills) uses.set(name, { count, lastAt });
  return [...uses].map(([name, loads]) => ({ name, ...loads }));
}

function sum(one: Loads | undefined, other: Loads | undefined): Loads {
  const lastAt = Math.max(one?.lastAt ?? 0, other?.lastAt ?? 0) || undefined;
  return { count: (one?.count ?? 0) + (other?.count ?? 0), lastAt };
}

function keyOf({ session }: Ledger): string {
  return `${session.agent}:${session.id}`;
}

function usageFile(library: Library): string {
  return statePath(library, 'user', 'usage.json');
}
