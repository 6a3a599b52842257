import { ownWordsOf } from '../ledger/language/offers';
import { countsFailures } from '../ledger/language/outputs';
import { coreOf, repeatable, upToLastCheck } from '../ledger/language/shell';
import type { Failure, Item, Ledger } from '../ledger/ledger';
import { commandOf, failureText, lastChecks, laterEditsNote } from './command-lines';
import { isCurrentFailure } from './in-hand';
import { lineOf, type Entry } from './line';
import { code } from './markdown';
import { looseEdits } from './move-lines';

/** A script named `check` usually tests too, while a tool's own `check` does not. */
const TESTS = /test|spec|jest|mocha|(?<!\b(?:ruff|biome|cargo) |-)\bcheck(?!-)/;

/** The failures that are still open, and how to tell that the work is done. */
export function failureLines(ledger: Ledger, named: boolean): Entry[] {
  const open = ledger.failures
    .filter((it) => it.status === 'open' && (it.check || isCurrentFailure(it, ledger)))
    .slice(-4);
  const failing = open.findLast((it) => it.check && isCurrentFailure(it, ledger));
  return [...open.map((it) => failureLine(it, ledger)), ...wayToCheck(failing, ledger, named)];
}

export function runsTests({ source }: Item): boolean {
  return TESTS.test(coreOf(source.quote).core);
}

function failureLine(failure: Failure, ledger: Ledger): Entry {
  const { source } = failure;
  const core = (it: Item): string => coreOf(it.source.quote).core;
  const untold = ledger.commands.filter(
    ({ exitCode, error, cwd }) => exitCode === null && !error && cwd === failure.cwd,
  );
  const isRunning = [...ledger.processes, ...untold].some(
    (it) => lineOf(it) > source.line && core(it) === core(failure),
  );
  const general = isCurrentFailure(failure, ledger);
  return {
    role: 'failure',
    label: isRunning ? 'Failed, and was started again with no result seen' : 'Failed when last run',
    text: failureText(failure, ledger) + laterEditsNote(failure, ledger),
    source,
    weight: general ? 14 : 1.5,
    general,
  };
}

/** A check that fails now says when the work is done. One that passed proves nothing new, and is only the way to test. */
function wayToCheck(failing: Failure | undefined, ledger: Ledger, named: boolean): Entry[] {
  const stepsOf = ({ source }: Item): string | undefined => upToLastCheck(repeatable(source.quote));
  const check = failing ?? lastChecks(ledger).findLast((it) => runsTests(it) && stepsOf(it));
  const asksOnly =
    !named && ledger.requests.every(({ status, text }) => status !== 'open' || ownWordsOf(text).includes('?'));
  const steps = check && stepsOf(check);
  if (!check || !steps || asksOnly || steps.length > 140) return [];
  // In `npm test && git push` it may be the push that failed.
  const mayBeGit = /&& (?:git|gh) /.test(repeatable(check.source.quote).slice(steps.length));
  if (failing && mayBeGit && !countsFailures(failing.totals)) return [];
  const command = code(commandOf(steps, ledger).replace(/ 2>&1$/, ''));
  const line = { text: command, source: check.source, weight: 4, general: true };
  if (failing) return [{ ...line, group: 'next', label: 'Done when', text: `${command} passes.` }];
  const isDue = !named && looseEdits(ledger)?.unchecked.length;
  return [isDue ? { ...line, group: 'next', label: 'Test the last edits with' } : { ...line, label: 'Test with' }];
}
