import { lastOfferIn } from '../ledger/language/offers';
import type { Item, Ledger } from '../ledger/ledger';
import { pathWithin } from '../ledger/paths';
import { clip } from '../ledger/text';
import { shortPath } from './change-lines';
import { commandText } from './command-lines';
import { failureLines } from './failure-lines';
import { lineOf, type Entry, type Line } from './line';
import { code, inline } from './markdown';
import { ageIn } from './ranking';
import { whereabouts } from './whereabouts';

const MAY_CHECK = /\b(?:tests?|specs?|lint|build|check|verify|p?npm|yarn|bun|make|just|mise)\b/i;
const MAY_COMMIT = /\bgit\b.{0,200}\bcommit\b/;

/** How far the work has come, what stands in its way, and how to tell that it is done. */
export function statusLines(ledger: Ledger, named: boolean): Line[] {
  const steps: Entry[] = [
    ...whereabouts(ledger).map(({ text, source }) => ({ text, source, weight: 5, whole: true, general: true })),
    ...(named ? [] : [...standingOffer(ledger), ...lastMoves(ledger)]),
    ...openTodos(ledger, named),
    ...ledger.questions.map(({ text, options, source }) => {
      const listed = options.length > 0 ? ` Options: ${options.map((it) => inline(clip(it, 140))).join('; ')}` : '';
      return { label: 'Waiting for the user', text: inline(text) + listed, source, weight: 10, general: !named };
    }),
    ...failureLines(ledger, named),
  ];
  // A line here tells by its label, so it is no repeat of another with the same words. `needs` goes by identity.
  return steps.map((step) =>
    Object.assign(step, { whole: step.whole ?? true, section: 'subtask', group: 'standing' } as const),
  );
}

/** True while the agent works on after its answer, as it does when a background job wakes it. */
export function goesOn({ requests, lastSaid, session, processes, subagents }: Ledger): boolean {
  const answered = requests.at(-1)?.outcome?.source.line ?? Infinity;
  const running = [...processes, ...subagents.filter((it) => it.running)];
  return lineOf(lastSaid) > answered && (session.activity === 'busy' || running.some((it) => lineOf(it) > answered));
}

/** The agent's newest message, where it belongs to work in hand and is short enough to be quoted whole. */
export function lastWords(ledger: Ledger): Item | undefined {
  const { lastSaid, requests, files } = ledger;
  const last = requests.at(-1);
  const isCurrent = (last?.status === 'open' || goesOn(ledger)) && lineOf(lastSaid) > lineOf(last);
  if (!isCurrent || !lastSaid || lastSaid.source.quote.length > 440) return undefined;
  // A step that was announced is long taken once several files have changed.
  const isTaken = lastSaid.text.endsWith(':') && files.filter((it) => lineOf(it) > lineOf(lastSaid)).length > 2;
  return isTaken ? undefined : lastSaid;
}

/** Agents often stop ticking a list, so one that several requests have passed is not given as work to do. */
function openTodos(ledger: Ledger, named: boolean): Entry[] {
  const age = ageIn(ledger);
  const answered = goesOn(ledger) ? 0 : lineOf(ledger.requests.at(-1)?.outcome);
  return ledger.todos
    .filter(({ status }) => status !== 'done')
    .map(({ text, source, status }) => {
      const isOld = source.session === ledger.session.id && age(source) > 2;
      const isBehind = source.session === ledger.session.id && source.line < lineOf(ledger.commits.at(-1));
      const isPassed = source.session === ledger.session.id && source.line < answered;
      const own = isPassed ? 'Unticked when the agent answered' : status === 'in-progress' ? 'In progress' : 'To do';
      const label = isOld
        ? 'Unticked on an old todo list'
        : isBehind && !isPassed
          ? 'Unticked since before the last commit'
          : own;
      const weight = isOld ? 2 : 6;
      return {
        label,
        text: inline(text),
        source,
        run: 'todos',
        joint: '; ',
        whole: true,
        weight,
        general: !named && !isOld,
      };
    });
}

/** A recent offer that the user's later messages have passed over, so that it still needs their consent. */
function standingOffer({ conversation, requests, files, session, questions }: Ledger): Entry[] {
  const offer = questions.length > 0 ? undefined : lastOfferIn(conversation, session.turns - 3);
  if (!offer || lineOf(files.at(-1)) > offer.line || lineOf(requests.at(-1)) < offer.line) return [];
  const source = { agent: session.agent, session: session.id, line: offer.line, quote: offer.text };
  return [{ label: 'Offered, with no yes or no seen', text: inline(offer.text), source, weight: 9, general: true }];
}

/** The agent's last words, edits and commands, in the order in which they came. */
function lastMoves(ledger: Ledger): Entry[] {
  const said = lastWords(ledger);
  const since = Math.max(lineOf(ledger.lastSaid), lineOf(ledger.files.at(-1)));
  const failed = new Set(ledger.failures.map(lineOf));
  const commands = (ledger.steps ?? []).filter((it) => lineOf(it) > since && !it.check && !failed.has(lineOf(it)));
  const moves: Entry[] = [
    ...(said
      ? [{ label: 'The agent said', text: inline(said.text), source: said.source, weight: 12, general: true }]
      : []),
    ...lastReads(ledger),
    ...lastEdits(ledger),
    ...commands.slice(-2).map((command, index, all) => ({
      label: 'Last ran',
      text: commandText(command, ledger),
      run: 'steps',
      joint: ', ',
      source: command.source,
      weight: index === all.length - 1 ? 0.6 : 0.3,
    })),
  ];
  return moves.sort((a, b) => (a.source?.line ?? 0) - (b.source?.line ?? 0));
}

/** The files that were read for the open request, which a successor is likely to need too. */
export function readsInHand({ reads, requests }: Ledger): Item[] {
  const since = requests.find(({ status }) => status === 'open')?.source.line ?? Infinity;
  return reads.filter((it) => lineOf(it) > since && !it.text.endsWith('SKILL.md')).slice(-6);
}

function lastReads(ledger: Ledger): Entry[] {
  const reads = readsInHand(ledger);
  return reads.map(({ text }) => ({
    label: 'Read for it',
    text: code(shortPath(text, ledger)),
    run: 'reads',
    joint: ', ',
    source: reads.at(-1)?.source,
    weight: 1.2,
    whole: true,
  }));
}

/** The newest edits, where no commit of the session has followed them. */
function lastEdits(ledger: Ledger): Entry[] {
  const { files, commands, commits, session, requests, lastEdit } = ledger;
  const own = ({ source }: Item): boolean => source.session === session.id && !source.origin;
  // Saying that nothing was tested or committed is a claim, so whatever may have done either counts.
  const lastThat = (did: RegExp): number => lineOf(commands.findLast((it) => own(it) && did.test(it.source.quote)));
  const checked = Math.max(lineOf(commands.findLast((it) => it.check && own(it))), lastThat(MAY_CHECK));
  const committed = lineOf(commits.findLast(({ source }) => source.session === session.id));
  const since = Math.max(committed, lastThat(MAY_COMMIT), lineOf(requests.at(-2)));
  const recent = files.filter(
    (it) => own(it) && it.action !== 'deleted' && pathWithin(it.text, session.cwd) && lineOf(it) > since,
  );
  const last = recent.at(-1);
  // A commit that Save Session made has no line, only its time.
  if (!last || commits.some(({ source }) => source.origin && (source.time ?? 0) >= (last.source.time ?? Infinity)))
    return [];
  const unchecked = recent.filter((it) => lineOf(it) > checked);
  const others = unchecked.slice(-3, -1).map(({ text }) => code(text.replace(/^.*[\\/]/, '')));
  const unseen = unchecked.length > 0 ? 'No test, build, lint or commit' : 'No commit';
  const text = `${[...others, code(shortPath(last.text, ledger))].join(', ')}. ${unseen} has been seen since.`;
  const edited = {
    label: 'Last edited',
    text,
    run: 'edit',
    source: last.source,
    weight: 8,
    whole: true,
    general: true,
  };
  if (unchecked.length === 0 || lastEdit?.source.line !== last.source.line) return [edited];
  return [
    edited,
    {
      ...edited,
      text: `The last edit added ${code(clip(lastEdit.text, 120))}`,
      weight: 1.5,
      general: false,
      needs: [edited],
    },
  ];
}
