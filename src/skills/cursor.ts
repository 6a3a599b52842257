import type { Ledger, Message } from '../ledger/ledger';
import { writePrivate } from '../store/files';
import { readSealed, sealed } from '../store/sealed';
import { fingerprintOf } from './format';
import { type Library, statePath } from './places';

/** How far a session has been reflected on. A rewind lowers the turns and a rewritten file the lines, so both count. */
export interface Cursor {
  line: number;
  turns: number;
}

export const START: Cursor = { line: 0, turns: 0 };

export async function readCursor(library: Library, ledger: Pick<Ledger, 'session'>): Promise<Cursor> {
  return { ...START, ...(await readSealed<Cursor>(cursorFile(library, ledger))) };
}

export function moveCursor(library: Library, ledger: Ledger): Promise<void> {
  const cursor: Cursor = { line: ledger.session.lines, turns: ledger.session.turns };
  return writePrivate(cursorFile(library, ledger), sealed(cursor));
}

export function messagesAfter({ conversation }: Ledger, cursor: Cursor): Message[] {
  return conversation.filter(({ line, turn }) => line > cursor.line || turn > cursor.turns);
}

/** The ledger keeps only the newest messages, but counts them all. */
export function humanMessagesAfter(ledger: Ledger, cursor: Cursor): number {
  const kept = messagesAfter(ledger, cursor).filter(({ role }) => role === 'human');
  return Math.max(kept.length, ledger.session.turns - cursor.turns);
}

export function cursorFile(library: Library, { session }: Pick<Ledger, 'session'>): string {
  return statePath(library, 'user', 'cursors', `${fingerprintOf(`${session.agent}:${session.id}`)}.json`);
}
