import { clip, oneLine, withoutControls } from '../text';

const ERROR_LINE =
  /\b(?:error|fail(?:ed|ure)?|fatal|panic|exception|denied|not found|cannot|undefined|expected)\b|Error\b|✖|✗/i;
/** A compiler's or linter's own line, which says more than the summary after it. */
const LOCATED = /^[\w./\\-]{1,200}\.\w{1,5}(?::\d+(?::\d+)?|\(\d+,\d+\)): (?!warning|note)\S/;
const NO_NEWS =
  /^(?:exit code|process exited|command failed|npm (?:err!|error) (?:a complete|code|path)|FAIL$|\d+ (?:passing|passed)|at\s|[-=_\s]*$)/i;

/** A test that passed, whose name may well speak of errors. */
const PASSED = /^(?:[✔✓√]|(?:--- )?PASS\b|ok |=== RUN |\(pass\))|(?: PASSED| \.\.\. ok)(?: \[ ?\d{1,3}%\])?$/;

/** The lines of a failure's output that say what went wrong. */
export function errorIn(output: string): string {
  const lines = output
    .split('\n')
    .map(oneLine)
    .filter((line) => !NO_NEWS.test(line) && !PASSED.test(line));
  const located = lines.findIndex((line) => LOCATED.test(line));
  const first = located < 0 ? lines.findIndex((line) => ERROR_LINE.test(line)) : located;
  if (first < 0 && /^FAIL$/m.test(output)) return 'FAIL';
  return clip((first < 0 ? lines.slice(-2) : lines.slice(first, first + 2)).join(' | '), 240);
}

/** A count that a word follows, as in "3 failed attempts", is part of a sentence. */
const COUNT = /\b(\d{1,7}) (?:tests? )?(pass|fail)(?:ed|ing)?\b(?! (?!in \d|out of \d|\d)\w)/g;
const CARGO_COUNTS = /^test result: \w{2,6}\. (\d{1,7}) passed; (\d{1,7}) failed/gm;
const CLOSING_LENGTH = 1200;

/** A test runner's closing counts, such as "12 passed, 1 failed". Cargo prints them for each target, the last often empty. */
export function totalsIn(output: string): string | undefined {
  const closing = withoutControls(output.slice(-CLOSING_LENGTH));
  const targets = closing.includes('test result: ') ? [...output.matchAll(CARGO_COUNTS)] : [];
  const sum = (group: number): number => targets.reduce((total, it) => total + Number(it[group]), 0);
  if (targets.length > 0) return `${sum(1)} passed, ${sum(2)} failed`;
  const counts = new Map<string, string>();
  for (const [whole, , word = ''] of closing.matchAll(COUNT)) counts.set(word, whole);
  return counts.size > 0 ? [...counts.values()].join(', ') : undefined;
}

export function countsFailures(totals = ''): boolean {
  return /\b[1-9]\d* (?:tests? )?fail/.test(totals);
}

const FAILED_CHECK = new RegExp(
  [
    String.raw`^ {0,8}\t{0,8}(?:--- FAIL\b|FAIL(?:ED)?(?:\s|$)|not ok \d|test result: FAILED)|\bERROR task failed$`,
    String.raw`^[#ℹ] fail [1-9]|\bFailed: {1,8}[1-9]\d{0,6}, `,
    // Compilers, at the start of a line: a test's own log is indented.
    String.raw`^(?:\S{1,300}(?::| -) )?error TS\d{4,5}: |^error(?:\[E\d{4}\]: |: could not compile )|^[\w./-]{1,300}\.go:\d+:\d+: `,
    String.raw`^npm (?:error|ERR!) (?:Lifecycle script |command (?:failed|sh -c ))|^[^\w\n]{0,2}ELIFECYCLE\b`,
    String.raw`^[^\w\n]{0,2}ERR_PNPM_|^npm (?:error|ERR!) Missing script|^error:? (?:script "|Command failed with )`,
    String.raw`^(?:\[INFO\] )?(?:BUILD FAIL(?:ED|URE)|Build FAILED|FAILURES!)|^g?make(?:\[\d{1,2}\])?: \*\*\* (?!.{0,300}\(ignored\))`,
    String.raw`^(?:Found|\d{1,7} examples?,) [1-9]\d{0,6} (?:error|failure)s?\b(?! \(\d{1,7} fixed, 0 )|^✖ \d{1,7} problems? \([1-9]`,
    String.raw`^(?:=|\d).{0,200}(?<!\d)[1-9]\d{0,6} errors? in \d|^\S{1,200}python[\d.]{0,5}: No module named `,
  ].join('|'),
  'm',
);

const GIT_FAILED =
  /^(?:fatal|error): |^ ! \[(?:remote )?rejected\]|^CONFLICT \(|^husky - .{0,80}\(code [1-9]|\.{3}Failed$/m;
const MISSING =
  /^\S{1,100}: (?:line \d{1,5}: |\d{1,5}: )?(?:(\S{1,100}): (?:command )?not found|command not found: (\S{1,100}))$/gm;

/** Whether the end of a check's output shows that it failed, or that the shell did not find its program. */
export function showsFailure(output: string, core: string): boolean {
  const end = withoutControls(output.slice(-3000));
  const programs = core.split(' && ').map((step) => step.split(' ', 1)[0]);
  return FAILED_CHECK.test(end) || [...end.matchAll(MISSING)].some((it) => programs.includes(it[1] ?? it[2]));
}

export function showsGitFailure(output: string): boolean {
  return GIT_FAILED.test(output.slice(-3000));
}
