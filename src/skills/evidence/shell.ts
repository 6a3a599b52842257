import { posix } from 'node:path';
import { type Command, parse, type Statement } from 'unbash';
import { ALL_CHORES } from '../chores';
import { commandsWithin, type Construct, isSelfContained } from './constructs';

const LONGEST_LINE = 1000;
const LONGEST_STEP = 160;

/** Programs that look around, or whose use no one needs a skill for. */
const INCIDENTAL = new Set(
  `[ ack ag apply_patch awk basename bat break cat cd continue chmod clear column command comm cp curl cut date df diff dir dirname du echo env exit export
  false fd file find get-childitem get-content gh git grep head jq kill less ln ls lsof mkdir more mv nl od open pgrep pkill
  popd printenv printf ps pushd pwd read readlink realpath rg rm rmdir sed select-string set set-location sleep sort stat tail tee test
  test-path touch tr tree true type uname uniq unset wait wc wget where which whoami write-host write-output xargs xxd`.split(
    /\s+/,
  ),
);
const QUERY = /^(?:-[ceE]|--eval|-|-h|--help|help|-V|--version|version|doc|list|ls|view|info|show|status|env)$/;
/** Work that would pass for one of those. A routine without such a step does the wrong thing. */
const WORK = [
  /^(?:npm|pnpm|yarn|bun|poetry|hatch|lerna|uv) version (?:--bump |--)?(?:major|minor|patch|pre[a-z]*|v?\d)/,
  /^(?:\w+ )?changeset version\b/,
  /^(?:npm|pnpm|yarn|bun) run \w/,
  /^pip3? install -e /,
  /^git (?:push .*--(?:follow-)?tags|submodule update|lfs pull)\b/,
];

const CHORE = new RegExp(`^${ALL_CHORES}`);
const KIND =
  /^(?:rm|rmdir|cp|mv|mkdir|ln|touch|p?kill)(?= )|^\S+(?: (?:run|exec|pr|release))?(?: [a-z][a-z:-]*(?= |$))?/;
const GIT_OPTIONS = /^git (?:-[cC] \S+ |--[\w=-]+ )+/;

/** What runs another program, and is as incidental as that one. */
const WRAPPER = /^(?:(?:sudo|rtk|nice|nohup|time|timeout \S+|xargs(?: (?:-\S+|\d+|\{\}))*) )+/;
const CMDLET_THAT_LOOKS = /^(?:get|select|where|sort|format|measure|out|write|foreach)-[a-z]+$/;
const PROGRAM = /^(?:[\w.~/\\][\w.~/\\:+@ -]*|\[)$/;
/** Read as POSIX shell, the prose in PowerShell's here-strings would pass for commands. */
const HERE_STRING = /@['"]\r?\n/;
const COMMIT_HASH = /(?<![\w-])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}(?![\w-])/;
const SCRATCH_OUTPUT = /^\/dev\/|\/tmp\b|\$|\.(?:log|out)$|^nul$/i;

export interface Call {
  /** The program and its subcommand. */
  kind: string;
  /** With the folder, variables and files that it ran with. Absent where those cannot be told or repeated. */
  step?: string;
  /** It does the project's work, such as building and testing, rather than a chore beside it. */
  isWork: boolean;
}

/**
 * The commands in a shell line that change something, without the filters after them. `ranIn` is where a line that
 * enters no folder ran. A line that cannot be read whole, or whose exit code says nothing, gives only their kinds.
 */
export function callsOf(line: string, ranIn = ''): Call[] {
  const whole = line.length > LONGEST_LINE || HERE_STRING.test(line) ? undefined : parse(line);
  const isExact = whole && !whole.errors?.length && !whole.commands.some(({ background }) => background);
  const script = isExact ? whole : parse(line.slice(0, LONGEST_LINE).replace(/(?:["'`$]|<<)[^]*/, ''));
  const parts = script.commands.flatMap(({ command }) => partsOf(command));
  if (parts.some((part) => part.type === 'Command' && part.name && !PROGRAM.test(part.name.value))) return [];
  let folder: string | undefined = parts.some(moves) ? '' : ranIn;
  const exported: string[] = [];
  return parts.flatMap((part) => {
    const isSimple = part.type === 'Command';
    const ranFrom = folder;
    if (moves(part)) folder = entered(folder, isSimple ? part.args[0]?.text : undefined);
    if (isSimple && programOf(part) === 'export')
      exported.push(...part.args.flatMap(({ text }) => (text.includes('=') ? text : [])));
    const call = isSimple ? simpleCall(part, exported) : wholeCall(part, line, exported);
    if (!call) return [];
    const { step, ...rest } = call;
    if (!isExact || !step || ranFrom === undefined || /[$`]/.test(ranFrom)) return rest;
    return { ...rest, step: inPlainFolder(ranFrom ? `(cd ${ranFrom} && ${step})` : step) };
  });
}

function simpleCall(command: Command, exported: string[]): Call | undefined {
  if (!acts(command)) return undefined;
  return { kind: kindOf(command), isWork: isWork(command), step: stepOf(command, exported) };
}

/** Its exit code does not say that all in it succeeded, so it only stands beside the work. */
function wholeCall(construct: Construct, line: string, exported: string[]): Call | undefined {
  const first = commandsWithin(construct).find(acts);
  if (!first) return undefined;
  const text = line.slice(construct.pos, construct.end);
  const manner = /^(?:for|while|until)\b/.test(text)
    ? ' (in a loop)'
    : /^(?:if|case)\b/.test(text)
      ? ' (on a condition)'
      : '';
  const isRepeatable = exported.length === 0 && isSelfContained(text) && fitsAStep(text);
  return {
    kind: kindOf(first) + manner,
    isWork: false,
    step: isRepeatable ? text : undefined,
  };
}

/** The project's work in a shell line, where it can be repeated as it ran. */
export function stepsOf(line: string): string[] {
  return stepsAmong(callsOf(line));
}

export function stepsAmong(calls: Call[]): string[] {
  return calls.flatMap((call) => (call.isWork && call.step) || []);
}

/** One spelling for each folder of the project, and none for its root. */
export function inPlainFolder(step: string): string {
  return step.replace(/^\(cd ["']?\.\/?["']? && (.*)\)$/, '$1').replace(/^(\(cd ["']?)\.\//, '$1');
}

/** Undefined where the line does not tell. */
function entered(from: string | undefined, to: string | undefined): string | undefined {
  if (!to || to.startsWith('-')) return undefined;
  if (from === '' || /^["']?(?:[/~]|[a-z]:)/i.test(to)) return to;
  return from === undefined || /["'\\]/.test(from + to) ? undefined : posix.join(from, to);
}

function moves(part: Command | Construct): boolean {
  return (
    part.type !== 'Subshell' &&
    commandsWithin(part).some((command) => /^(?:cd|pushd|popd|set-location)$/.test(programOf(command)))
  );
}

/** The commands that ran one after the other, and between them what cannot be taken apart. */
function partsOf(node: Statement['command']): (Command | Construct)[] {
  if (node.type === 'AndOr') {
    if (!node.operators.includes('||')) return node.commands.flatMap(partsOf);
    // A chore that may fail, as in `rm -r dist || true`, is the same step without its excuse.
    const [tried, otherwise, ...more] = node.commands;
    const isOptional = otherwise?.type === 'Command' && programOf(otherwise) === 'true' && more.length === 0;
    return tried?.type === 'Command' && isOptional && isChore(tried) && !isWork(tried) ? [tried] : [node];
  }
  if (node.type !== 'Pipeline' || node.prefixes.some(({ type }) => type === 'Negation')) return [node];
  // The first half of `pg_dump a | psql b` is not a step.
  return node.commands.slice(1).flatMap(commandsWithin).some(acts) ? [node] : node.commands.slice(0, 1);
}

function stepOf(command: Command, exported: string[]): string | undefined {
  const hasInlineInput = command.redirects.some(({ type }) => type !== 'Redirect');
  if (!command.name || hasInlineInput) return undefined;
  const assignments = command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : []));
  const words = [command.name, ...command.args].map(({ text }) => text);
  const step = [...exported, ...assignments, ...words, ...filesOf(command)].join(' ');
  return fitsAStep(step) && !step.includes('$') ? step : undefined;
}

function fitsAStep(text: string): boolean {
  return text.length <= LONGEST_STEP && !/[\n`…]/.test(text) && !COMMIT_HASH.test(text);
}

function kindOf(command: Command): string {
  return KIND.exec(wordsOf(command))?.[0] ?? '';
}

function acts(command: Command): boolean {
  return isWork(command) || isChore(command);
}

function isWork(command: Command): boolean {
  const call = wordsOf(command);
  const [program = '', ...words] = call.split(' ');
  if (!program || words.some((word) => word === '--help')) return false;
  const looksIncidental =
    INCIDENTAL.has(program) || CMDLET_THAT_LOOKS.test(program) || words.slice(0, 2).some((word) => QUERY.test(word));
  return !looksIncidental || WORK.some((work) => work.test(call));
}

function isChore(command: Command): boolean {
  const call = wordsOf(command);
  const writes = /^(?:echo|printf|cat) /.test(call) && filesOf(command).some((file) => file.startsWith('>'));
  return writes || (!call.includes(' --help') && CHORE.test(call));
}

function wordsOf(command: Command): string {
  const words = [programOf(command), ...command.args.map(({ text }) => text)];
  return words.join(' ').replace(WRAPPER, '').replace(GIT_OPTIONS, 'git ');
}

function programOf({ name }: Command): string {
  return name?.value.split('/').at(-1)?.toLowerCase() ?? '';
}

/** The redirections that give a command its input, or keep its product. */
function filesOf({ redirects }: Command): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== 'Redirect' || redirect.descriptor || !redirect.target) return [];
    const { operator, target } = redirect;
    const isInput = operator === '<' && target.value !== '/dev/null';
    const isProduct = (operator === '>' || operator === '>>') && !SCRATCH_OUTPUT.test(target.value);
    return isInput || isProduct ? `${operator} ${target.text}` : [];
  });
}

const LAUNCHERS = new Set(
  'cd run exec npm npx pnpm yarn bun bunx uv poetry mise make just task bundle python python3 node bash sh m'.split(
    ' ',
  ),
);

/** What a step does, in a word or two: "lint" for `npm run lint`, "cargo test" for `cargo test --all`. */
export function purposeOf(step: string): string {
  const words = step
    .replace(/^\(cd .*? && |\)$/g, '')
    .split(' ')
    .filter((word) => !word.startsWith('-') && !word.includes('=') && !LAUNCHERS.has(word));
  const [first = step, second = ''] = words;
  const name = (first.split('/').at(-1) ?? first).replace(/\.\w+$/, '');
  return /^[a-z][a-z:-]*$/.test(second) ? `${name} ${second}` : name;
}
