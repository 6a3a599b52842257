import { clip, oneLine } from '../text';
import { withoutHereDocuments } from './here-documents';
import { pattern } from './patterns';

/** A `check` tests, builds or lints. A `probe` only looks, so its exit code is an answer and not a failure. */
export type Purpose = 'check' | 'probe' | 'other';

const PROBE = pattern`^(?:ls|cat|head|tail|grep|rg|find(?!.* -delete\b)|fd|which|type|command|test|\[|diff|cmp|wc|pwd|echo|printf|sed(?! (?:-\w+ )?-i)|awk|nl|jq|stat|file|
  tree|ps|pgrep|lsof|sleep|true|du|sort|cd|export|set|source|get-\w+|select-\w+|test-path|
  git (?:-C \S+ )?(?:status|diff|log|show|grep|branch(?! -[dm]| --delete| --move)|rev-parse|ls-\w+|blame|
  remote(?! (?:add|remove|rm|rename|set-url) )|config|cat-file|check-ignore|merge-base)|
  gh \w+ (?:view|list|diff|checks|status))(?:\s|$)`;
const LAUNCHER = String.raw`(?:npx|bunx|uvx|(?:uv|poetry|pnpm|bundle|mise) (?:run|exec)(?: --)?|python3? -m) `;
const CHECK = pattern`^(?:${LAUNCHER})?(?:\S{0,80}/)?
  (?:pytest|unittest|jest|vitest|mocha|tsc|tsgo|eslint|oxlint|biome (?:check|lint|ci)|
  ruff|mypy|pyright|rspec|phpunit|tox|ctest|golangci-lint|playwright test|node --test|
  invoke-pester|(?:go|cargo|dotnet|swift|mix|deno|mvnw?|gradlew?|npm|pnpm|yarn|bun|mise|make|just|task|turbo)
  (?: run)? (?:test|build|compile|check|lint|vet|clippy|typecheck|verify|ci\b(?<!npm ci)))|^make$`;
const FEEDS = /^(?:cat|echo|printf|yes|find)(?: |$)/;
const FILTERS = pattern`^(?:uniq|cut|tr|tac|rev|less|more|column|fold|paste|base64|xxd|od|strings|\w+sum|md5|yq|[ef]grep|while|
  python3? -[cm]|node -[ep]|perl -\w+|\w+-(?:object|table|list|string|json))(?: |$)`;
const XARGS = /^xargs(?: -I ?\S+| -\S+| \d+)* /;
const ASKS_FOR_HELP = /^[^"']* --(?:help|version)$/;
const PREFIX = /^(?:[({]\s*|(?:env|time|sudo|do|then)\s+|timeout\s+\S+\s+|\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)+/;
/** The bracket that closes a group of steps, which the step itself did not open. */
const GROUP_END = /^([^({]*[^\s(){}]|)[\s)}]+$/;

/** The part of a command line that does the work, without `cd`, variables, redirections and filters. */
export function coreOf(command: string): { core: string; purpose: Purpose } {
  const steps = withoutHereDocuments(command)
    .slice(0, 600)
    .replace(/<<[^]*/, '')
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[;|&\n]/g, ' '))
    .split(/&&|\|\||[;\n]/)
    .map(workingStageOf)
    .filter((step) => step && !step.startsWith('#'));
  const acts = steps.filter((step) => !ASKS_FOR_HELP.test(step));
  const checks = acts.filter((step) => CHECK.test(step));
  if (checks.length > 0) return { core: clip(checks.join(' && '), 200), purpose: 'check' };
  const work = acts.findLast((step) => !PROBE.test(step));
  return { core: clip(work ?? steps[0] ?? '', 200), purpose: work ? 'other' : 'probe' };
}

/** Of a pipe, the first stage, unless that only hands its input to a program that does more than filter it. */
function workingStageOf(step: string): string {
  const [first = '', ...rest] = step.split('|').map((stage) =>
    stage
      .replace(/\s\d?>.*/, '')
      .trim()
      .replace(PREFIX, '')
      .replace(GROUP_END, '$1'),
  );
  const acts = (stage: string): boolean => !!stage && !FILTERS.test(stage) && !PROBE.test(stage.replace(XARGS, ''));
  return (FEEDS.test(first) && rest.find(acts)) || first;
}

/** A step that is fed a here-document, unless that is part of one of its words, as a commit's message is. */
const FED_STEP = /(?<=^|&&|[;\n])[^;&\n(]{0,300}<<[^;&\n]{0,300}(?:&&|[;\n])\s*/g;

/** The command without the steps that wrote files for it. Run again, those would undo the edits made since. */
export function repeatable(command: string): string {
  const rest = withoutHereDocuments(command, '<<').replace(FED_STEP, (step) => (step.startsWith(' ') ? ' ' : ''));
  return !rest.includes('<<') && coreOf(rest).core === coreOf(command).core ? rest : command;
}

const LAUNCHED = new RegExp(`^(?!(?:pnpm|mise) run )${LAUNCHER}`);

/** A check's step as the tool and its arguments, whatever launched it. `tsgo` is the native build of `tsc`. */
export function toolCallOf(step: string): string {
  return step
    .replace(LAUNCHED, '')
    .replace(/^git -C \S+/, 'git')
    .replace(/^(?:\.\/)?(?:node_modules\/\.bin|\.venv\/bin)\//, '')
    .replace(/^tsgo\b/, 'tsc');
}

const RUNS_SCRIPTS = /\b(?:npm|pnpm|yarn|bun|mise run|task|turbo) /;
const ECHOED = /^(?:>|\$|\[[\w:-]{1,60}\] \$|task: \[[\w:-]{1,60}\]) (?!\S{1,200}@\d)(.{2,400})\r?\n/gm;
const ECHOES_LENGTH = 8000;
const MOST_ECHOED = 12;

/** The whole lines in which a script runner says what it runs. One whose failure its script may ignore proves nothing. */
export function scriptsEchoedIn(core: string, output: string): string[] {
  if (!RUNS_SCRIPTS.test(core)) return [];
  const lines = new Set([...output.slice(0, ECHOES_LENGTH).matchAll(ECHOED)].map(([, line = '']) => line));
  return [...lines].filter((line) => !/[|;]/.test(line)).slice(0, MOST_ECHOED);
}

const ERROR_LINE =
  /\b(?:error|fail(?:ed|ure)?|fatal|panic|exception|denied|not found|cannot|undefined|expected)\b|Error\b|✖|✗/i;
/** A compiler's or linter's own line, which says more than the summary after it. */
const LOCATED = /^[\w./\\-]{1,200}\.\w{1,5}(?::\d+(?::\d+)?|\(\d+,\d+\)): (?!warning|note)\S/;
const NO_NEWS =
  /^(?:exit code|process exited|command failed|npm (?:err!|error) (?:a complete|code|path)|FAIL$|\d+ (?:passing|passed)|at\s|[-=_\s]*$)/i;

/** The lines of a failure's output that say what went wrong. */
export function errorIn(output: string): string {
  const lines = output
    .split('\n')
    .map(oneLine)
    .filter((line) => !NO_NEWS.test(line));
  const located = lines.findIndex((line) => LOCATED.test(line));
  const first = located < 0 ? lines.findIndex((line) => ERROR_LINE.test(line)) : located;
  return clip((first < 0 ? lines.slice(-2) : lines.slice(first, first + 2)).join(' | '), 240);
}

/** A test runner's closing counts, such as "12 passed, 1 failed". */
export function totalsIn(output: string): string | undefined {
  const counts = new Map<string, string>();
  for (const [whole, , word = ''] of output.matchAll(/\b(\d{1,7}) (?:tests? )?(pass|fail)(?:ed|ing)?\b/g))
    counts.set(word, whole);
  return counts.size > 0 ? [...counts.values()].join(', ') : undefined;
}

const FAILED_CHECK = new RegExp(
  [
    String.raw`^ {0,8}\t{0,8}(?:--- FAIL\b|FAIL(?:ED)?(?:\s|$)|not ok \d|test result: FAILED)|\bERROR task failed$`,
    String.raw`^[#ℹ] fail [1-9]|\bFailed: {1,8}[1-9]\d{0,6}, `,
    // Compilers, at the start of a line: a test's own log is indented.
    String.raw`^(?:\S{1,300}(?::| -) )?error TS\d{4,5}: |^error(?:\[E\d{4}\]: |: could not compile )|^[\w./-]{1,300}\.go:\d+:\d+: `,
    String.raw`^npm (?:error|ERR!) (?:Lifecycle script |command (?:failed|sh -c ))|^[^\w\n]{0,2}ELIFECYCLE\b`,
  ].join('|'),
  'm',
);

/** True for a check that printed a failure, where its exit code is unknown or is that of a later step. */
export function failedUnseen(command: string, exitCode: number | null, output: string): boolean {
  return (exitCode === null || /[|;\n]/.test(command)) && FAILED_CHECK.test(output);
}

/** True where a filter found no line or only counted lines, so that nothing is known of the command before it. */
export function hidesResult(command: string, exitCode: number | null, output: string): boolean {
  if (output.length > 40 || !command.includes('|')) return false;
  const filter = /\| ?(\w+) [^|;&]*$/.exec(command.replace(/"[^"]*"|'[^']*'/g, "''"))?.[1] ?? '';
  const printed = output.replace('(no output)', '').trim();
  return /^(?:e?grep|rg|wc)$/.test(filter) && (exitCode === 1 ? printed === '' : /^[1-9]\d*$/.test(printed));
}

/** The branch that git says it has switched to. */
export function branchIn(command: string, output: string): string | undefined {
  return /\b(?:checkout|switch) /.test(command)
    ? /^Switched to [\w ]{0,12}branch '(\S{1,200})'/m.exec(output)?.[1]
    : undefined;
}

export function logsIn(core: string): boolean {
  return /^(?:[\w-]+ (?:auth |sso |registry )?log-?in|gcloud auth application-default login|ssh-add|kinit|op signin)\b/.test(
    core,
  );
}

const DEFINITION =
  /^(?:\+|export |pub |async |default |public )*(?:function|func(?: \([^)]{0,80}\))?|def|fn|class|interface|type|struct|enum) (\w{3,60})/gm;

/** The names that new code defines at its top level. */
export function symbolsIn(code: string): string[] {
  return [...code.matchAll(DEFINITION)].slice(0, 6).map(([, name = '']) => name);
}
