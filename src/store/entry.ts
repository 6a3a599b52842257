import { BULLET, SAVE_MARK } from '../checkpoint/block/format';
import { dayOf, parseHeading, type Heading } from '../checkpoint/block/heading';
import { outline, type Row } from '../checkpoint/block/outline';
import { DistillError } from '../errors';
import { FORMAT } from './format';
import { parseFrontMatter, withFrontMatter } from './front-matter';

/** A knowledge file. Changes are splices into `text`, so that every other byte stays as it is. */
export interface Entry {
  text: string;
  type?: string;
  title?: string;
  blocks: Span[];
  /** Every anchor outside code fences, those of prose too. */
  anchors: string[];
  rows: Row[];
  /** Why it must not be written to, as a sentence. */
  refusal?: string;
  /** A sentence on a block that cannot be found, because its heading has lost its anchor. */
  lostBlock?: string;
}

export interface Span extends Heading {
  start: number;
  end: number;
  /** The number of its heading's line, from 1. */
  line: number;
  saveId?: string;
}

const ANY_ANCHOR = /\s(\^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,160})\s{0,8}$/u;

/** It never throws: an entry that cannot be written to safely is still read as far as it goes. */
export function parseEntry(text: string, path: string): Entry {
  const { data, refusal: broken } = frontMatterOf(text, path);
  const { rows, unclosed } = outline(text);
  // A list made of YAML aliases can take years to turn into a number.
  const format = typeof data.format === 'object' && data.format ? NaN : Number(data.format ?? FORMAT);
  let refusal = broken;
  if (unclosed) refusal = `The code fence on line ${unclosed} of ${path} is never closed.`;
  if (!(format <= FORMAT))
    refusal = `${path} has a newer format than ${FORMAT}; update Session Distiller to change it.`;
  const headings = rows.flatMap((row, index) => {
    const heading = row.level > 0 ? parseHeading(row.text) : undefined;
    return heading ? [{ heading, index }] : [];
  });
  const blocks = headings.map(({ heading, index }, at) => ({
    ...heading,
    line: index + 1,
    ...extentOf(rows.slice(index, headings[at + 1]?.index)),
  }));
  const anchors = rows.flatMap((row) => (row.fence ? [] : (anchorIn(row) ?? [])));
  const [type, title] = [data.type, data.title].map((value) => (typeof value === 'string' ? value : undefined));
  return { text, type, title, blocks, anchors, rows, refusal, lostBlock: lostBlockIn(rows, blocks, path) };
}

function lostBlockIn(rows: Row[], blocks: Span[], path: string): string | undefined {
  const found = new Set([undefined, ...blocks.map(({ saveId }) => saveId)]);
  const at = rows.findIndex(({ fence, text }) => !fence && !found.has(SAVE_MARK.exec(text)?.[1]));
  if (at < 0) return undefined;
  const remedy = 'end its heading with one such as ^compact-resume-YYYY-MM-DD-name';
  return `The block that ends on line ${at + 1} of ${path} has lost its anchor; ${remedy}.`;
}

export function newEntry(title: string, time: number): string {
  const [created, updated] = [dayOf(time), dayOf(time)];
  return withFrontMatter({ type: 'project', title, tags: [], created, updated, format: FORMAT }, `\n# ${title}\n`);
}

/** Replaces a block, or adds one at the end. */
export function withBlock(text: string, block: string, replaced?: Pick<Span, 'start' | 'end'>): string {
  if (replaced) return text.slice(0, replaced.start) + inLineBreaksOf(text, block) + text.slice(replaced.end);
  return text + inLineBreaksOf(text, gapAfter(text) + block);
}

/** Takes the empty line above the block with it, so that adding and removing a block changes nothing. */
export function withoutBlock(text: string, { start, end }: Pick<Span, 'start' | 'end'>): string {
  const before = text.slice(0, start);
  const isSpacedBelow = /^(?:\r?\n|$)/.test(text.slice(end, end + 2));
  return (isSpacedBelow ? before.replace(/(?<=\n)\r?\n$/, '') : before) + text.slice(end);
}

/** Changes only the value of an `updated` line that the front matter already has. */
export function withUpdated(text: string, path: string, time: number): string {
  const { before, raw, body } = parseFrontMatter(text, path);
  return before + raw.replace(/^(updated:[ \t]*['"]?)\d{4}-\d\d-\d\d(?=['"]?\s)/im, `$1${dayOf(time)}`) + body;
}

export function inLineBreaksOf(text: string, addition: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? addition.replace(/\r?\n/g, '\r\n') : addition;
}

/** The line breaks that leave one empty line after the text. */
export function gapAfter(text: string): string {
  if (/^\ufeff?$|\n\r?\n$/.test(text.slice(-3))) return '';
  return text.endsWith('\n') ? '\n' : '\n\n';
}

function frontMatterOf(text: string, path: string): { data: Record<string, unknown>; refusal?: string } {
  try {
    const fields = Object.entries(parseFrontMatter(text, path).data);
    return { data: Object.fromEntries(fields.map(([key, value]) => [key.toLowerCase(), value])) };
  } catch (error) {
    if (error instanceof DistillError) return { data: {}, refusal: error.message };
    throw error;
  }
}

/**
 * `rows` run from a block's heading to the next block's. The block ends at its save mark, unless a person went on
 * with its list below that. Then, and where there is no mark, it ends before the next heading of its own rank or
 * the next paragraph with an anchor.
 */
function extentOf(rows: Row[]): Pick<Span, 'start' | 'end' | 'saveId'> {
  const { level = 2, start = 0, text = '' } = rows[0] ?? {};
  const mark = rows.findIndex((row) => !row.fence && SAVE_MARK.test(row.text));
  const from = Math.max(mark, 0) + 1;
  const following = rows.find((row, index) => index >= from && row.text.trim() !== '');
  const goesOn = mark < 0 || (following && (BULLET.test(following.text) || following.level > level));
  let stop = goesOn ? rows.findIndex((row, index) => index >= from && endsBlock(row, level)) : from;
  if (stop < 0) stop = rows.length;
  else if (goesOn && rows[stop]?.level === 0) stop = startOfParagraph(rows, stop, from);
  const last = rows.slice(0, stop).findLast((row) => row.text.trim() !== '');
  return {
    start: text.startsWith('\ufeff') ? start + 1 : start,
    end: last?.end ?? start,
    saveId: SAVE_MARK.exec(rows[mark]?.text ?? '')?.[1],
  };
}

function endsBlock(row: Row, level: number): boolean {
  if (row.fence) return false;
  return (row.level > 0 && row.level <= level) || (!BULLET.test(row.text.trimStart()) && anchorIn(row) !== undefined);
}

function startOfParagraph(rows: Row[], last: number, from: number): number {
  const gap = rows.findLastIndex((row, index) => index < last && !row.fence && row.text.trim() === '');
  return gap >= from ? gap : last;
}

function anchorIn({ text, level }: Row): string | undefined {
  if (!text.includes('^')) return undefined;
  const own = level > 0 ? parseHeading(text)?.anchor : undefined;
  const other = ANY_ANCHOR.exec(` ${text.slice(-200)}`)?.[1];
  return own ?? (other?.startsWith('^compact-resume-') ? undefined : other);
}
