import { join } from 'node:path';
import { outline } from '../checkpoint/block/outline';
import { oneLine } from '../ledger/text';
import { redact } from '../secrets/redact';
import { gapAfter, inLineBreaksOf } from './entry';
import { readEntries, rewrite, type EntryFile, type Shelf } from './shelves';

const BLOCKS_LINE = /^Blocks:.*/im;
/** What is left of a section that we wrote, and that nobody added to. */
const PLAIN_SECTION = /^### .*\r?\n[^|\n]* \| .*\r?\nBlocks:.*(?:\r?\n\s*)?$/;

/**
 * Brings the manifest in line with the entries, and says whether it had to. Only `Blocks:` lines change and whole
 * sections come or go, so what a person or another tool wrote there stays. Call it under the store's lock.
 */
export async function updateManifest(shelf: Shelf): Promise<boolean> {
  const entries = await readEntries(shelf);
  return rewrite(shelf, manifestFile(shelf), (text) => {
    const missing = new Map(entries.map((entry) => [entry.slug.toLowerCase(), entry]));
    const sections = sectionsOf(text || '# Manifest\n').map((section) => {
      const slug = /^\ufeff?### (.*)/.exec(section)?.[1]?.trim().toLowerCase();
      const entry = missing.get(slug ?? '');
      if (!slug || !entry) return PLAIN_SECTION.test(section) ? '' : section;
      missing.delete(slug);
      return entry.refusal ? section : withBlocksLine(section, entry);
    });
    let manifest = sections.join('');
    for (const entry of missing.values()) manifest += inLineBreaksOf(text, gapAfter(manifest) + sectionFor(entry));
    return manifest;
  });
}

export function manifestFile(shelf: Shelf): string {
  return join(shelf.folder, 'MANIFEST.md');
}

function sectionsOf(text: string): string[] {
  const starts = outline(text).rows.flatMap(({ level, start }) =>
    start === 0 || (level > 0 && level <= 3) ? start : [],
  );
  return starts.map((start, index) => text.slice(start, starts[index + 1]));
}

function withBlocksLine(section: string, entry: EntryFile): string {
  if (BLOCKS_LINE.test(section)) return section.replace(BLOCKS_LINE, () => blocksLine(entry));
  if (entry.anchors.length === 0) return section;
  const content = section.trimEnd();
  return content + inLineBreaksOf(section, `\n${blocksLine(entry)}`) + section.slice(content.length);
}

function sectionFor(entry: EntryFile): string {
  const summary = oneLine(redact(`${entry.type ?? 'note'} | ${entry.title ?? entry.slug}`));
  return `### ${oneLine(entry.slug)}\n${summary}\n${blocksLine(entry)}\n`;
}

function blocksLine({ anchors }: EntryFile): string {
  return `Blocks: ${anchors.join(',')}`.trimEnd();
}
