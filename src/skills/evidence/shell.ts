import { type Command, parse, type Statement } from 'unbash';

const LONGEST_LINE = 1000;
const LONGEST_STEP = 160;

/** Programs that look around, or whose use no one needs a skill for. */
const INCIDENTAL = new Set(
  `[ ack ag apply_patch awk basename bat break cat cd chmod clear command comm cp curl cut date df diff dir dirname du echo env exit export
  false fd file find get-childitem get-content gh git grep head jq kill less ln ls lsof mkdir mv nl od open pgrep pkill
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

/**
 * The commands in a shell line that do the project's work, such as building and testing, without the redirections
 * and filters around them. Nothing is returned for a line whose exit code says nothing about them.
 */
export function stepsOf(line: string): string[] {
  if (line.length > LONGEST_LINE) return [];
  const script = parse(line);
  if (script.errors?.length || script.commands.some(({ background }) => background)) return [];
  let folder = '';
  return script.commands
    .flatMap(({ command }) => commandsIn(command))
    .flatMap((command) => {
      if (command.name?.value === 'cd') folder = command.args[0]?.text ?? '';
      const step = stepOf(command);
      if (!step) return [];
      return [folder ? `(cd ${folder} && ${step})` : step];
    });
}

function commandsIn(node: Statement['command']): Command[] {
  if (node.type === 'Command') return [node];
  if (node.type === 'Pipeline') return node.commands.slice(0, 1).flatMap(commandsIn);
  if (node.type === 'AndOr' && !node.operators.includes('||')) return node.commands.flatMap(commandsIn);
  return [];
}

function stepOf(command: Command): string | undefined {
  const program = command.name?.value.split('/').at(-1)?.toLowerCase();
  const hasInlineInput = command.redirects.some(({ type }) => type !== 'Redirect');
  if (!command.name || !program || hasInlineInput) return undefined;
  const words = command.args.map(({ text }) => text);
  const looksIncidental = INCIDENTAL.has(program) || words.slice(0, 2).some((word) => QUERY.test(word));
  if (looksIncidental && !WORK.some((work) => work.test([program, ...words].join(' ')))) return undefined;
  const assignments = command.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : []));
  const step = [...assignments, command.name.text, ...words].join(' ');
  return step.length > LONGEST_STEP || /[\n$`…]/.test(step) ? undefined : step;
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
