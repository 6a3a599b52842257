import type { Item, Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { changeLines, shortPath } from './change-lines';
import { commandLines, commandText } from './command-lines';
import type { Entry, Line } from './line';
import { code, inline } from './markdown';
import { readsInHand } from './move-lines';

/** What the tools recorded: the only lines that are facts rather than someone's words. */
export function workLines(ledger: Ledger, bytes: number, named: boolean): Line[] {
  const isRecent = ({ source }: Item): boolean => source.line > (ledger.requests.at(-1)?.source.line ?? 0);
  const inHand = new Set(named ? [] : readsInHand(ledger));
  const lines: Entry[] = [
    ...changeLines(ledger, bytes),
    ...commandLines(ledger),
    ...ledger.todos
      .filter(({ status }) => status === 'done')
      .map(({ text, source }) => ({
        label: 'Todos ticked off',
        text: inline(text),
        run: 'done',
        joint: '; ',
        source,
        weight: 0.8,
        whole: true,
      })),
    ...ledger.processes.slice(-5).map((it) => ({
      label: 'Still running when last seen',
      text: `${commandText(it, ledger)}${it.outputFile ? `, output in ${code(it.outputFile)}` : ''}`,
      source: it.source,
      weight: isRecent(it) ? 6 : 2,
      whole: true,
    })),
    ...ledger.subagents
      .filter(({ running }) => running)
      .slice(-6)
      .map((it) => ({
        label: 'Subagents still running when last seen',
        text: inline(it.text),
        run: 'running',
        joint: '; ',
        source: it.source,
        weight: isRecent(it) ? 5 : 2,
        whole: true,
      })),
    ...ledger.schedulers.map(({ text, prompt, source }) => ({
      label: 'Scheduled',
      text: `${code(text)}: ${inline(clip(prompt, 240))}`,
      source,
      weight: 8,
      whole: true,
    })),
    ...ledger.subagents
      .filter(({ findings }) => findings)
      .slice(-6)
      .map(({ text, findings, source }) => ({
        label: 'Subagent',
        text: inline(`${text}. Its unverified report: ${findings}`),
        source,
        weight: 1,
      })),
    ...ledger.skills.map(({ name }, index, all) => ({
      label: 'Skills in use',
      text: code(name),
      run: 'skills',
      joint: ', ',
      weight: index < all.length - 2 ? 0.5 : 2,
      whole: true,
    })),
    ...ledger.reads
      .filter((it) => !inHand.has(it))
      .slice(-12)
      .map(({ text, source }) => ({
        label: 'Read',
        text: code(shortPath(text, ledger)),
        run: 'reads',
        joint: ', ',
        source,
        weight: 0.4,
      })),
  ];
  // In place, because `needs` refers to a line by identity.
  return lines.map((line) => Object.assign(line, { section: 'state' as const, group: 'tools' as const }));
}
