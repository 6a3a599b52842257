import type { Ledger } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import type { Entry } from './line';
import { code, inline } from './markdown';

/** The bytes of a budget that go to what was said, before files and commits have a claim to any. */
const WORDS_FIRST = 3000;

/** The changed files and the commits. The newest are served before any quotation, as far as their share holds them. */
export function changeLines(ledger: Ledger, bytes: number): Entry[] {
  const lines = [...fileLines(ledger), ...commitLines(ledger)];
  const room = (bytes - WORDS_FIRST) * 0.4;
  const labels = new Set<string | undefined>();
  let used = 0;
  for (const line of lines.filter(({ whole }) => whole).sort((a, b) => (b.source?.line ?? 0) - (a.source?.line ?? 0))) {
    used += line.text.length + (labels.has(line.label) ? 2 : (line.label?.length ?? 0) + 12);
    labels.add(line.label);
    if (used <= room) line.tier = 1;
  }
  return lines;
}

export function shortPath(path: string, { session }: Ledger): string {
  return pathWithin(path, session.cwd) ?? path;
}

type FileLine = Entry & { label: string };

/** Files that share a folder share a bullet. */
function fileLines(ledger: Ledger): Entry[] {
  const deleted = ledger.files.filter(({ action }) => action === 'deleted').slice(-50);
  const lines = [...ledger.files, ...ledger.scratch.slice(-4)].flatMap((file, index): FileLine[] => {
    const path = shortPath(file.text, ledger);
    const cut = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
    const change = ledger.files[index];
    const gone = change?.action === 'deleted';
    const withFolder = gone && deleted.some((it) => it !== file && pathWithin(file.text, it.text));
    const note = withFolder ? ' (with its folder)' : change?.action === 'created' ? ' (new)' : '';
    const label = gone ? 'Deleted' : cut > 0 ? `Changed in ${code(path.slice(0, cut))}` : 'Changed';
    const line = {
      label,
      text: `${code(gone && !withFolder ? path : path.slice(cut))}${note}`,
      run: 'files',
      joint: ', ',
      source: file.source,
      weight: change ? 2 : 0.8,
      whole: true,
    };
    const symbols = (gone || path.endsWith('.md') ? undefined : change)?.symbols
      .filter((name) => !/^test/i.test(name))
      .slice(0, 3)
      .map(code)
      .join(', ');
    return symbols
      ? [line, { ...line, text: `(defining ${symbols})`, joint: ' ', needs: [line], weight: 1.2, whole: false }]
      : [line];
  });
  const named = new Map(lines.map((line) => [line.needs ? line : `${line.label} ${line.text}`, line]));
  return [...named.values()].sort((a, b) => (a.label < b.label ? -1 : a.label > b.label ? 1 : 0));
}

/** A hash is enough to find a commit, so the subjects are the first to go. */
function commitLines({ commits }: Ledger): Entry[] {
  return commits.flatMap(({ hash, text, source }, index) => {
    const later = commits.length - 1 - index;
    const line = {
      label: 'Commits',
      text: code(hash.slice(0, 9)),
      run: 'commits',
      joint: ', ',
      source,
      weight: 1,
      whole: true,
    };
    const subject = {
      ...line,
      text: inline(clip(text, 72)),
      joint: ' ',
      needs: [line],
      weight: 1 + 3 / (1 + later),
      whole: false,
    };
    return text ? [line, subject] : [line];
  });
}
