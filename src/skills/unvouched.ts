import type { Ledger } from '../ledger/ledger';
import { oneLine } from '../ledger/text';
import { succeeded } from './evidence/observe';
import { stepsOf } from './evidence/shell';
import { mentionsIn } from './missing';
import { portable } from './portable';

const ADDRESS =
  /\b(?:[a-z]{2,12}:\/\/|www\.|git@)[^\s<>"'`)\]]+|\b\d{1,3}(?:\.\d{1,3}){3}\b|(?<![\w.@-])[\w.@-]{1,200}\.(?:com|net|org|io|dev|ai|app|co|xyz|ru|cn)\b(?!\.\w)[^\s<>"'`)\]]*/gi;
const COMMAND_IN_PROSE =
  /\b(?:curl|wget|sudo|ssh|scp|npx|pipx|chmod|iex|rm -\w+|(?:ba|z)?sh -c|(?:npm|pnpm|yarn|pip3?|brew|apt|cargo|gem|go) (?:install|add|i)) [^\n]{1,200}|(?<!\S)\.\/\S+\.sh\b/g;
const PROJECT_TASK =
  /^(?:(?:npm|pnpm|yarn|bun) (?:run |test\b|build\b|lint\b)|(?:make|just|tsc|pytest|mise run)\b|(?:go|cargo|dotnet|mvn) (?:build|test|vet|fmt|check|clippy)\b)/;

/**
 * The commands and addresses in a text for which nobody vouches. A web page or a log can talk an agent into saying
 * or running anything, so only two things count: the user wrote or ran it, or it is one of the project's own tasks
 * and was seen to succeed.
 */
export function unvouchedIn(markdown: string, ledger: Ledger, root: string): string[] {
  const clean = (text: string): string => oneLine(portable(text, [root, ledger.session.cwd ?? root]));
  const fromUser = [
    ...ledger.conversation.filter(({ role }) => role === 'human').map(({ text }) => text),
    ...ledger.rules.filter(({ unconfirmed }) => !unconfirmed).map(({ text }) => text),
    ...ledger.commands.filter(({ source }) => source.origin === 'terminal').map(({ text }) => text),
  ].map(clean);
  const steps = ledger.commands.filter(succeeded).flatMap(({ source }) => stepsOf(source.quote));
  const tasks = new Set(steps.filter((step) => PROJECT_TASK.test(step)).map(clean));
  const { code } = mentionsIn(markdown);
  const indented = markdown
    .split('\n')
    .filter((line) => /^(?: {4}|\t)\s*[\w./$]/.test(line) && !/^\s*\d+\./.test(line));
  const commands = [...code, ...indented].filter(
    (text) => /\s|^\.{0,2}\/|\.(?:sh|ps1|bat|exe)$/.test(text) && !text.startsWith('#'),
  );
  const prose = markdown.replace(/`[^`\n]*`/g, '');
  const mentions = [...commands, ...(prose.match(COMMAND_IN_PROSE) ?? []), ...(markdown.match(ADDRESS) ?? [])];
  const bare = mentions.map((text) => oneLine(text).replace(/^\$ |(?<=\w)[.,;:]$/g, ''));
  return [...new Set(bare)].filter((text) => !tasks.has(text) && !fromUser.some((said) => said.includes(text)));
}
