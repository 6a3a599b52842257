import { mentionsIn } from './missing';

const IRREVERSIBLE = [
  /\s(?:[\w-]+:)*(?:publish|deploy|release|push|destroy|drop|reset|delete|prune|purge|migrate|apply)(?![\w./])/,
  /(?:^|\/)(?:publish|deploy|release)[\w-]*\.\w+(?:\s|$)/,
  /\s(?:--force|--?delete)\b/,
  /(?<![\w.-])(?:rm|rmdir|del|mv|cp|p?kill|rsync|scp|(?:remove|move|copy)-item|ln -\w*f\w*|sed (?:-\w+ )?-i\S*) /i,
  /\bgit (?:\S+ ){0,4}(?:clean|restore|checkout|rebase|stash clear|worktree remove|(?:branch|tag) -[dDfM])\b/,
  /\bgh \w+ (?:create|merge|close|edit|upload|run)\b/,
  /\bcurl (?:.{0,200} )?(?:-X|-[dFT]|--(?:request|data|form|json|upload-file))/,
  /^(?:\(cd .{1,200} && )?(?:echo|printf|cat) .{0,200}(?<!>)> /,
];

/** The commands in a text that, by their words, publish, deploy, delete or overwrite. To have succeeded does not make them safe to repeat. */
export function irreversibleIn(markdown: string): string[] {
  return [...new Set(mentionsIn(markdown).code)]
    .filter((command) => command.includes(' ') || command.startsWith('./'))
    .filter((command) => IRREVERSIBLE.some((words) => words.test(command)));
}
