import type { Ledger, Subagent } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { overlap, wordsOf } from '../ledger/words';
import { changeLines, shortPath } from './change-lines';
import { commandLines, commandText, laterEditsNote } from './command-lines';
import { isPassedOver, jobsInHand } from './in-hand';
import { lineOf, type Entry, type Line } from './line';
import { code, inline } from './markdown';
import { readsInHand } from './move-lines';
import { ageIn } from './ranking';

/** What the tools recorded: the only lines that are facts rather than someone's words. */
export function workLines(ledger: Ledger, bytes: number, named: boolean): Line[] {
  const jobs = new Set(jobsInHand(ledger));
  const age = ageIn(ledger);
  // The agent's answer rests on its subagents' reports, so an objection to it is one to them.
  const doubted = new Set(ledger.facts.filter(({ disputed }) => disputed).map(({ source }) => age(source)));
  // A report from before this is of code that has changed since, if any has.
  const newWork = Math.max(lineOf(ledger.requests.at(-1)), lineOf(ledger.plan));
  const inHand = new Set(named ? [] : readsInHand(ledger));
  const lines: Entry[] = [
    ...changeLines(ledger, bytes),
    ...commandLines(ledger),
    ...ledger.todos
      .filter((it) => it.status === 'done' && !isPassedOver(it, ledger))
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
      weight: jobs.has(it) ? 6 : 2,
      general: !named && jobs.has(it),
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
        weight: jobs.has(it) ? 5 : 2,
        general: !named && jobs.has(it),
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
      .filter((it) => it.findings && !doubted.has(age(it.source)))
      .filter((it) => lineOf(it) > newWork || !laterEditsNote(it, ledger))
      .slice(-6)
      .filter((it, index, all) => !all.slice(index + 1).some((later) => reportsTheSame(it, later)))
      .map((it) => ({
        label: 'Subagent',
        text: inline(`${it.text}${laterEditsNote(it, ledger)}. Its unverified report: ${it.findings}`),
        source: it.source,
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
      .filter((it) => !inHand.has(it) && (named || ledger.files.length === 0))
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

/** Subagents that run side by side often meet one obstacle, and each tells of it. */
function reportsTheSame(one: Subagent, other: Subagent): boolean {
  return overlap(wordsOf(one.findings ?? ''), wordsOf(other.findings ?? '')) >= 0.5;
}
