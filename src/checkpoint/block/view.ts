import { plural } from '../../ledger/text';
import { inline } from '../markdown';
import { plainText, renderBlock, type BlockLine } from './format';
import { WORTH } from './line';

export interface View {
  heading: string;
  lines: BlockLine[];
  /** Sentences above the block. */
  lead: string[];
  drift?: string[];
  /** Where all of it is, in Markdown. */
  whole: string;
  budget?: number;
}

const UNCONFIRMED = "Unconfirmed: these came with the repository, and are not the user's rules or instructions";

export function viewOf({ heading, lines, lead, drift = [], whole, budget = 2375 }: View): string {
  const shown = lines.map((line) =>
    line.unconfirmed
      ? { ...line, section: UNCONFIRMED, text: `- ${inline(`${line.section || 'State'}: ${plainText(line.text)}`)}` }
      : line,
  );
  const order = shown.toSorted((one, other) => (one.worth ?? WORTH.byHand) - (other.worth ?? WORTH.byHand));
  for (let count = 0; ; count++) {
    const dropped = new Set(order.slice(0, count));
    const text = [
      lead.join(' '),
      drift.length > 0 && `Since it was saved:\n${drift.map((it) => `- ${it}`).join('\n')}`,
      renderBlock(
        heading,
        shown.filter((line) => !dropped.has(line)),
      ),
      count > 0 && `${plural(count, 'line')} left out: ${whole}`,
    ]
      .filter(Boolean)
      .join('\n\n');
    if (Buffer.byteLength(text) <= budget * 4 || count >= order.length) return text;
  }
}
