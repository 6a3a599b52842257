import { estimateTokenCount } from 'tokenx';
import { overlap, wordsOf } from '../ledger/words';

export interface Candidate {
  text: string;
  weight: number;
  /** A lower tier is served first, whatever the weights. The default is 2; rules take 0. */
  tier?: number;
  /** A line without which this one cannot be understood. It must be a candidate too. */
  needs?: Candidate;
  /** Set for a line that is worth as much when its words stand elsewhere already, such as a path. */
  whole?: boolean;
}

export interface Limit {
  tokens: number;
  /** The default is four for each token. */
  bytes?: number;
}

export interface Fitted<Line> {
  text: string;
  tokens: number;
  kept: Line[];
  leftOut: number;
}

/** What a line costs beside its text: its bullet and its source. */
const FRAME = 8;
/** A line is a repeat when one chosen line holds this share of its words. */
const REPEAT = 0.8;

/**
 * Chooses whole lines within a limit: by tier, then by how much each adds to those already chosen for its length.
 * `render` gets them in their original order, with the number left out for lack of room.
 */
export function fitToBudget<Line extends Candidate>(
  candidates: Line[],
  limit: Limit,
  render: (kept: Line[], leftOut: number) => string,
): Fitted<Line> {
  const bytes = Math.min(limit.bytes ?? Infinity, limit.tokens * 4);
  const { order, repeats } = bestFirst(candidates, bytes * 1.3);
  const attempt = (chosen: Candidate[]): Fitted<Line> | undefined => {
    const set = new Set(chosen);
    const kept = candidates.filter((line) => set.has(line));
    const leftOut = candidates.length - repeats - kept.length;
    const text = render(kept, leftOut);
    if (chosen.length > 0 && Buffer.byteLength(text) > bytes) return undefined;
    const tokens = estimateTokenCount(text);
    return chosen.length > 0 && tokens > limit.tokens ? undefined : { text, tokens, kept, leftOut };
  };

  let [low, high] = [0, order.length];
  let best: Fitted<Line> | undefined;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const fitted = attempt(order.slice(0, middle));
    if (fitted) [low, best] = [middle, fitted];
    else high = middle - 1;
  }
  // The line that did not fit may be a long one, with room left for shorter ones after it.
  const chosen = order.slice(0, low);
  let misses = 0;
  // Nothing else takes the room of a rule that was left out.
  const lastTier = (order[low]?.tier ?? 2) === 0 ? 0 : Infinity;
  for (const line of order.slice(low + 1)) {
    if ((line.tier ?? 2) > lastTier) break;
    const room = bytes - Buffer.byteLength(best?.text ?? '');
    if (misses > 5 || line.text.length + FRAME > room || (line.needs && !chosen.includes(line.needs))) continue;
    const fitted = attempt([...chosen, line]);
    if (fitted) chosen.push(line);
    else misses++;
    best = fitted ?? best;
  }
  return best ?? attempt([]) ?? { text: '', tokens: 0, kept: [], leftOut: candidates.length };
}

function bestFirst(candidates: Candidate[], bytes: number): { order: Candidate[]; repeats: number } {
  const said = new Set<string>();
  const taken = new Set<Candidate>();
  const words = new Map(candidates.map((line) => [line, wordsOf(line.text)]));
  const wordsIn = (line: Candidate): Set<string> => words.get(line) ?? new Set();
  const cost = (line: Candidate | undefined): number =>
    !line || taken.has(line) ? 0 : Buffer.byteLength(line.text) + FRAME + cost(line.needs);
  // A longer line says more, but not in proportion; words that are in the text already count for less.
  const valueOf = (line: Candidate): number => {
    let news = line.whole ? 4 : 0;
    for (const word of wordsIn(line)) news += said.has(word) && !line.whole ? 0.65 : 1;
    return (line.weight * news ** 0.45) / (Buffer.byteLength(line.text) + 40) ** 0.8;
  };
  const isRepeat = (line: Candidate): boolean =>
    !line.whole &&
    overlap(wordsIn(line), said) >= REPEAT &&
    [...taken].some((other) => overlap(wordsIn(line), wordsIn(other)) >= REPEAT);

  let spent = 0;
  let repeats = 0;
  const take = (line: Candidate): void => {
    if (taken.has(line)) return;
    if (line.needs) take(line.needs);
    spent += cost(line);
    taken.add(line);
    for (const word of wordsIn(line)) said.add(word);
  };

  // A line's value only falls as others are chosen, so the queue's head is the best once its value is fresh.
  const queue = candidates.map((line) => ({ line, tier: line.tier ?? 2, value: valueOf(line), fresh: -1 }));
  type Entry = (typeof queue)[number];
  const rank = (a: Entry, b: Entry): number => b.tier - a.tier || a.value - b.value;
  queue.sort(rank);
  for (let next = queue.pop(); next && spent < bytes; next = queue.pop()) {
    const entry = next;
    const { line } = entry;
    if (taken.has(line)) continue;
    if (entry.fresh === taken.size || entry.tier < 2) {
      if (entry.tier >= 2 && isRepeat(line)) repeats++;
      else if (cost(line) < bytes) take(line);
      continue;
    }

    Object.assign(entry, { value: valueOf(line), fresh: taken.size });
    queue.splice(queue.findLastIndex((it) => rank(it, entry) <= 0) + 1, 0, entry);
  }
  return { order: [...taken], repeats };
}
