import { clip } from '../text';
import { asksForHelp } from './check-tools';
import { withoutHereDocuments } from './here-documents';
import { chainOf, onlyLooks } from './shell-chain';

/** A `check` tests, builds or lints. A `probe` only looks, so its exit code is an answer and not a failure. */
export type Purpose = 'check' | 'probe' | 'other';

/** The part of a command line that does the work, without `cd`, variables, redirections and filters. */
export function coreOf(command: string): { core: string; purpose: Purpose } {
  const links = chainOf(command);
  const checks = links.filter((it) => it.isCheck).map(({ work }) => work);
  if (checks.length > 0) return { core: clip(checks.join(' && '), 200), purpose: 'check' };
  const steps = links.map(({ work }) => work).filter(Boolean);
  const work = steps.findLast((step) => !onlyLooks(step) && !asksForHelp(step));
  return { core: clip(work ?? steps[0] ?? '', 200), purpose: work ? 'other' : 'probe' };
}

/** A step that is fed a here-document, unless that is part of one of its words, as a commit's message is. */
const FED_STEP = /(?<=^|&&|[;\n])[^;&\n(]{0,300}<<[^;&\n]{0,300}(?:&&|[;\n])\s*/g;

/** The command without the steps that wrote files for it. Run again, those would undo the edits made since. */
export function repeatable(command: string): string {
  if (!command.includes('<<')) return command;
  const rest = withoutHereDocuments(command, '<<').replace(FED_STEP, (step) => (step.startsWith(' ') ? ' ' : ''));
  return !rest.includes('<<') && coreOf(rest).core === coreOf(command).core ? rest : command;
}

const CHANGES_THINGS = /^(?:git|gh|rm|mv|cp|sed|perl|patch|kill|pkill|killall)(?: |$)/;
const LAST_REDIRECTIONS = /(?:\s[\d&*]?>>?(?:&\d| ?(?:"[^"]*"|[^\s;&|"]+))){1,3}$/;

/**
 * The command up to its last check, so that its exit code is that check's and nothing is committed or pushed after it.
 * Undefined where a step before it would change the work, or the rest does not stand alone.
 */
export function upToLastCheck(command: string): string | undefined {
  const links = command.includes('<<') ? [] : chainOf(command);
  const at = links.findLastIndex((it) => it.isCheck);
  const last = links[at];
  const changes = links.slice(0, at).some(({ work }) => CHANGES_THINGS.test(work) && !onlyLooks(work));
  if (!last || changes) return undefined;
  if (at === links.length - 1 && !last.isPiped && last.joint !== '&') return command;
  const start = command.slice(0, last.end).trimEnd().replace(LAST_REDIRECTIONS, '');
  const bare = start.replace(/"[^"]*"|'[^']*'/g, '');
  if (/["'{]|(?:^|[;\n&] ?)(?:if|for|while|until) /.test(bare)) return undefined;
  return start + ')'.repeat(Math.max(0, bare.split('(').length - bare.split(')').length));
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
