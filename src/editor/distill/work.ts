import type { Location } from '../../agents/agent';
import { hasCode } from '../../errors';
import type { Source } from '../../ledger/ledger';
import { distill } from '../../workflows/distill';
import { chooseSession, openSession } from '../../workflows/open';
import { wordsAt } from '../../workflows/show';
import type { Address } from '../sessions/watched';
import { openAt } from '../sessions/work';
import { turnAt } from './turn';

/** A mark in a checkpoint gives only the line. */
type Cited = Pick<Source, 'line'> & Partial<Source>;

/** Without a location, the source's session is looked for by its id, first among those of `cwd`. */
export type Citation = { location: Location; source: Cited } | { cwd: string; source: Source };

export async function checkpointText(address: Address, options: Parameters<typeof distill>[1]): Promise<string> {
  return (await distill(await openAt(address), options)).text;
}

/** The turn around a line. Once the agent has deleted the transcript, the words that were kept from that line. */
export async function sourceText(citation: Citation): Promise<{ name: string; text: string }> {
  const { source } = citation;
  const location = 'location' in citation ? citation.location : await locationOf(citation.source, citation.cwd);
  if (!location) {
    return {
      name: `L${source.line}`,
      text: `The session's transcript was not found. This was kept from it:\n\n${source.quote}\n`,
    };
  }
  const { ledger } = await openSession(location, { lazy: true, evenIfDeleted: true });
  const { line, origin, quote, session = ledger.session.id } = source;
  if (origin || session !== ledger.session.id) return { name: 'Source', text: quote ?? '' };
  const text = await turnAt(location, line).catch((error: unknown) => {
    if (!hasCode(error, 'not-found')) throw error;
    return `The transcript no longer holds line ${line}. This was kept from it:\n\n${quote ?? wordsAt(ledger, line)}\n`;
  });
  return { name: `L${line}`, text };
}

function locationOf({ session }: Source, cwd: string): Promise<Location | undefined> {
  return chooseSession({ session, cwd, evenIfDeleted: true }).catch((error: unknown) => {
    if (!hasCode(error, 'not-found')) throw error;
    return undefined;
  });
}
