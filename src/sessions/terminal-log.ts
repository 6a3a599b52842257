import { join } from 'node:path';
import type { Agent, JsonObject, Location, WholeFormat } from '../agents/agent';
import { findByHeader, firstRecordOf } from '../agents/discovery';
import { numberOf, parseObject, stringOf } from '../agents/json';
import type { SessionEvent } from '../ledger/events';
import { withoutControls } from '../ledger/text';
import { learnSecrets, redact, redactedPart } from '../secrets/redact';
import { namesIn, readText, withLock, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { digestOf } from './digest';

const COMMAND_LIMIT = 200;
const TEXT_LENGTH = 4000;
const HEADER_TYPE = 'distill-terminal';

/** A command that the user ran in one of the editor's terminals. */
export interface TerminalCommand {
  command: string;
  exitCode: number | null;
  /** The end of a failure's output. */
  output: string;
  cwd?: string;
  time: number;
}

/** A session's agent and id, or the folder whose terminals form a session of their own. */
export type TerminalOwner = { agent: string; id: string } | { folder: string };

/** Stores a command, redacted, and returns the log's location: for a folder, that opens as a session. */
export async function recordTerminalCommand(owner: TerminalOwner, run: TerminalCommand): Promise<Location> {
  const id = 'folder' in owner ? `terminal-${digestOf(owner.folder).slice(0, 8)}` : owner.id;
  const path = terminalLogOf('folder' in owner ? terminalSource.id : owner.agent, id);
  const known: string[] = [];
  learnSecrets(run.command, known);
  const stored = {
    command: redactedPart(run.command, TEXT_LENGTH, 'head', known),
    exitCode: run.exitCode,
    output: redactedPart(withoutControls(run.output), TEXT_LENGTH, 'tail', known),
    cwd: run.cwd && redact(run.cwd),
    time: run.time,
  };
  await withLock(path, async () => {
    const fresh = { type: HEADER_TYPE, id, cwd: 'folder' in owner ? owner.folder : undefined };
    const [header = fresh, ...earlier] = await recordsIn(path);
    const line = (numberOf(earlier.at(-1)?.line) ?? 0) + 1;
    const records = [header, ...earlier.slice(1 - COMMAND_LIMIT), { line, ...stored }];
    await writePrivate(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  });
  return { path };
}

/** The terminal commands that joined an agent's session. */
export async function terminalEventsOf(agent: string, id: string): Promise<SessionEvent[]> {
  return agent === terminalSource.id ? [] : (await recordsIn(terminalLogOf(agent, id))).flatMap(eventOf);
}

const format: WholeFormat = {
  kind: 'whole',
  recognises: (_head, [first]) => first?.type === HEADER_TYPE,
  async read({ path }, at) {
    const [header = {}, ...records] = await recordsIn(path);
    at(1)({ kind: 'session', id: stringOf(header.id), cwd: stringOf(header.cwd), title: 'Terminal commands' });
    for (const event of records.flatMap(eventOf)) at(event.line)(event, event.time);
    return { damaged: 0, unknown: {} };
  },
};

export const terminalSource: Agent = {
  id: 'terminal',
  name: 'Terminal',
  formats: [format],
  roots: () => [folderOf('terminal')],
  async find(scope) {
    const folder = folderOf('terminal');
    const paths = (await namesIn(folder)).filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
    return findByHeader('terminal', paths, scope, async (path) => {
      const { id, cwd } = (await firstRecordOf(path)) ?? {};
      return typeof id === 'string' ? { id, cwd: stringOf(cwd) } : undefined;
    });
  },
  compactionPoint: () => undefined,
  skillFolders: { project: [], user: [] },
};

function folderOf(agent: string): string {
  return join(distillHome(), 'terminal', agent === 'terminal' ? 'own' : 'joined');
}

export function terminalLogOf(agent: string, id: string): string {
  return join(folderOf(agent), `${digestOf(agent, id)}.jsonl`);
}

async function recordsIn(path: string): Promise<JsonObject[]> {
  const lines = (await readText(path))?.split('\n').filter(Boolean) ?? [];
  return lines.map(parseObject).filter((record) => record !== undefined);
}

function eventOf({ command, exitCode, output, cwd, line, time }: JsonObject): SessionEvent[] {
  if (typeof command !== 'string' || typeof line !== 'number') return [];
  const result = { exitCode: numberOf(exitCode) ?? null, output: stringOf(output) ?? '' };
  return [{ kind: 'command', command, ...result, cwd: stringOf(cwd), by: 'user', line, time: numberOf(time) }];
}
