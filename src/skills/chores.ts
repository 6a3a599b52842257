/** Commands that every project uses, and that change something, so that a procedure may depend on them. */
const CHORES = {
  destructive: [
    /rm|RM|rmdir|RMDIR|[Dd]el|DEL|mv|cp|p?kill|rsync|scp|(?:[Rr]emove|[Mm]ove|[Cc]opy)-[Ii]tem|ln -\w*f\w*|sed (?:-\w+ )?-i\S*/,
    /git (?:-\S+ (?:\S+ ){0,3}|svn )?(?:apply|checkout|clean|mv|push|rebase|reset|restore|rm|stash (?:clear|drop)|worktree (?:remove|prune)|(?:branch|tag) -[dDfM])/,
    /gh \w+ (?:create|merge|close|edit|delete|upload|run)/,
    /curl (?:.{0,200} )?(?:-[dFTX]\S*|-\w*[dFTX]|--(?:request|data|form|json|upload-file)\S*)/,
    /find .{0,200} -(?:delete|exec rm)/,
  ],
  harmless: [
    /mkdir|ln|chmod|touch|wget|gh \w+ download/,
    /git (?:add|am|cherry-pick|clone|commit|fetch|merge|pull|revert|switch|stash(?! list| show)|worktree add|(?:tag|branch) (?:-[ams]|\w)\S*)/,
    /curl (?:.* )?(?:-\w*[oO]|--(?:output|remote-name)\S*)(?! \/dev\/null)/,
  ],
};

/** The sources of patterns that match from a command's first word. */
export const DESTRUCTIVE_CHORES = anyOf(CHORES.destructive);
export const ALL_CHORES = anyOf([...CHORES.destructive, ...CHORES.harmless]);

function anyOf(commands: RegExp[]): string {
  return String.raw`(?:${commands.map(({ source }) => source).join('|')})(?=[\s;)'"]|$)`;
}
