import { DistillError, messageOf } from '../../errors';
import type { Found, JsonObject, Location, WholeFormat } from '../agent';
import { numberOf, parseObject, stringOf } from '../json';
import { readSession } from './session';

type Query = (sql: string, ...values: string[]) => JsonObject[];

/** The part of `node:sqlite` that is used. Node 20 has neither the module nor its types. */
interface Sqlite {
  DatabaseSync: new (
    path: string,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { all(...values: string[]): JsonObject[] }; exec(sql: string): void; close(): void };
}

/** The database also holds credentials, so only the tables of sessions, messages and parts are ever read. */
export const database: WholeFormat = {
  kind: 'whole',
  recognises: (head) => head.toString('latin1', 0, 15) === 'SQLite format 3',
  read: async (location, at) =>
    withDatabase(location.path, (query) =>
      readSession(exportOf(query, sessionRow(query, location)), at, (id) => exportOf(query, { id })),
    ),
  // Writes go to a second file first, so the database's own size and time say nothing.
  stamp: async (location) =>
    withDatabase(location.path, (query) => {
      const { id, time_updated: updated, revert } = sessionRow(query, location);
      const changes = ['message', 'part'].map((table) =>
        query(`SELECT count(*), max(time_updated) FROM ${table} WHERE session_id = ?`, stringOf(id) ?? ''),
      );
      return JSON.stringify([id, updated, revert, changes]);
    }),
};

export function hasSqlite(): boolean {
  return sqlite() !== undefined;
}

export function sessionsIn(path: string): Found[] {
  const rows = withDatabase(path, (query) =>
    query('SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL'),
  );
  return rows.map((row) => {
    const id = stringOf(row.id) ?? '';
    const modifiedAt = numberOf(row.time_updated) ?? 0;
    return { agent: 'opencode', path, key: id, id, cwd: stringOf(row.directory), modifiedAt };
  });
}

/** The session in the shape that `opencode export` gives. */
function exportOf(query: Query, session: JsonObject): JsonObject {
  const id = stringOf(session.id) ?? '';
  const dataOf = (text: unknown): JsonObject | undefined => parseObject(stringOf(text) ?? '');
  const messages = new Map(
    query('SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id', id).map((row) => [
      row.id,
      { info: { ...dataOf(row.data), id: row.id }, parts: new Array<unknown>() },
    ]),
  );
  for (const part of query('SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id', id)) {
    messages.get(part.message_id)?.parts.push(dataOf(part.data));
  }
  const info = { ...session, parentID: session.parent_id, revert: dataOf(session.revert) };
  return { info, messages: [...messages.values()] };
}

/** Without a key, the session that changed last. */
function sessionRow(query: Query, { path, key }: Location): JsonObject {
  const columns = 'SELECT id, parent_id, directory, title, version, revert, time_updated FROM session';
  const [row] = key
    ? query(`${columns} WHERE id = ?`, key)
    : query(`${columns} WHERE parent_id IS NULL ORDER BY time_updated DESC LIMIT 1`);
  if (!row) throw new DistillError('not-found', `${path} holds no session${key ? ` ${key}` : ''}.`);
  return row;
}

function withDatabase<Value>(path: string, work: (query: Query) => Value): Value {
  const library = sqlite();
  if (!library) {
    const remedy = 'use Node 22.13 or later, connect opencode, or open a file from "opencode export"';
    throw new DistillError('failed', `This Node has no SQLite to read ${path} with: ${remedy}.`);
  }
  let connection: InstanceType<Sqlite['DatabaseSync']> | undefined;
  try {
    const open = (connection = new library.DatabaseSync(path, { readOnly: true }));
    open.exec('PRAGMA busy_timeout = 2000');
    return work((sql, ...values) => open.prepare(sql).all(...values));
  } catch (error) {
    if (error instanceof DistillError) throw error;
    throw new DistillError('bad-input', `Cannot read ${path} as opencode's database: ${messageOf(error)}.`);
  } finally {
    connection?.close();
  }
}

function sqlite(): Sqlite | undefined {
  return process.getBuiltinModule?.('node:sqlite') as Sqlite | undefined;
}
