import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Found, Location } from '../agents/agent';
import { ranIn } from '../agents/discovery';
import { DistillError } from '../errors';
import { isInside } from '../store/files';
import { projectOf } from '../store/project';
import { cachedSessions } from './cache';
import { findSessions } from './find';
import { sourceById, sources } from './sources';
import { terminalSource } from './terminal-log';

/** A session that no process is known to hold counts as active for this long after its last write. */
const ACTIVE_FOR = 30 * 60 * 1000;
const SHORTEST_PREFIX = 4;
const LISTED = 10;

export interface Choice {
  transcript?: string;
  /** An id, or the start of one. */
  session?: string;
  cwd: string;
  /** Also considers sessions of which only the cache is left. */
  evenIfDeleted?: boolean;
}

/** An agent that this process was started by, with its session where the environment says. */
interface Caller {
  agent: string;
  id?: string;
}

/** The named session, else the calling agent's, else the folder's one active session, else the folder's newest. */
export async function chooseSession({ transcript, session, cwd, evenIfDeleted }: Choice): Promise<Location> {
  if (transcript !== undefined && session !== undefined) {
    throw new DistillError('usage', 'Give either --transcript or --session, not both.');
  }
  if (transcript === '' || session === '') throw new DistillError('usage', 'The name of the session is empty.');
  if (transcript !== undefined) return { path: resolve(cwd, transcript) };

  const { root } = projectOf(cwd);
  const nearby = await findSessions({ folders: [root] });
  const cached = async (): Promise<Found[]> => (evenIfDeleted ? cachedSessions() : []);
  const named = async (id: string): Promise<Found | undefined> =>
    withId(nearby, id) ?? withId(await findSessions({}), id) ?? withId(await cached(), id);

  if (session !== undefined) {
    const found = await named(session);
    if (found) return locationOf(found);
    throw new DistillError('not-found', `No session has the id "${session}"; \`distill sessions --all\` lists them.`);
  }

  // An agent that another agent started has the variables of both, and the inner one wrote last.
  const callers = sources.flatMap((source) => {
    const caller = source.caller?.(process.env);
    return caller ? [{ agent: source.id, id: caller.session }] : [];
  });
  const calling = await Promise.all(callers.map(async ({ id }) => (id ? named(id) : undefined)));
  const [own] = calling.filter((found) => found !== undefined).sort((one, other) => other.modifiedAt - one.modifiedAt);
  if (own) return locationOf(own);

  const here = (found: Found): boolean => ranIn({ folders: [root] }, found.cwd);
  let candidates = nearby.length > 0 ? nearby : (await cached()).filter(here);
  if (callers.length > 0) candidates = await mayBeCalling(candidates, callers);
  candidates = preferring(candidates, ({ agent }) => agent !== terminalSource.id);
  candidates = preferring(candidates, here);
  candidates = preferring(candidates, ({ cwd: folder }) => !isInNestedTree(root, folder));
  const active = await activeAmong(candidates);
  if (active.length > 1) throw severalOf(active, 'Several sessions are active in this folder');
  const chosen = active[0] ?? candidates[0];
  if (chosen) return locationOf(chosen);
  throw new DistillError('not-found', `No session was found for ${root}; name a file with --transcript.`);
}

/** Where an agent says which sessions its processes hold, that decides; otherwise a recent write does. */
export async function activeAmong(sessions: Found[]): Promise<Found[]> {
  const active = new Set<Found>();
  for (const source of sources) {
    const own = sessions.filter(({ agent }) => agent === source.id);
    const running = own.length > 0 ? ((await source.running?.()) ?? []) : [];
    const held = own.filter(({ id }) => running.some((process) => process.id === id));
    const recent = own.filter(({ modifiedAt }) => Date.now() - modifiedAt < ACTIVE_FOR);
    for (const session of held.length > 0 ? held : recent) active.add(session);
  }
  return sessions.filter((session) => active.has(session));
}

/** Another session must not be saved or handed on in place of the caller's. A subagent's id is of no listed session. */
async function mayBeCalling(sessions: Found[], callers: Caller[]): Promise<Found[]> {
  const possible: Found[] = [];
  for (const { agent, id } of callers) {
    const isTopLevel = (await sourceById(agent)?.running?.())?.some((process) => process.id === id);
    if (!isTopLevel) possible.push(...sessions.filter((session) => session.agent === agent));
  }
  if (possible.length > 0 || sessions.length === 0) return sessions.filter((session) => possible.includes(session));
  throw severalOf(sessions, "The calling agent's own session was not found, and these are other sessions");
}

/** A worktree or a repository may lie inside this one, as those that Claude Code makes do. */
function isInNestedTree(root: string, folder: string | undefined): boolean {
  if (folder === undefined || folder === root) return false;
  const tree = projectOf(folder).root;
  return tree !== root && isInside(root, tree) && existsSync(join(tree, '.git'));
}

function withId(sessions: Found[], wanted: string): Found | undefined {
  const start = wanted.toLowerCase();
  const exact = sessions.find(({ id }) => id.toLowerCase() === start);
  if (exact || start.length < SHORTEST_PREFIX) return exact;
  const matches = sessions.filter(({ id }) => id.toLowerCase().startsWith(start));
  if (new Set(matches.map(({ id }) => id)).size > 1) throw severalOf(matches, `Several ids begin with "${wanted}"`);
  return matches[0];
}

function preferring(sessions: Found[], isPreferred: (session: Found) => boolean): Found[] {
  return sessions.some(isPreferred) ? sessions.filter(isPreferred) : sessions;
}

function severalOf(sessions: Found[], cause: string): DistillError {
  const rows = sessions.slice(0, LISTED).map(({ id, agent }) => `\n  ${id}  ${agent}`);
  const more = sessions.length > LISTED ? `\n  and ${sessions.length - LISTED} more` : '';
  return new DistillError(
    'usage',
    `${cause}; pick one with --session ID (\`distill sessions\` has their titles):${rows.join('')}${more}`,
  );
}

function locationOf({ path, key }: Found): Location {
  return key === undefined ? { path } : { path, key };
}
