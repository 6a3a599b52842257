import { isCheck } from './check-tools';
import { withoutHereDocuments } from './here-documents';
import { pattern } from './patterns';

/** One pipe of a command line, whether or not it came to run. */
export interface Link {
  /** The stage that does the work, without variables and redirections. */
  work: string;
  isCheck: boolean;
  /** The whole pipe as it was written, but for separators within quotation marks. */
  text: string;
  /** Another stage reads what the work prints. */
  isPiped: boolean;
  /** Where the work's stage ends, in a command without here-documents. */
  end: number;
  /** `&&`, `||`, `&`, a semicolon, a line break, or nothing at the end. */
  joint: string;
}

const READ_LENGTH = 1000;
/** A quotation that is not closed was cut short, and runs to the end. */
const LITERAL =
  /(?<!\S)#.*|\\[^]|((?<!\S)(?:\/(?:usr\/)?bin\/)?(?:(?:ba|z)?sh(?: -\w{1,9}){0,3} -\w{0,4}c|(?:pwsh|powershell)(?:\.exe)?(?: -\w{1,20}){0,3} -(?:c|Command)) )?("(?:[^"\\]|\\[^])*"?|'[^']*'?)/g;
const JOINT = /(&&|\|\||[;\n]|(?<![<>|])&(?!>))/;
const PREFIX =
  /^(?:[({!]\s*|(?:env(?: -u \w+| -i)*|time|sudo|do|then|else|if|exec|nohup|nice(?: -n ?\d+)?|xvfb-run(?: -a)?|cross-env)\s+|g?timeout(?: -[ks] \S+| -\S+)*\s+[\d$"]\S*\s+|\w+=(?:"[^"]*"|'[^']*'|\S*)\s+)+/;
/** The bracket that closes a group of steps, which the step itself did not open. */
const GROUP_END = /^([^({]*[^\s(){}]|)[\s)}]+$/;

const PROBE = pattern`^(?:ls|cat|head|tail|grep|rg|find(?!.* -delete\b)|fd|which|type|command|test|\[|diff|cmp|wc|pwd|echo|printf|sed(?! (?:-\w+ )?-i)|awk|nl|jq|stat|file|
  tree|ps|pgrep|lsof|sleep|true|du|sort|cd|export|set|source|get-\w+|select-\w+|test-path|
  git (?:-C \S+ )?(?:status|diff|log|show|grep|branch(?! -[dm]| --delete| --move)|rev-parse|ls-\w+|blame|
  remote(?! (?:add|remove|rm|rename|set-url) )|config|cat-file|check-ignore|merge-base)|
  gh \w+ (?:view|list|diff|checks|status))(?:\s|$)`;
const FEEDS = /^(?:cat|echo|printf|yes|find)(?: |$)/;
const FILTERS = pattern`^(?:uniq|cut|tr|tac|rev|less|more|column|fold|paste|base64|xxd|od|strings|\w+sum|md5|yq|[ef]grep|while|
  python3? -[cm]|node -[ep]|perl -\w+|\w+-(?:object|table|list|string|json))(?: |$)`;
const XARGS = /^xargs(?: -I ?\S+| -\S+| \d+)* /;

/** Several things are asked of each command, and an agent runs the same few again and again. */
const recent = new Map<string, readonly Link[]>();
const MOST_RECENT = 50;

export function chainOf(command: string): readonly Link[] {
  const links = recent.get(command) ?? linksOf(command);
  if (recent.size >= MOST_RECENT) recent.clear();
  recent.set(command, links);
  return links;
}

function linksOf(command: string): Link[] {
  const parts = flattened(withoutHereDocuments(command).slice(0, READ_LENGTH))
    .replace(/<<[^]*/, '')
    .split(JOINT);
  const links: Link[] = [];
  let start = 0;
  for (let at = 0; at < parts.length; at += 2) {
    const [text = '', joint = ''] = [parts[at], parts[at + 1]];
    if (/[^\s(){}]/.test(text)) links.push(linkOf(text, start, joint));
    start += text.length + joint.length;
  }
  return links;
}

export function onlyLooks(step: string): boolean {
  return PROBE.test(step);
}

/** Blanks what is no step and separates none, and the `bash -c` around a check. Every character keeps its place. */
function flattened(command: string): string {
  return command.replace(LITERAL, (whole, shell: string | undefined, quoted: string | undefined) => {
    if (!quoted) return /^(?:#|\\\n)/.test(whole) ? ' '.repeat(whole.length) : whole.replace(/[;|&]/, ' ');
    const script = quoted.slice(1, -1);
    return shell && chainOf(script).some((it) => it.isCheck)
      ? `${' '.repeat(shell.length + 1)}${flattened(script)} `
      : whole.replace(/[;|&\n<]/g, ' ');
  });
}

/** The work is the first stage, unless that only hands its input to a program that does more than filter it. */
function linkOf(text: string, start: number, joint: string): Link {
  const written = text.split('|');
  const first = bareStage(written[0] ?? '');
  const acts = (stage: string): boolean => !!stage && !FILTERS.test(stage) && !PROBE.test(stage.replace(XARGS, ''));
  const at = FEEDS.test(first) ? written.slice(1).map(bareStage).findIndex(acts) + 1 : 0;
  const work = at === 0 ? first : bareStage(written[at] ?? '');
  const end = start + written.slice(0, at + 1).join('|').length;
  return { work, isCheck: !PROBE.test(work) && isCheck(work), text, isPiped: at < written.length - 1, end, joint };
}

function bareStage(stage: string): string {
  const bare = stage
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/ [\d&*]?>.*/, '')
    .trim()
    .replace(PREFIX, '');
  return /[)}]$/.test(bare) ? bare.replace(GROUP_END, '$1') : bare;
}
