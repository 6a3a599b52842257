import { oneLine } from '../../ledger/text';
import { overlap, wordsOf } from '../../ledger/words';
import { plainText, SECTION, SOURCE_MARK, type BlockLine } from './format';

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
    const text = oneLine(line.text.replace(SOURCE_MARK, ''))
      .replace(/^[-*+] (?:\[[ xX]\] )?/, '')
      .trim();
    return kind && text && !line.unconfirmed && !line.text.includes('```') ? [{ id: line.id, kind, text }] : [];
  });
}

function kindOf({ section, text }: BlockLine): LiftedFact['kind'] | undefined {
  if (section === SECTION.decisions) return 'Decision';
  if (section === SECTION.gotchas) return 'Gotcha';
  if (section === SECTION.accomplished && /^- (?:Fixed|Probably fixed)/.test(text)) return 'Fix';
  if (section !== SECTION.state && DEADLINE.test(text)) return 'Deadline';
  return section === SECTION.numbers ? 'Number' : undefined;
}

const REJECTION =
  /\b(?:instead of|rather than|in place of|no longer (?:use|using|need)|(?:switch|mov|migrat)\w{0,3} (?:away )?from|(?:replac|dropp?|abandon|revert)(?:e|ed|ing)?) ([^,;:(]{1,60}?)(?= (?:to|with|for|because|since|as|so|and|in)\b|[,;:(]|\.?$|\. )/gi;
const LABEL = /^(?:Agent|User|The approved plan) said: /;

/**
 * The places of the decisions that a later one overturns: it turns down, by name, what they chose. Only those for which
 * `isCurrent` holds can overturn another.
 */
export function overturnedIn(decisions: string[], isCurrent: (decision: string) => boolean = () => true): Set<number> {
  const said = decisions.map(saidIn);
  const rejections = decisions.flatMap((decision, place) =>
    isCurrent(decision)
      ? [...(said[place] ?? '').matchAll(REJECTION)].map(([, name = '']) => ({ place, name: wordsOf(name) }))
      : [],
  );
  const overturned = new Set<number>();
  if (rejections.length === 0) return overturned;

  const choices = said.map(choiceIn);
  const placesByWord = new Map<string, number[]>();
  for (const [place, choice] of choices.entries()) {
    for (const word of choice) {
      if (!placesByWord.get(word)?.push(place)) placesByWord.set(word, [place]);
    }
  }
  for (const { place, name } of rejections) {
    const [rarest = []] = [...name].map((word) => placesByWord.get(word) ?? []).sort((a, b) => a.length - b.length);
    for (const earlier of rarest) {
      if (earlier >= place) break;
      if (overturned.has(earlier) || said[earlier] === said[place]) continue;
      if (overlap(name, choices[earlier] ?? new Set()) === 1) overturned.add(earlier);
    }
  }
  return overturned;
}

/** A line's words without its speaker. */
export function saidIn(line: string): string {
  return plainText(line).replace(LABEL, '');
}

function choiceIn(decision: string): Set<string> {
  return wordsOf(decision.replace(REJECTION, '').split(/\b(?:because|since|not|over)\b/i, 1)[0] ?? '');
}
