import { clip, codeLine } from '../text';
import { blocksOf, plain, rowText, type Block } from './outline';
import { asLead, LONGEST_QUOTE, splitSentences } from './sentences';

/** A piece of a message that can be quoted alone: a few sentences that belong together, or a short list whole. */
export interface Passage {
  text: string;
  /** The heading or the "…:" line that it stands under. */
  lead?: string;
  form: 'prose' | 'item' | 'list' | 'table' | 'code';
  /** Its writer set a whole statement in bold. */
  stressed: boolean;
}

/** A block, with the list, table or code that it introduces. */
interface Branch {
  block: Block;
  under: Branch[];
}

const DEEPEST = 6;
/** A list of more items is data, as a table is. */
const LONGEST_LIST = 14;
/** The lengths up to which a list, a list item and a run of sentences are quoted whole. */
const WHOLE = { list: 400, item: 260, prose: 340 };
const LEANS_BACK =
  /^(?:This|That|These|Those|It|Its|They|So|But|And|Which|Otherwise|However|Instead|Then|Both|Because|Same)\b/;
const STRESSED = /\*\*[^*\s]+(?: [^*\s]+){3,30}\*\*/;

export function passagesOf(message: string): Passage[] {
  const passages: Passage[] = [];
  let heading: string | undefined;
  for (const branch of branchesOf(blocksOf(message))) {
    const isHeading = branch.block.kind === 'heading';
    const title = isHeading ? asLead(textOf(branch.block)) : undefined;
    if (!title || branch.under.length > 0) addBranch(passages, branch, isHeading ? undefined : heading);
    if (isHeading) heading = branch.under.length > 0 ? undefined : title;
  }
  return passages;
}

function branchesOf(blocks: Block[]): Branch[] {
  const roots: Branch[] = [];
  const path: Branch[] = [];
  for (const block of blocks) {
    const branch = { block, under: [] };
    for (let last = path.at(-1); last && !holds(last, block); last = path.at(-1)) path.pop();
    (path.at(-1)?.under ?? roots).push(branch);
    if (path.length < DEEPEST) path.push(branch);
  }
  return roots;
}

function holds({ block: parent, under }: Branch, block: Block): boolean {
  if (parent.kind === 'code' || parent.kind === 'row' || block.kind === 'heading') return false;
  if (parent.kind === 'item' && block.depth > parent.depth) return true;
  if (block.kind === 'paragraph' || block.depth < parent.depth) return false;
  // Some agents do not indent the bullets under a numbered line.
  if (parent.kind === 'item') return block.kind === 'item' ? parent.numbered && !block.numbered : under.length === 0;
  return parent.kind === 'heading' || /[:：](?:\*\*)?$/.test(parent.text);
}

function addBranch(passages: Passage[], { block, under }: Branch, lead: string | undefined): void {
  if (block.kind === 'code' || block.kind === 'row') {
    const text = textOf(block);
    const form = block.kind === 'row' ? 'table' : 'code';
    if (text && (lead || form === 'table'))
      passages.push({ text: clip(text, LONGEST_QUOTE), lead, form, stressed: false });
    return;
  }
  const parts = thoughtsOf(block.text, block.kind === 'item');
  const opening = under.length > 0 ? parts.pop() : undefined;
  // What it introduced was a quotation, which is not kept.
  if (!opening && block.kind === 'paragraph' && /^.{0,60}[:：]$/.test(parts.at(-1)?.text ?? '')) parts.pop();
  const title = block.kind === 'item' ? /^\*\*([^*]{2,100})\*\*/.exec(block.text)?.[1] : undefined;
  for (const [index, part] of parts.entries()) {
    const own = index > 0 && title ? plain(title).replace(/[.:]$/, '') : lead;
    addProse(passages, { ...part, lead: own, form: block.kind === 'item' ? 'item' : 'prose' });
  }
  if (!opening) return;
  const whole = joined(opening.text, under);
  if (whole.length <= WHOLE.list && whole !== opening.text) {
    const kinds = under.map((it) => it.block.kind);
    const form = kinds.includes('row') ? 'table' : kinds.includes('code') ? 'code' : 'list';
    passages.push({ ...opening, text: whole, lead, form });
    return;
  }
  const inner = asLead(opening.text);
  if (!inner || (whole === opening.text && block.kind === 'item')) passages.push({ ...opening, lead, form: 'prose' });
  const first = passages.length;
  for (const branch of under) addBranch(passages, branch, inner ?? lead);
  if (under.length > LONGEST_LIST) for (const passage of passages.slice(first)) passage.form = 'table';
}

/** A paragraph that opens with "That…" stays with the one before it. */
function addProse(passages: Passage[], passage: Passage): void {
  const previous = passages.at(-1);
  const follows = passage.form === 'prose' && previous?.form === 'prose' && previous.lead === passage.lead;
  if (follows && LEANS_BACK.test(passage.text) && previous.text.length + passage.text.length < WHOLE.prose) {
    previous.text += ` ${passage.text}`;
    previous.stressed ||= passage.stressed;
  } else passages.push(passage);
}

/** A line's sentences. One that leans on the one before, or explains a headline in bold, stays with it. */
function thoughtsOf(line: string, isItem: boolean): Pick<Passage, 'text' | 'stressed'>[] {
  const thoughts: Pick<Passage, 'text' | 'stressed'>[] = [];
  for (const sentence of splitSentences(line)) {
    const [text, stressed] = [plain(sentence), STRESSED.test(sentence)];
    const previous = thoughts.at(-1);
    const belongs = isItem || LEANS_BACK.test(text) || (previous?.stressed && previous.text.length < 80);
    if (previous && belongs && previous.text.length + text.length < (isItem ? WHOLE.item : WHOLE.prose)) {
      previous.text += ` ${text}`;
      previous.stressed ||= stressed;
    } else thoughts.push({ text: clip(text, LONGEST_QUOTE), stressed });
  }
  return thoughts;
}

/** A list on one line. What stands under one of its items goes in brackets. */
function joined(opening: string, under: Branch[], nested = false): string {
  const parts = under.map((it) => joined(textOf(it.block), it.under, true)).filter(Boolean);
  if (parts.length === 0) return opening;
  const list = parts.reduce((all, part) => `${all}${/[.!?。]$/.test(all) ? '' : ';'} ${part}`);
  if (nested && parts.length > 1) return `${opening.replace(/[:：]$/, '')} (${list})`;
  return `${opening}${/[.:：。]$/.test(opening) ? '' : ':'} ${list}`;
}

function textOf(block: Block): string {
  if (block.kind === 'row') return rowText(block);
  return block.kind === 'code' ? codeText(block.lines) : plain(block.text);
}

/** A command or a small piece of data finishes the sentence that introduces it. Longer code is not quoted. */
function codeText(lines: string[]): string {
  if (lines.length > (lines[0] === '{' ? 16 : 4)) return '';
  const code = codeLine(lines.join(' ; ').replace(/([,{[(]) ;|; ([}\])])/g, '$1$2'));
  return code && code.length <= 300 && !code.includes('`') ? `\`${code}\`` : '';
}
