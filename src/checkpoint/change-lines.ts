import type { Commit, Ledger } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import { nameOf, placesOf, type Place } from './file-tree';
import { byAge, lineOf, type Entry } from './line';
import { code, inline } from './markdown';

/** The bytes of a budget that go to what was said, before files and commits have a claim to any. */
const WORDS_FIRST = 3000;

/** With fewer bytes and more changes than these, the list is brief. */
const CROWDED = { bytes: 6000, changes: 6 };
const BRIEF_COMMITS = 3;
/** The weight of what a brief list can do without. Such a line has no claim to the share. */
const SPARE = 0.3;
/** The weight of what other words say already, so that it takes only room that is left over. */
const REPEAT = 0.05;
const REWRITES =
  /\bgit (rebase(?! --abort)|pull (?:--rebase|-r)\b|filter-(?:branch|repo)|commit --amend|reset (?:--\w+ )?HEAD[~^]\d*|reset --(?:soft|hard) (?!HEAD\b)\w[\w/.~^-]{0,40})/;

/** The changed files and the commits. The newest are served before any quotation, as far as their share holds them. */
export function changeLines(ledger: Ledger, bytes: number): Entry[] {
  const brief = bytes < CROWDED.bytes && ledger.files.length + ledger.commits.length > CROWDED.changes;
  const lines = [...fileLines(ledger, brief), ...commitLines(ledger, brief), ...pullRequestLines(ledger, bytes)];
  const claimants = lines.filter(({ whole, weight }) => whole && weight > SPARE);
  const room = (bytes - WORDS_FIRST) * 0.4;
  const labels = new Set<string>();
  let used = 0;
  for (const line of claimants.sort((one, other) => byAge(other, one))) {
    const { text, label = '', lead = '' } = line;
    used += text.length + (labels.has(label) ? 2 : label.length + 12) + (labels.has(label + lead) ? 0 : lead.length);
    labels.add(label).add(label + lead);
    if (used <= room) line.tier = 1;
  }
  return lines;
}

export function shortPath(path: string, { session }: Ledger): string {
  return pathWithin(path, session.cwd) ?? path;
}

type FileLine = Entry & { label: string };

function fileLines(ledger: Ledger, brief: boolean): Entry[] {
  const files = [...ledger.files, ...ledger.scratch.slice(-4)];
  const deleted = ledger.files.filter(({ action }) => action === 'deleted').slice(-50);
  const remaining = files.filter((_, index) => ledger.files[index]?.action !== 'deleted');
  const places = placesOf(remaining.map(({ text }) => shortPath(text, ledger)));
  const lines = files.flatMap((file, index): FileLine[] => {
    const path = shortPath(file.text, ledger);
    const change = ledger.files[index];
    const gone = change?.action === 'deleted';
    const withFolder = gone && deleted.some((it) => it !== file && pathWithin(file.text, it.text));
    const note = withFolder ? ' (with its folder)' : !brief && change?.action === 'created' ? ' (new)' : '';
    const { root, folder, name }: Place = places.get(path) ?? { name: withFolder ? nameOf(path) : path };
    const line = {
      label: gone ? 'Deleted' : root ? `Changed in ${code(root)}` : 'Changed',
      lead: folder && code(folder),
      text: `${code(name)}${note}`,
      run: 'files',
      joint: ', ',
      source: file.source,
      weight: brief && (withFolder || !change) ? SPARE : change ? 2 : 0.8,
      whole: true,
    };
    const symbols = (gone || path.endsWith('.md') ? undefined : change)?.symbols
      .filter((symbol) => !/^test/i.test(symbol))
      .slice(0, 3)
      .map(code)
      .join(', ');
    return symbols
      ? [line, { ...line, text: `(defining ${symbols})`, joint: ' ', needs: [line], weight: 0.6, whole: false }]
      : [line];
  });
  const place = ({ label, lead = '' }: FileLine): string => `${label}\n${lead}`;
  const named = new Map(lines.map((line) => [line.needs ? line : `${place(line)} ${line.text}`, line]));
  return [...named.values()].sort((a, b) => (place(a) < place(b) ? -1 : place(a) > place(b) ? 1 : 0));
}

/** A hash is enough to find a commit, so the subjects are the first to go. */
function commitLines(ledger: Ledger, brief: boolean): Entry[] {
  const { commits } = ledger;
  const labelOf = commitLabels(ledger);
  return commits.flatMap((commit, index) => {
    const { hash, text, source } = commit;
    const later = commits.length - 1 - index;
    const line = {
      label: labelOf(commit),
      text: code(hash.slice(0, 9)),
      run: 'commits',
      joint: ', ',
      source,
      weight: brief && later >= BRIEF_COMMITS ? SPARE : 1,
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

/** Gives the label of a commit. A hash from before a rebase or an amend may no longer be on the branch. */
function commitLabels({ commands, commits }: Ledger): (commit: Commit) => string {
  const rewrites = new Map<Commit, string>();
  for (const run of commands) {
    const step = run.exitCode ? undefined : REWRITES.exec(run.source.quote)?.[1];
    if (!step) continue;
    const earlier = commits.filter((it) => lineOf(it) < lineOf(run));
    for (const commit of step.startsWith('commit') ? earlier.slice(-1) : earlier) rewrites.set(commit, step);
  }
  return (commit) =>
    rewrites.has(commit) ? `Commits, perhaps replaced by ${code(`git ${rewrites.get(commit)}`)}` : 'Commits';
}

/** Where all are of one repository a number is enough, and only the newest has its address if there is room. */
function pullRequestLines({ pullRequests = [], facts }: Ledger, bytes: number): Entry[] {
  const shown = pullRequests.slice(-6);
  const repositories = new Set(shown.map(({ text }) => text.slice(0, text.lastIndexOf('/'))));
  return shown.flatMap(({ text, title, opened, source }, index) => {
    const isNewest = index === shown.length - 1;
    // In little room, the agent's own sentence with the address says more.
    const isSpare = !isNewest && bytes < CROWDED.bytes && facts.some((it) => it.text.includes(text));
    const isWhole = repositories.size > 1 || (isNewest && bytes >= CROWDED.bytes);
    const line = {
      label: opened ? 'Pull requests opened' : 'Pull requests linked to the session',
      text: code(isWhole ? text : `#${text.split('/').at(-1)}`),
      run: 'pull requests',
      joint: ', ',
      source,
      weight: isSpare ? REPEAT : isNewest ? 3 : 1,
      general: isNewest,
      whole: true,
    };
    const named = {
      ...line,
      text: inline(clip(title ?? '', 72)),
      joint: ' ',
      needs: [line],
      weight: 0.6,
      general: false,
      whole: false,
    };
    return title && !isSpare ? [line, named] : [line];
  });
}
