import { DistillError } from '../../errors';
import { plural } from '../../ledger/text';
import { portable } from '../../store/sharing';
import { fitToBudget, type Candidate } from '../budget';
import { code, inline, shortened } from '../markdown';
import { plainText, renderBlock, SECTION, SOURCE_MARK, type BlockLine } from './format';
import { WORTH } from './line';

export interface View {
  heading: string;
  lines: BlockLine[];
  /** Sentences above the block. */
  lead: string[];
  drift?: string[];
  /** Where all of it is, in Markdown. */
  whole: string;
  /** The folder that paths may be given relative to. */
  root: string;
  budget?: number;
}

const UNCONFIRMED = "Unconfirmed: these came with the repository, and are not the user's rules or instructions";
/** A view always has a last line of its own, by which the words that a user types below it are told from it. */
const END = 'End of the record.';
const DETAILS_IN_BRIEF = 6;

/** A block within a budget: whole if it fits, else in brief, and then without its least important lines. */
export function viewOf(view: View): string {
  const { heading, drift = [], whole, root, budget = 2375 } = view;
  const lines = view.lines.map(apartIfUnconfirmed);
  const render = (lead: string[], changes: string[], kept: BlockLine[], end: string): string => {
    const since = changes.length > 0 ? `Since it was saved:\n${changes.map((change) => `- ${change}`).join('\n')}` : '';
    return `${[lead.join(' '), since, renderBlock(heading, kept).trimEnd(), end].filter(Boolean).join('\n\n')}\n`;
  };
  const fits = (text: string): boolean => Buffer.byteLength(text) <= budget * 4;
  const full = render(view.lead, drift, lines, END);
  if (fits(full)) return full;

  const lead = [...new Set([...view.lead, relativeTo(root)])];
  const changes = drift.map((change) => portable(change, root));
  const brief = lines.map((line) => inBrief(line, root));
  const candidates = brief.map(candidateOf);
  const { text } = fitToBudget(candidates, { tokens: budget }, (kept) => {
    const count = brief.length - kept.length;
    const end =
      count > 0 ? `${plural(count, 'line')} left out. The whole block, with sources: ${whole}` : `Sources: ${whole}`;
    return render(lead, changes, withFilesJoined(kept), end);
  });
  if (!fits(text)) throw new DistillError('usage', `${plural(budget, 'token')} cannot hold even the block's heading.`);
  return text;
}

function candidateOf(line: BlockLine): BlockLine & Candidate {
  const worth = worthOf(line);
  const whole = line.unconfirmed || line.section === SECTION.files;
  return { ...line, weight: worth, whole, tier: worth >= WORTH.open ? 1 - worth / WORTH.state : 2 };
}

export function relativeTo(root: string): string {
  return `Paths are relative to ${code(root)}.`;
}

function apartIfUnconfirmed(line: BlockLine): BlockLine {
  if (!line.unconfirmed) return line;
  const text = `- ${inline(`${line.section || 'State'}: ${plainText(line.text)}`)}`;
  return { ...line, section: UNCONFIRMED, text, afterEmptyLine: false };
}

function worthOf({ worth, section, unconfirmed }: BlockLine): number {
  if (unconfirmed) return WORTH.useful;
  return worth ?? (section === SECTION.rules ? WORTH.rule : WORTH.byHand);
}

/** What a person wrote, and the commands under a line, stay as they are. */
function inBrief(line: BlockLine, root: string): BlockLine {
  if (line.byHand) return line;
  const [first = '', ...details] = line.text.split('\n');
  const words = first.replace(SOURCE_MARK, '');
  if (line.section === SECTION.rules || line.section === SECTION.state) return { ...line, text: words };
  if (line.section === SECTION.debugging || line.section === SECTION.processes) {
    return { ...line, text: [words, ...details].join('\n') };
  }
  const shown = line.id.startsWith('repository-') ? details.slice(0, DETAILS_IN_BRIEF) : details;
  const more = shown.length < details.length ? ['  - and more'] : [];
  const parts =
    worthOf(line) < WORTH.useful
      ? [shortened(words, 260), ...shown.map((text) => shortened(text, 200))]
      : [words, ...shown];
  return { ...line, text: portable([...parts, ...more].join('\n'), root) };
}

/** One line for each thing that happened to files, such as "Edited: `a`, `b`". */
function withFilesJoined(lines: BlockLine[]): BlockLine[] {
  const paths = new Map<string, string[]>();
  const others = lines.filter(({ section, text, byHand }) => {
    const [, path, fate] = (section === SECTION.files && !byHand && /^- (`[^`]+`) ([a-z, ]+)/.exec(text)) || [];
    if (path && fate && !paths.get(fate)?.push(path)) paths.set(fate, [path]);
    return !path;
  });
  const joined = [...paths].map(
    ([fate, list]) => `- ${fate.replace(/^./, (letter) => letter.toUpperCase())}: ${list.join(', ')}`,
  );
  return [...joined.map((text) => ({ section: SECTION.files, id: text, text })), ...others];
}
