import { maskOfPass } from '../ledger/language/exit-codes';
import { isExperiment, subjectIn } from '../ledger/language/git';
import { withHereDocumentsCut } from '../ledger/language/here-documents';
import { coreOf, repeatable } from '../ledger/language/shell';
import type { Item, Ledger, Run } from '../ledger/ledger';
import { clip, codeLine } from '../ledger/text';
import { distinct } from '../ledger/view/item';
import { isCurrentFailure, isLeftBehind } from './in-hand';
import { byAge, lineOf, type Entry } from './line';
import { code } from './markdown';
import { ageIn } from './ranking';

const SKIPS_HOOKS = /^(?=[^]*\bgit commit )[^]* --no-verify\b/;
const COMMITS = /(?:^|[;&\n] ?)git commit (?![^\n]{0,200}--dry-run)/;
const LACKING = /not (?:found|recognized|installed|permitted)|denied|no module named|already (?:in use|used|exists)/i;
const LASTING =
  /(?<=^|[;&] ?)(?:git (?:push|commit --amend|stash(?! list)|reset|rebase|tag \w)|gh pr merge)[^;&|\n>]*(?<! 2)/m;

/** What was run, and with what result. */
export function commandLines(ledger: Ledger): Entry[] {
  return [
    ...checkLines(ledger),
    ...actionLines(ledger),
    ...stumbles(ledger),
    ...(ledger.refusals ?? []).slice(-3).map((refusal) => ({
      label: refusal.words ? 'Probably rejected by the user' : 'The user rejected this call',
      text: refusal.words
        ? `${code(clip(commandOf(refusal.source.quote, ledger), 60))}, with the words ${code(refusal.words)}`
        : commandText(refusal, ledger),
      source: refusal.source,
      weight: 1 + 6 / (1 + ageIn(ledger)(refusal.source)),
      whole: true,
    })),
  ];
}

/** The checks that hold for the files as they are. Where edits have followed them all, the newest says enough. */
function checkLines(ledger: Ledger): Entry[] {
  const checks = lastChecks(ledger);
  const shown = checks.filter((run) => run === checks.at(-1) || !laterEditsNote(run, ledger));
  return shown.map((run) => {
    const mask = maskOfPass(run.source.quote, run.totals);
    return {
      label: mask ? `Ran, with its exit code hidden by a ${mask}` : 'Passed',
      text: checkText(run, ledger),
      source: run.source,
      weight: run === shown.at(-1) && !mask ? 3 : 0.6,
      whole: true,
    };
  });
}

/** A command on one line, as it is run from the folder that the checkpoint names. */
export function commandOf(quote: string, { session }: Ledger): string {
  const moves = [`cd ${session.cwd}`, `cd "${session.cwd}"`];
  const [first = '', ...rest] = quote.split(/( {0,8}(?:&&|;|\n)\s*)/);
  const below = `cd ${session.cwd}/`;
  const nearer = quote.startsWith(below) ? `cd ./${quote.slice(below.length)}` : quote;
  const own = moves.includes(first) && rest.length > 0 ? rest.slice(1).join('') : nearer;
  // Lines that are commands of their own must not run together.
  return codeLine(/<<|\\\n|["'][^"']*\n/.test(own) ? own : own.trim().replace(/(?<![&|;{(\s])\s*\n\s*/g, '; '));
}

export function commandText({ source: { quote } }: Item, ledger: Ledger): string {
  return code(clip(commandOf(withHereDocumentsCut(repeatable(quote), 60), ledger).replace(/ 2>&1$/, ''), 160));
}

export function failureText(failure: Run, ledger: Ledger): string {
  const { exitCode, error } = failure;
  return `${commandText(failure, ledger)}${exitCode ? ` exited ${exitCode}` : ''}${error ? `: ${code(error)}` : ''}`;
}

/** One-off commands that failed for lack of something here, and would again. */
function stumbles(ledger: Ledger): Entry[] {
  const listed = new Set(ledger.failures.filter((it) => isCurrentFailure(it, ledger)).map(({ text }) => text));
  const lacking = ledger.commands.filter((it) => LACKING.test(it.error ?? '') && !it.check && !listed.has(it.text));
  if (lacking.length === 0) return [];
  const opening = ({ source }: Run): string => coreOf(source.quote).core.split(' ', 3).join(' ');
  const workedAt = new Map(ledger.commands.flatMap((it, index) => (it.exitCode === 0 ? [[opening(it), index]] : [])));
  const failed = lacking.filter((it) => (workedAt.get(opening(it)) ?? -1) < ledger.commands.indexOf(it));
  return [...new Map(failed.map((it) => [it.error, it])).values()]
    .slice(-4)
    .map((it) => ({ label: 'Did not work then', text: failureText(it, ledger), source: it.source, weight: 1 }));
}

/** Commands whose effect lasts beyond the working tree, and where there is room the other short ones of late. */
function actionLines(ledger: Ledger): Entry[] {
  const { commands, commits } = ledger;
  const succeeded = commands.filter(({ exitCode, error }) => exitCode === 0 && error === undefined);
  const committedAt = new Set(commits.map(lineOf));
  const lasting = new Map<string, Entry>();
  for (const { source } of succeeded.filter((it) => !isExperiment(it.source.quote))) {
    const step = LASTING.exec(source.quote)?.[0].trim();
    const isQuiet = COMMITS.test(source.quote) && !step?.startsWith('git commit') && !committedAt.has(source.line);
    const subject = isQuiet ? subjectIn(source.quote) : undefined;
    const texts = [
      subject && `a commit that printed no hash (${code(clip(subject, 72))})`,
      step && code(clip(step, 90)),
      SKIPS_HOOKS.test(source.quote) && 'a commit that skipped its hooks (`--no-verify`)',
    ];
    for (const text of texts) if (text) lasting.set(text, { text, source, weight: 3 });
  }
  const others = distinct(
    succeeded.filter(({ check, text }) => !check && text.length < 120 && !/\bg(?:it|h) |^(?:mkdir|rm) /.test(text)),
  );
  const minor = others
    .filter((it) => !isLeftBehind(it, ledger))
    .slice(-8)
    .map(({ text, source }) => ({ text: code(text), source, weight: 0.5 }));
  return [...[...lasting.values()].slice(-8), ...minor]
    .sort(byAge)
    .map((it) => ({ ...it, label: 'Ran', run: 'ran', joint: ', ' }));
}

export function lastChecks({ commands, failures }: Ledger): Run[] {
  const failing = new Set(failures.filter(({ status }) => status === 'open').map(({ text }) => text));
  const newest = new Map(commands.filter(({ check }) => check).map((run) => [run.text, run]));
  return [...newest.values()]
    .filter(({ exitCode, text, error }) => exitCode === 0 && !failing.has(text) && error === undefined)
    .sort((a, b) => a.source.line - b.source.line)
    .slice(-3);
}

function checkText(check: Run, ledger: Ledger): string {
  return `${commandText(check, ledger)}${check.totals ? `, ${check.totals}` : ''}${laterEditsNote(check, ledger)}`;
}

/** For the end of a run's result. A terminal's command has no line in the transcript to compare. */
export function laterEditsNote({ source }: Item, { files }: Ledger): string {
  return !source.origin && files.some((it) => lineOf(it) > source.line) ? '; files changed after it' : '';
}
