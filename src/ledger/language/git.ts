export interface MadeCommit {
  hash: string;
  subject: string;
  branch?: string;
}

export interface PrintedPullRequest {
  url: string;
  title?: string;
  opened: boolean;
}

const COMMITTING = /\bgit\b[^\n|;&]{0,200}\s(?:commit|cherry-pick|revert|merge)(?![-\w])/g;
const MADE = /^\[(detached HEAD|\S{1,200}) (?:\(root-commit\) )?([0-9a-f]{7,40})\] (.*)/gm;
const LOGGED = /^([0-9a-f]{7,40}) (?:\([^)\n]{1,200}\) )?(\S.{7,200}?)\r?$/gm;
const NOTHING_MADE = /^(?:nothing (?:added )?to commit|no changes added to commit|Already up to date)/m;
const MOST_COMMITS = 20;
const PRINTS_HEAD = /[;&\n] ?git rev-parse (?:--short )?HEAD *(?:$|[;&\r\n])/;
const MOVES_HEAD = /[;&\n] ?(?:cd|git (?:checkout|switch|pull|rebase|reset)) /;
const TROUBLE = /error|fatal|fail|abort|hook|exit|denied/i;
const QUOTED = String.raw`"(?!\$)((?:[^"\\\n]|\\.){4,2000})|'([^'\n]{4,2000})`;
const SUBJECT = new RegExp(
  String.raw`\bgit commit [^\n]{0,60}?(?:(?:<< ?['"]?\w{1,20}['"]?|-\w{0,3}m @?['"])\r?\n(.{4,2000})|-\w{0,3}m (?:${QUOTED}))`,
);
const TITLE = new RegExp(String.raw`\s(?:--title|-t)[ =](?:${QUOTED})`);
const OPENING = /(?:^|[;&\n(]\s{0,8})(?:\w{1,40}=\S{0,200} ){0,4}(?:gh pr|glab mr) create\b/g;
const ADDRESS = /^ {0,8}(https?:\/\/[\w.:-]{1,200}\/[\w./-]{1,300}\/(?:pull|merge_requests)\/\d{1,9})\r?$/gm;

/** The commits that a command made, oldest first, where its output gives their hashes. */
export function commitsIn(command: string, output: string): MadeCommit[] {
  const steps = command.match(COMMITTING)?.length ?? 0;
  if (steps === 0 || isExperiment(command)) return [];
  const made = [...output.matchAll(MADE)].map(([, branch, hash = '', subject = '']) => ({ hash, subject, branch }));
  if (made.length > 0 || NOTHING_MADE.test(output)) return made;
  const logged = loggedAfter(command, output, Math.min(steps, MOST_COMMITS));
  return logged.length > 0 || steps > 1 ? logged : headAfter(command, output);
}

/** A repository that one command line makes under a temporary folder is an experiment, not the project. */
export function isExperiment(command: string): boolean {
  return /\bgit init\b/.test(command) && /\bmktemp\b|\bcd ["']?(?:\/private)?\/tmp\b/.test(command);
}

/** Quiet commits are known from the top of a log that the same command prints, as far as that has their own subjects. */
function loggedAfter(command: string, output: string, most: number): MadeCommit[] {
  if (!/\bgit (?:--no-pager |-C \S{1,300} )?log\b/.test(command)) return [];
  const commits: MadeCommit[] = [];
  for (const [, hash = '', subject = ''] of output.matchAll(LOGGED)) {
    const isGiven = ['"', "'", '\n', '\r'].some((end) => command.includes(subject + end));
    if (!isGiven || commits.length === most || commits[0]?.subject === subject) break;
    commits.unshift({ hash, subject });
  }
  return commits;
}

/** After a commit that failed, HEAD is an older one, so any sign of trouble leaves the commit without a hash. */
function headAfter(command: string, output: string): MadeCommit[] {
  const rest = command.slice(Math.max(0, command.search(/\bgit commit /)));
  const subject = subjectIn(rest);
  if (!subject || !PRINTS_HEAD.test(rest) || MOVES_HEAD.test(rest) || TROUBLE.test(output)) return [];
  const [hash, ...others] = output.match(/^[0-9a-f]{7,40}(?=\r?$)/gm) ?? [];
  return hash && others.length === 0 ? [{ hash, subject }] : [];
}

/** The first line of a commit's message, in quotation marks or in a here-document. */
export function subjectIn(command: string): string | undefined {
  return SUBJECT.exec(command)?.slice(1).find(Boolean);
}

/** The pull requests whose addresses a command to open them printed. It prints that of one that exists already too. */
export function pullRequestsIn(command: string, output: string): PrintedPullRequest[] {
  const steps = command.includes('r create') ? [...command.matchAll(OPENING)] : [];
  if (steps.length === 0) return [];
  const urls = [...new Set([...output.matchAll(ADDRESS)].map(([, url = '']) => url))].slice(-steps.length);
  const opened = !/\b(?:pull|merge) request .{0,400}already exists/.test(output);
  const title = opened && steps.length === 1 ? TITLE.exec(command.slice(steps[0]?.index))?.slice(1) : undefined;
  return urls.map((url) => ({ url, title: title?.find(Boolean), opened }));
}
