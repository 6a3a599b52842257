import { overlap, wordsOf } from '../../ledger/words';
import { plainText, SECTION, type BlockLine } from './format';

export interface LiftedFact {
  id: string;
  kind: 'Decision' | 'Number' | 'Deadline' | 'Fix' | 'Gotcha';
  /** Markdown on one line, without a source mark, which means nothing outside its session. */
  text: string;
}

const DEADLINE =
  /\b(?:deadline|due (?:by|on|date)|(?:by|before) (?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d{4}-\d\d-\d\d))\b/i;

/** The lines of a block that are still worth knowing once its work is over. */
export function liftable(lines: BlockLine[]): LiftedFact[] {
  return lines.flatMap((line) => {
    const kind = kindOf(line);
    const text = line.text
      .replace(/\s+/g, ' ')
      .replace(/^[-*+] (?:\[[ xX]\] )?/, '')
      .replace(/ \[(?:L\d+[^\]]{0,60}|terminal|edit)\]/g, '')
      .trim();
    return kind && text && !line.unconfirmed && !line.text.includes('```') ? [{ id: line.id, kind, text }] : [];
  });
}

function kindOf({ section, text }: BlockLine): LiftedFact['kind'] | undefined {
  if (section === SECTION.decisions) return 'Decision';
  if (section === SECTION.gotchas) return 'Gotcha';
  if (section === SECTION.accomplished && text.startsWith('- Fixed')) return 'Fix';
  if (section !== SECTION.state && DEADLINE.test(text)) return 'Deadline';
  return section === SECTION.numbers ? 'Number' : undefined;
}

const REJECTION =
  /\b(?:instead of|rather than|in place of|no longer (?:use|using|need)|(?:switch|mov|migrat)\w{0,3} (?:away )?from|(?:replac|dropp?|abandon|revert)(?:e|ed|ing)?) ([^,;:(]{1,60}?)(?= (?:to|with|for|because|since|as|so|and|in)\b|[,;:(]|\.?$|\. )/gi;
const LABEL = /^(?:Agent|User|The approved plan) said: /;

/**
 * Gives the test of whether this decision overturns an earlier one: it turns down, by name, what that one chose.
 * Undefined for a decision that turns nothing down.
 */
export function overturning(later: string): ((earlier: string) => boolean) | undefined {
  const words = plainText(later).replace(LABEL, '');
  const rejected = [...words.matchAll(REJECTION)].map(([, name = '']) => wordsOf(name));
  if (rejected.length === 0) return undefined;
  return (earlier) => {
    const earlierWords = plainText(earlier).replace(LABEL, '');
    const [choice = ''] = earlierWords.replace(REJECTION, '').split(/\b(?:because|since|not|over)\b/i);
    const chosen = wordsOf(choice);
    return earlierWords !== words && rejected.some((name) => overlap(name, chosen) === 1);
  };
}
