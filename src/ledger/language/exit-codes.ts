// A command line has one exit code, which is often not that of the step that matters.
import { chainOf, type Link } from './shell-chain';

/** What keeps a step's failure from being the command's. */
export type Mask = 'pipe' | 'later step';

const LAST_CODE = /\$(?:\?|\{\?\}|LASTEXITCODE)/;
const FIRST_CODE = /\$\{PIPESTATUS\[0\]\}/;
const ECHO = /^(?:echo|Write-(?:Host|Output)) /i;
const GIT_ACTS = /^git (?:-C \S+ )?(?:push|pull|commit|merge|rebase|cherry-pick|checkout|switch)(?: |$)/;

/** One for each check of a command whose exit code is neither the command's nor printed. */
export function masksOfChecks(command: string): Mask[] {
  const links = chainOf(command);
  const echo = links.findIndex((_, at) => echoesCode(links, at));
  const readsPipe = FIRST_CODE.test(links[echo]?.text ?? '');
  const own = links
    .slice(0, echo < 0 ? undefined : echo)
    .map((link, at) => (readsPipe && at === echo - 1 ? { ...link, isPiped: false } : link));
  return own.flatMap((link, at) => (link.isCheck && maskOf(own, at)) || []);
}

/** What leaves it open whether a run that showed no failure has passed. Totals speak for one check. */
export function maskOfPass(command: string, totals: string | undefined): Mask | undefined {
  const masks = masksOfChecks(command);
  return masks.length > (totals ? 1 : 0) ? masks[0] : undefined;
}

/** Whether the last step that changes a repository can fail while the command exits with 0. */
export function masksGit(command: string): boolean {
  const links = chainOf(command);
  const at = links.findLastIndex(({ work }) => GIT_ACTS.test(work));
  return at >= 0 && !!maskOf(links, at);
}

/** The exit code that a check is judged by: the one that it printed, and null where nothing at all is known of it. */
export function exitCodeOfCheck(command: string, exitCode: number | null, output: string): number | null {
  const links = chainOf(command);
  const at = links.findLastIndex((it) => it.isCheck);
  const [check, next] = [links[at], links[at + 1]];
  if (next && echoesCode(links, at + 1)) return codeEchoedBy(next, output) ?? (exitCode || null);
  if (!check || !maskOf(links, at)) return exitCode;
  const isRead = links.slice(at + 1).some(({ work }) => /^(?:tail|head|cat|e?grep|rg|sed|Get-Content) /.test(work));
  if (exitCode === 0 && !isRead && (check.joint === '&' || /\s[1&*]?>(?!&)/.test(check.text))) return null;
  // A search that found no line, or only counted lines.
  const filter = /(?:^|\|)\s{0,8}(?:e?grep|rg|wc) [^|]*$/.test(links.at(-1)?.text ?? '') && output.length <= 40;
  const printed = output.replace('(no output)', '').trim();
  return filter && (exitCode === 1 ? /^0?$/.test(printed) : /^[1-9]\d*$/.test(printed)) ? null : exitCode;
}

function maskOf(links: readonly Link[], at: number): Mask | undefined {
  const isSet = (option: RegExp): boolean => links.slice(0, at).some(({ work }) => option.test(work));
  if (links[at]?.isPiped && !isSet(/^set -.*o pipefail/)) return 'pipe';
  if (links[at]?.joint === '&') return 'later step';
  // After a failure the shell skips to the first step that `&&` does not join.
  const end = links.findIndex(({ joint }, index) => index >= at && joint !== '&&');
  const rest = end < 0 ? [] : links.slice(end + 1);
  const stops = end === at && links[at]?.joint !== '||' && isSet(/^set -[a-z]*e/);
  const passesOn = /^exit(?: \$|$)/.test(rest.at(-1)?.work ?? '') || /^exit [1-9]/.test(rest[0]?.work ?? '');
  return rest.length === 0 || stops || passesOn ? undefined : 'later step';
}

/** True for a step that prints the exit code of the command's last check. */
function echoesCode(links: readonly Link[], at: number): boolean {
  const [check, { work = '' } = {}] = [links[at - 1], links[at]];
  if (!check?.isCheck || !/[;\n]/.test(check.joint) || !ECHO.test(work)) return false;
  const isOwn = FIRST_CODE.test(work) || (LAST_CODE.test(work) && !check.isPiped);
  return isOwn && !links.slice(at).some((it) => it.isCheck);
}

function codeEchoedBy({ work }: Link, output: string): number | undefined {
  const said = work.replace(ECHO, '').replace(/["']/g, '');
  const [before = '', after = ''] = said.split(FIRST_CODE.test(said) ? FIRST_CODE : LAST_CODE);
  const code = output
    .slice(-16_000)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .findLast((digits) => /^\d{1,3}$/.test(digits));
  return code === undefined ? undefined : Number(code);
}
