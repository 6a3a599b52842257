import { estimateTokenCount } from 'tokenx';
import { wordsOf } from '../ledger/words';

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
/** A line with a smaller share of new words is a repeat. */
const REPEAT = 0.2;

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
  for (const line of order.slice(low + 1)) {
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
  const words = new Map<Candidate, string[]>();
  const wordsIn = (line: Candidate): string[] => {
    if (!words.has(line)) words.set(line, [...wordsOf(line.text)]);
    return words.get(line) ?? [];
  };
  const novelty = (line: Candidate): number => {
    const own = line.whole ? [] : wordsIn(line);
    return own.length === 0 ? 1 : own.filter((word) => !said.has(word)).length / own.length;
  };
  const cost = (line: Candidate | undefined): number =>
    !line || taken.has(line) ? 0 : Buffer.byteLength(line.text) + FRAME + cost(line.needs);
  const bound = (line: Candidate): number => line.weight / (Buffer.byteLength(line.text) + 60) ** 0.5;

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
  const queue = candidates.map((line) => ({ line, tier: line.tier ?? 2, value: bound(line), fresh: -1 }));
  type Entry = (typeof queue)[number];
  const rank = (a: Entry, b: Entry): number => b.tier - a.tier || a.value - b.value;
  queue.sort(rank);
  for (let next = queue.pop(); next && spent < bytes; next = queue.pop()) {
    const entry = next;
    const { line } = entry;
    if (taken.has(line)) continue;
    if (entry.fresh === taken.size || entry.tier < 2) {
      if (cost(line) < bytes) take(line);
      continue;
    }
    const share = novelty(line);
    if (share < REPEAT) {
      repeats++;
      continue;
    }
    Object.assign(entry, { value: bound(line) * share ** 0.5, fresh: taken.size });
    queue.splice(queue.findLastIndex((it) => rank(it, entry) <= 0) + 1, 0, entry);
  }
  return { order: [...taken], repeats };
}
