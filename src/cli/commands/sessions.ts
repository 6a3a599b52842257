import type { Found } from '../../agents/agent';
import { DistillError, messageOf } from '../../errors';
import { clip, oneLine } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import { activeAmong } from '../../sessions/choose';
import { findSessions } from '../../sessions/find';
import { statusOf, type Status } from '../../sessions/status';
import { projectOf } from '../../store/project';
import { loadSettings } from '../../store/settings';
import { glanceAtSession } from '../../workflows/glance';
import type { Call, Command } from '../command';

/** Only this many of the newest are read for their title and context use. */
const READ_IN_FULL = 10;
const LISTED = 30;

interface Row extends Partial<Pick<Status, 'title' | 'activity' | 'context' | 'level' | 'percent'>> {
  agent: string;
  id: string;
  path: string;
  cwd?: string;
  modifiedAt: string;
  active: boolean;
}

export const command: Command = {
  usage: '[--all] [--limit N]',
  options: {
    all: { type: 'boolean', help: "List every folder's sessions." },
    limit: {
      type: 'string',
      value: 'N',
      help: `List only the newest N. The default is ${LISTED}, or all with --json.`,
    },
  },
  async run(call) {
    if (call.words.length > 0) throw new DistillError('usage', '`distill sessions` takes only options.');
    const limit = call.count('limit') ?? (call.flag('json') ? Infinity : LISTED);
    const { root } = projectOf(process.cwd());
    const found = await findSessions(call.flag('all') ? {} : { folders: [root] });
    const active = new Set(await activeAmong(found));
    const rows: Row[] = [];
    for (const session of found.slice(0, limit)) {
      const { agent, id, path, cwd } = session;
      const row = {
        agent,
        id,
        path,
        cwd,
        modifiedAt: new Date(session.modifiedAt).toISOString(),
        active: active.has(session),
      };
      rows.push({ ...row, ...(rows.length < READ_IN_FULL && (await detailsOf(session, call))) });
    }
    if (found.length === 0) call.say(call.flag('all') ? 'No session was found.' : `No session was found for ${root}.`);
    if (found.length > limit) call.say(`These are the newest ${limit} of ${found.length}; --limit lists more.`);
    return { text: table(rows, call.flag('all')), json: rows };
  },
};

async function detailsOf(found: Found, call: Call): Promise<Partial<Row>> {
  try {
    const session = await glanceAtSession(found);
    const { title, activity, context, level, percent } = statusOf(session, await loadSettings(session.project));
    return { title, activity, context, level, percent };
  } catch (error) {
    call.say(redact(messageOf(error)));
    return {};
  }
}

function table(rows: Row[], withFolders: boolean): string {
  const cells = rows.map((row) => [
    oneLine(row.id),
    row.agent,
    `${row.modifiedAt.slice(0, 16).replace('T', ' ')}Z`,
    row.active ? (row.activity ?? 'active') : '',
    typeof row.percent === 'number' ? `${row.percent}%` : '',
    withFolders ? oneLine(row.cwd ?? '') : '',
    clip(oneLine(row.title ?? ''), 60),
  ]);
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const line = (row: string[]): string =>
    row.flatMap((cell, column) => (widths[column] ? [cell.padEnd(widths[column])] : [])).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}
