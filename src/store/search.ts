import { blockLines } from '../checkpoint/block/lines';
import { plainText, SAVE_MARK } from '../checkpoint/block/format';
import { outline } from '../checkpoint/block/outline';
import { clip } from '../ledger/text';
import type { Ledger } from '../ledger/ledger';
import { wordsOf } from '../ledger/words';
import { redact } from '../secrets/redact';
import { blocksOf, listEntries } from './blocks';
import type { Project } from './project';
import type { EntryFile } from './shelves';
import { listSnapshots, snapshotName } from './snapshots';

export interface Hit {
  /** A block's or snapshot's name, or the entry's for a line of its prose. */
  name: string;
  kind: 'block' | 'prose' | 'snapshot';
  /** Absent for a snapshot. */
  file?: string;
  line?: number;
  /** Redacted. */
  text: string;
}

/** Reads the store once, and gives a function that finds lines in it, the best first. History is left out. */
export async function searcherOf(project: Project): Promise<(query: string, limit?: number) => Hit[]> {
  const snapshots = (await listSnapshots(project)).flatMap((snapshot) =>
    linesAndFacts(snapshot.ledger).map(({ text }): Hit => ({ name: snapshotName(snapshot), kind: 'snapshot', text })),
  );
  const lines = [...(await listEntries(project)).flatMap(linesOf), ...snapshots];
  const lowered = lines.map(({ name, text }) => `${text} ${name}`.toLowerCase());

  return (query, limit = 20) => {
    const phrase = query.trim().toLowerCase();
    // A stem such as "retr" finds "retry", "retries" and "withRetry" alike, and needs no index.
    const stems = [...wordsOf(query)];
    const terms = stems.length > 0 ? stems : phrase.split(/\s+/).filter(Boolean);
    const matches = lowered.flatMap((text, at) => {
      const count = terms.filter((term) => text.includes(term)).length;
      return count > 0 ? [{ at, count, isExact: text.includes(phrase) }] : [];
    });
    const most = matches.reduce((best, { count }) => Math.max(best, count), Math.ceil(terms.length / 2));
    const best = matches.filter(({ count }) => count === most).sort((one, other) => +other.isExact - +one.isExact);
    const hits: Hit[] = [];
    for (const { at } of best) {
      const line = lines[at];
      if (!line || hits.length >= limit) break;
      const text = excerpt(plainText(line.text), terms);
      const isRepeat = hits.some((hit) => hit.text === text && (hit.name === line.name || line.kind === 'snapshot'));
      if (!isRepeat) hits.push({ ...line, text });
    }
    return hits;
  };
}

/** Each part is redacted whole before it is searched, so that a guess at a secret finds nothing either. */
function linesOf(entry: EntryFile): Hit[] {
  const parts: { hit: Omit<Hit, 'text'>; line: number; text: string; savedAt: number }[] = [];
  const prose = { name: entry.slug, kind: 'prose', file: entry.path } as const;
  let [offset, line] = [0, 1];
  for (const block of blocksOf(entry)) {
    parts.push({ hit: prose, line, text: entry.text.slice(offset, block.start), savedAt: 0 });
    parts.push({
      hit: { ...prose, name: block.name, kind: 'block' },
      line: block.line,
      text: block.text,
      savedAt: block.savedAt,
    });
    [offset, line] = [block.end, block.line + block.text.split('\n').length - 1];
  }
  parts.push({ hit: prose, line, text: entry.text.slice(offset), savedAt: 0 });
  return parts
    .sort((one, other) => other.savedAt - one.savedAt)
    .flatMap((part) =>
      outline(redact(part.text)).rows.flatMap(({ text, level }, index) => {
        const isFrame = text.trim() === '' || SAVE_MARK.test(text) || (part.hit.kind === 'block' && level > 2);
        return isFrame ? [] : [{ ...part.hit, line: part.line + index, text }];
      }),
    );
}

function excerpt(text: string, terms: string[]): string {
  const lowered = text.toLowerCase();
  const first = Math.min(...terms.map((term) => lowered.indexOf(term)).filter((at) => at >= 0));
  const start = first > 160 && first < Infinity ? text.lastIndexOf(' ', first - 60) + 1 : 0;
  return clip(start > 0 ? `…${text.slice(start)}` : text, 240);
}

/** A block selects among the facts, and a search should find the others too. */
function linesAndFacts(ledger: Ledger): { text: string }[] {
  const lines = blockLines(ledger, {});
  const shown = new Set(lines.map(({ id }) => id));
  return [...lines, ...ledger.facts.filter(({ id }) => !shown.has(id))];
}
