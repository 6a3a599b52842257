import { mentionsIn } from './missing';

const IRREVERSIBLE =
  /\s(?:[\w-]+:)*(?:publish|deploy|release|push|destroy|drop|reset|delete|prune|purge|migrate|apply)(?![\w./])|(?:^|\/)(?:publish|deploy|release)[\w-]*\.\w+(?:\s|$)|\s--force\b|\brm -\w*r/;

/** The commands in a text that, by their words, publish, deploy or delete. To have succeeded does not make them safe to repeat. */
export function irreversibleIn(markdown: string): string[] {
  return [...new Set(mentionsIn(markdown).code)]
    .filter((command) => command.includes(' ') || command.startsWith('./'))
    .filter((command) => IRREVERSIBLE.test(command));
}
