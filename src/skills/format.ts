import { createHash } from 'node:crypto';
import { DistillError } from '../errors';
import { oneLine } from '../ledger/text';
import { type FrontMatter, parseFrontMatter, withFrontMatter } from '../store/front-matter';

/** What a SKILL.md says, however broken it is. */
export interface SkillText {
  name?: string;
  description: string;
  body: string;
  /** It carries our mark. */
  isOurs: boolean;
  /** Each way in which it breaks the Agent Skills format, as a sentence. */
  problems: string[];
}

export interface Draft {
  name: string;
  description: string;
  whenToUse?: string | undefined;
  content: string;
}

export const MARK = { key: 'distilled-by', value: 'session-distiller' };
export const LONGEST_CONTENT = 32_000;
const MOST_LINES = 500;
const LONGEST_DESCRIPTION = 1024;
const KEYS = new Set(['name', 'description', 'metadata', 'license', 'compatibility', 'allowed-tools']);
export const NAME_RULE = '1 to 64 lower-case letters, digits and single hyphens';
const SLIPS: [RegExp, string][] = [
  [/^ *(?:[\w-]+:)?\u00a0/, 'has a no-break space; type a plain one'],
  [/^ *\t/, 'is indented with a tab; use spaces'],
  [/^ *[\w-]+: +[^\s"'[{|>].*:\s/, 'has ": " in its value; put the value in quotes'],
];

/** `folder` is the name that the skill must have; without it any valid name will do. */
export function readSkillText(text: string, folder?: string): SkillText {
  let matter: FrontMatter;
  try {
    matter = frontMatterOf(text);
  } catch (error) {
    if (!(error instanceof DistillError)) throw error;
    return { description: '', body: text, isOurs: false, problems: [error.message] };
  }
  const { name, description, metadata } = matter.data;
  return {
    name: typeof name === 'string' ? name : undefined,
    description: typeof description === 'string' ? oneLine(description) : '',
    body: matter.body,
    isOurs: [metadata, matter.data].some((keys) => isMap(keys) && keys[MARK.key] === MARK.value),
    problems: matter.raw ? problemsOf(matter, folder) : ['It has no front matter between two "---" lines.'],
  };
}

export function frontMatterOf(text: string): FrontMatter {
  try {
    return parseFrontMatter(text, 'SKILL.md');
  } catch (error) {
    throw error instanceof DistillError ? new DistillError(error.code, placed(error, text)) : error;
  }
}

/** The parser's own message quotes the file, and its line is often the one after the slip. */
function placed({ message, cause }: DistillError, text: string): string {
  const line = isMap(cause) && isMap(cause.mark) ? cause.mark.line : undefined;
  if (typeof line !== 'number') return message;
  const slip = slipIn(text.split('\n', line + 1), line - 1);
  return `${message.slice(0, -1)}${slip ? `: ${slip}` : `, near line ${line + 1}`}.`;
}

function slipIn(lines: string[], from = 0): string | undefined {
  for (const [at, line] of lines.entries()) {
    const slip = at >= from && SLIPS.find(([pattern]) => pattern.test(line));
    if (slip) return `line ${at + 1} ${slip[1]}`;
  }
  return undefined;
}

function problemsOf({ data, before, raw }: FrontMatter, folder: string | undefined): string[] {
  const { name, description, metadata, compatibility } = data;
  const problems: string[] = [];
  if (before.replace('\ufeff', '')) problems.push('The front matter does not start on the first line.');
  if (typeof name !== 'string') problems.push('The name is missing or is not text.');
  else if (!isSkillName(name)) problems.push(`The name must be ${NAME_RULE}.`);
  else if (folder !== undefined && name !== folder) problems.push(`The name "${name}" is not its folder's.`);
  if (typeof description !== 'string' || !description.trim()) problems.push('The description is empty or is not text.');
  else if (description.length > LONGEST_DESCRIPTION) problems.push('The description is over 1,024 characters.');
  const unknown = Object.keys(data).filter((key) => !KEYS.has(key));
  // The parser takes a line that is indented with anything but spaces for a key of the top level.
  const slip = unknown.length > 0 && slipIn((before + raw).split('\n'));
  if (slip) problems.push(`In the front matter, ${slip}.`);
  if (unknown.length > 0) problems.push(`The format has no key ${oneLine(unknown.slice(0, 8).join(', '))}.`);
  if (metadata !== undefined && !(isMap(metadata) && Object.values(metadata).every(isText))) {
    problems.push('The metadata must map names to text.');
  }
  if (isText(compatibility) && compatibility.length > 500) problems.push('The compatibility is over 500 characters.');
  if (/^(?:metadata|allowed-tools):[ \t]*[[{]/m.test(raw)) problems.push('The format allows no flow-style YAML.');
  if (Object.values(data).some((value) => isText(value) && value.includes('---'))) {
    problems.push('A value holds "---", which some agents take for the end of the front matter.');
  }
  return problems;
}

/** A SKILL.md with our mark. */
export function renderSkill(draft: Draft): string {
  assertDraft(draft);
  return withFrontMatter(
    { name: draft.name, description: descriptionOf(draft), metadata: { [MARK.key]: MARK.value } },
    `\n${draft.content.trim()}\n`,
  );
}

export function assertDraft(draft: Draft): void {
  if (draft.content.length > LONGEST_CONTENT || draft.content.split('\n').length > MOST_LINES) {
    throw new DistillError('too-large', `A skill may have at most ${MOST_LINES} lines and 32,000 characters.`);
  }
  assertSkillName(draft.name);
  if (!oneLine(draft.description)) throw new DistillError('bad-input', 'A skill needs a description.');
  if (descriptionOf(draft).length > LONGEST_DESCRIPTION) {
    throw new DistillError('too-large', "A skill's description may have at most 1,024 characters.");
  }
  if (!draft.content.trim()) throw new DistillError('bad-input', 'A skill needs some content.');
}

/** The format has no key for when to use a skill, and the description is all that an agent chooses by. */
function descriptionOf({ description, whenToUse = '' }: Draft): string {
  const [what, when] = [oneLine(description), oneLine(whenToUse)];
  const isAdded = when && !what.includes(when);
  const text = isAdded ? `${what.replace(/(?<=\w)$/, '.')} ${when.replace(/^when\b/i, 'Use when')}` : what;
  return text.replace(/-{3,}/g, '--');
}

export function assertSkillName(name: string): void {
  if (!isSkillName(name)) throw new DistillError('bad-input', `A skill's name must be ${NAME_RULE}.`);
}

export function isSkillName(name: string): boolean {
  return name.length <= 64 && /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name);
}

/** A valid name made of the first words that fit. */
export function skillNameOf(words: string[]): string {
  const parts = words.flatMap((word) => word.toLowerCase().match(/[a-z0-9]{1,40}/g) ?? []);
  return [...new Set(parts)].reduce((name, part) => {
    const longer = name ? `${name}-${part}` : part;
    return longer.length <= 56 ? longer : name;
  }, '');
}

/** The same whatever git does to line endings. */
export function fingerprintOf(text: string): string {
  const plain = text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  return createHash('sha256').update(plain).digest('hex').slice(0, 24);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
