import { createHash } from 'node:crypto';
import { itemId, oneLine } from '../../ledger/text';
import { outline } from './outline';

export const SECTION = {
  state: '',
  goal: 'Goal',
  rules: 'Standing Rules',
  accomplished: 'What Was Accomplished',
  current: 'Current Task',
  progress: 'Progress',
  next: 'Next Task Context',
  debugging: 'Active Debugging',
  processes: 'In-Flight Processes',
  assets: 'Saved Assets',
  decisions: 'Key Decisions Made',
  files: 'Files Created / Modified',
  numbers: 'Numbers',
  gotchas: 'Gotchas Discovered',
  access: 'Access',
  pending: 'Pending / Open Questions',
} as const;

export const SECTIONS: readonly string[] = Object.values(SECTION);

/** One item of a block: a bullet with what is indented under it, or a line of prose. */
export interface BlockLine {
  /** A person may add sections of their own. */
  section: string;
  /** Markdown, with its bullet. */
  text: string;
  /** That of the ledger's item, where the line shows one. */
  id: string;
  /** Where a rule was given, or which occurrence an item is. It tells a deleted line from another with its id. */
  givenAt?: string;
  /** The higher, the later it is dropped from a view. */
  worth?: number;
  /** Its source's place on the ledger's timeline. */
  at?: number;
  byHand?: boolean;
  /** It came with the repository, and the user has not approved it. */
  unconfirmed?: boolean;
  afterEmptyLine?: boolean;
}

export const SAVE_MARK = /^\s{0,8}<!-- distill save ([0-9a-f]{16}) -->\s*$/;
export const SOURCE_MARK = / \[(?:L\d+[^\]]{0,60}|terminal|edit|save)\]$/gm;
export const CURRENT = ' **← current**';
export const BULLET = /^(?:[-*+]|\d{1,9}[.)])\s/;

/** `saveId` names the private record of what was written, against which hand edits are told. */
export function renderBlock(heading: string, lines: BlockLine[], saveId?: string): string {
  const sections = new Map<string, string[]>(SECTIONS.map((section) => [section, []]));
  for (const { section, text, afterEmptyLine } of lines) {
    const texts = sections.get(section) ?? [];
    texts.push(afterEmptyLine && texts.length > 0 ? `\n${text}` : text);
    sections.set(section, texts);
  }
  const parts = [...sections]
    .filter(([, texts]) => texts.length > 0)
    .map(([section, texts]) => `${section && `### ${section}\n`}${texts.join('\n')}`.trimEnd());
  return `${[heading, ...parts, ...(saveId ? [`<!-- distill save ${saveId} -->`] : [])].join('\n\n')}\n`;
}

/** The lines under a block's heading, each with the id that it has as a person's own. */
export function parseBlock(block: string): BlockLine[] {
  const [heading, ...rows] = outline(block).rows;
  const lines: Omit<BlockLine, 'id'>[] = [];
  let section = '';
  let last: Omit<BlockLine, 'id'> | undefined;
  let emptyLines = 0;
  for (const { text, fence, level } of rows) {
    if (!fence && (text.trim() === '' || SAVE_MARK.test(text))) {
      emptyLines++;
      continue;
    }
    const title = fence ? undefined : sectionNamed(text, level, heading?.level ?? 2);
    if (title !== undefined) {
      section = title;
      last = SECTIONS.includes(title) ? undefined : { section, text: '' };
      if (last) lines.push(last);
    } else if (last?.text === '') {
      last.text = text;
    } else if (last && (fence === 'inside' || /^\s/.test(text))) {
      last.text += `${emptyLines > 0 ? '\n\n' : '\n'}${text}`;
    } else {
      last = { section, text, afterEmptyLine: emptyLines > 0 };
      lines.push(last);
    }
    emptyLines = 0;
  }
  return withRulesFound(lines).map((line) => ({ ...line, id: itemId(kindOf(line.section), plainText(line.text)) }));
}

/** Words added to the rules' heading would make it a section of one's own, and every rule under it a deleted one. */
function withRulesFound(lines: Omit<BlockLine, 'id'>[]): Omit<BlockLine, 'id'>[] {
  if (lines.some(({ section }) => section === SECTION.rules)) return lines;
  const heading = lines.find(({ section, text }) => text && /^\P{L}*standing rules\b/iu.test(section))?.section;
  return lines.map((line) => (line.section === heading ? { ...line, section: SECTION.rules } : line));
}

/** Equal for lines that differ only as a Markdown formatter makes them differ. It does not reveal the text. */
export function lineKey({ section, text }: Pick<BlockLine, 'section' | 'text'>): string {
  const words = text.replace(/^[ \t]{0,8}[*+] /gm, '- ').replace(/[\s\\*_]/g, '');
  return createHash('sha256').update(`${section}\n${words}`).digest('base64url').slice(0, 22);
}

/** Tells apart what `lineKey` does not: the stars, underscores and backslashes in code, which no formatter touches. */
export function codeKey({ text }: Pick<BlockLine, 'text'>): string {
  const spans = text.split(/`+/).filter((part, at) => at % 2 === 1 && /[\\*_]/.test(part));
  if (spans.length === 0) return '';
  return createHash('sha256').update(spans.join('`').replace(/\s/g, '')).digest('base64url').slice(0, 8);
}

/** A line's words, without its bullet, checkbox, source mark and escapes. */
export function plainText(text: string): string {
  return oneLine(text)
    .replace(BULLET, '')
    .replace(CURRENT, '')
    .replace(/^\[[ xX]\] /, '')
    .replace(SOURCE_MARK, '')
    .replace(/\\(?=[<[\]^(:#>`.)*_=|~+-])/g, '');
}

/** What follows a line's number in a source mark, where the line is another session's. */
export function ofSession(id: string): string {
  return ` of ${id.slice(0, 8).replace(/\W/g, '-')}`;
}

function kindOf(section: string): string {
  if (section === SECTION.rules) return 'rule';
  return section === SECTION.progress ? 'todo' : 'edit';
}

const BY_LETTERS = new Map(SECTIONS.filter(Boolean).map((section) => [lettersOf(section), section]));

/** Blocks that an agent wrote by hand often name their sections in bold. */
function sectionNamed(text: string, level: number, blockLevel: number): string | undefined {
  if (level === 0 && !text.startsWith('**')) return undefined;
  const known = /^[#*\s/:a-z]{1,60}$/i.test(text) ? BY_LETTERS.get(lettersOf(text)) : undefined;
  return known ?? (level > 0 && level <= blockLevel + 1 ? text.slice(level).trim() || undefined : undefined);
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^a-z]/g, '');
}
