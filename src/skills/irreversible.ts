import { DESTRUCTIVE_CHORES } from './chores';
import { mentionsIn } from './missing';

const IRREVERSIBLE = [
  /\s(?:[\w-]+:)*(?:publish|deploy|release|push|destroy|drop|reset|delete|prune|purge|migrate|apply)(?![\w./])/,
  /(?:^|\/)(?:publish|deploy|release)[\w-]*\.\w+(?![\w./])/,
  /\s(?:--force|--?delete)\b/,
  /(?:^|[(;&|] ?|do |then )(?:echo|printf|cat) .{0,200}(?<!>)> /,
  // Anywhere in the line, since another program may run it, as `ssh` does.
  new RegExp(String.raw`(?<![\w.-])${DESTRUCTIVE_CHORES}`),
];

/** The commands in a text that, by their words, publish, deploy, delete or overwrite. To have succeeded does not make them safe to repeat. */
export function irreversibleIn(markdown: string): string[] {
  return [...new Set(mentionsIn(markdown).code)]
    .filter((command) => command.includes(' ') || command.startsWith('./'))
    .filter((command) => IRREVERSIBLE.some((words) => words.test(command)));
}
