import { pattern } from './patterns';

/** Options, each perhaps with a value. A command that only handles a package is no option's value. */
const OPTIONS = String.raw`(?: -\S+(?: (?!(?:add|i|install|remove|rm|uninstall|up|update|why|view|ls|list) )[^-\s]\S*)?){0,12}`;
const FOLDER = String.raw`(?:\S{0,80}[/\\])?`;
const ENDING = String.raw`(?:\.(?:exe|cmd|bat|phar))?`;
const LAUNCHER = pattern`(?:npx|bunx|uvx|(?:npm|pnpm|yarn)${OPTIONS} (?:exec|dlx)|
  (?:uv|poetry|pipenv|pdm|hatch|conda|pnpm|bundle|mise) (?:run|exec))${OPTIONS} |
  ${FOLDER}(?:python[\d.]{0,5}|py)${ENDING} -m `.source;
const CONTAINER = String.raw`(?:docker|podman)(?:[ -]compose${OPTIONS})? (?:run|exec)${OPTIONS} [^-\s]\S* `;
const TOOL = pattern`(?:pytest(?:-3)?|unittest|jest|vitest|mocha|tsc|tsgo|vue-tsc|eslint|oxlint|biome (?:check|lint|ci)|
  ruff(?! format(?!.* --check))|flake8|pylint|mypy|pyright|rspec|rubocop|phpunit|tox|ctest|golangci-lint|shellcheck|
  playwright test|cypress run|node${OPTIONS} --test|invoke-pester|(?:python[\d.]{0,5} )?(?:\S{0,80}/)?manage\.py test)`
  .source;
const RUNNER = pattern`(?:go|cargo(?: \+\S+)?|dotnet|swift|mix|deno|mvnw?|gradlew?|npm|pnpm|yarn(?: workspace \S+)?|bun|
  mise|make|just|task|turbo|rake|rails|flutter|dart|bazel|sbt|composer)`.source;
const TARGET = pattern`(?::?(?:[\w-]{1,40}:){1,3}(?=test))?
  (?:test|nextest|build|compile|check(?!out|point)|lint|clippy|type-?check|verify|e2e|(?:vet|ci(?<!npm ci))(?![a-z]))`
  .source;
const CHECK = pattern`^(?:${CONTAINER})?(?:${LAUNCHER})?${FOLDER}(?:
  (?:(?:pnpm|yarn)${OPTIONS} )?${TOOL}${ENDING}(?:@\S+)?(?: |$)|
  ${RUNNER}${ENDING}${OPTIONS}(?: (?:run|clean)${OPTIONS})? ${TARGET}|
  mvnw?${OPTIONS}(?: clean)? (?:package|install)\b|make(?: -j ?\S*| -C \S+| -[sk]){0,4}$)`;
const RUNS_NOTHING = / --(?:collect-only|listTests|list|init|dry-run|showConfig)(?: |$)|^make(?: \S+){0,8} -n(?: |$)/;
/** Without options, which may choose a package or a folder. */
const PLAIN_LAUNCHER =
  /^(?:npx(?: -y| --yes)?|bunx|uvx|(?:uv|poetry|pipenv|pdm) run|(?:npm|pnpm|bundle|mise) exec|(?:\S{0,80}\/)?python[\d.]{0,5} -m)(?: --)? (?!-)/;

/** Whether one step of a command tests, builds or lints. */
export function isCheck(step: string): boolean {
  return CHECK.test(step) && !RUNS_NOTHING.test(step) && !asksForHelp(step);
}

export function asksForHelp(step: string): boolean {
  return /^[^"']* --(?:help|version)$/.test(step);
}

/** A check's step as the tool and its arguments, whatever launched it. `tsgo` is the native build of `tsc`. */
export function toolCallOf(step: string): string {
  return step
    .replace(PLAIN_LAUNCHER, '')
    .replace(/^git -C \S+/, 'git')
    .replace(/^(?:\.\/)?(?:node_modules\/\.bin|\.venv\/bin)\//, '')
    .replace(/^tsgo\b/, 'tsc');
}
