import { estimateTokenCount } from 'tokenx';
import { overlap, wordsIn } from '../ledger/words';

export interface Candidate {
  text: string;
  /** The heading that the words stood under in their message. */
  lead?: string;
  weight: number;
  /** A lower tier is served first, whatever the weights. The default is 2; rules take 0. */
  tier?: number;
  /** The lines without which this one cannot be understood. They are candidates too; what they need does not follow. */
  needs?: Candidate[];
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
/** Counted against each line too, so that scraps do not win by being short. */
const HANDICAP = 30;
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
  const { order, repeats } = bestFirst(candidates, bytes * 1.15);
  const tokensOf = tokenCounter();
  const attempt = (chosen: Candidate[][]): Fitted<Line> | undefined => {
    const set = new Set(chosen.flat());
    const kept = candidates.filter((line) => set.has(line));
    const leftOut = candidates.length - repeats - kept.length;
    const text = render(kept, leftOut);
    if (chosen.length > 0 && Buffer.byteLength(text) > bytes) return undefined;
    const tokens = tokensOf(text);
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
  const lastTier = tierOf(order[low]?.[0]) === 0 ? 0 : Infinity;
  for (const bundle of order.slice(low + 1)) {
    if (tierOf(bundle[0]) > lastTier || misses > 3) break;
    if (sizeOf(bundle[0]) > bytes - Buffer.byteLength(best?.text ?? '')) continue;
    const fitted = attempt([...chosen, bundle]);
    if (fitted) chosen.push(bundle);
    else misses++;
    best = fitted ?? best;
  }
  return best ?? attempt([]) ?? { text: '', tokens: 0, kept: [], leftOut: candidates.length };
}

/** Counts each line of a text once, since one attempt differs from the next in few of them. */
function tokenCounter(): (text: string) => number {
  const known = new Map<string, number>();
  return (text) =>
    text.split(/(?<=\n)(?=\S)/).reduce((sum, line) => {
      const tokens = known.get(line) ?? estimateTokenCount(line);
      known.set(line, tokens);
      return sum + tokens;
    }, 0);
}

/** A line, and those that it needs. */
type Bundle = [Candidate, ...Candidate[]];

function tierOf(line: Candidate | undefined): number {
  return line?.tier ?? 2;
}

function sizeOf({ text }: Candidate): number {
  return Buffer.byteLength(text) + FRAME;
}

/** Paths, hashes and code use up the tokens of a budget long before its bytes. */
function priceOf({ lead, text, whole }: Candidate): number {
  const words = lead && !whole ? `${lead}: ${text}` : text;
  return Math.max(Buffer.byteLength(words), estimateTokenCount(words) * 4) + FRAME;
}

function bestFirst(candidates: Candidate[], bytes: number): { order: Bundle[]; repeats: number } {
  const said = new Set<string>();
  const taken = new Set<Candidate>();
  const bundleOf = (line: Candidate): Bundle => [line, ...(line.needs ?? [])];
  const newIn = (line: Candidate): Candidate[] => bundleOf(line).filter((it) => !taken.has(it));
  const cost = (line: Candidate, measure = sizeOf): number => newIn(line).reduce((sum, it) => sum + measure(it), 0);
  const prices = new Map<Candidate, number>();
  const knownPrice = (line: Candidate): number => {
    const price = prices.get(line) ?? priceOf(line);
    prices.set(line, price);
    return price;
  };
  // A longer line says more, but not in proportion; words that are in the text already count for less.
  const gainOf = (line: Candidate): number => {
    let news = line.whole ? 4 : 0;
    for (const word of wordsIn(line)) news += said.has(word) && !line.whole ? 0.6 : 1;
    return (line.weight * news ** 0.35) / (sizeOf(line) + HANDICAP) ** 0.1;
  };
  const valueOf = (line: Candidate, measure: typeof sizeOf): number =>
    newIn(line).reduce((sum, it) => sum + gainOf(it), 0) / (cost(line, measure) + HANDICAP * newIn(line).length);
  const isRepeat = (line: Candidate): boolean =>
    !line.whole &&
    overlap(wordsIn(line), said) >= REPEAT &&
    [...taken].some((other) => overlap(wordsIn(line), wordsIn(other)) >= REPEAT);

  const order: Bundle[] = [];
  let spent = 0;
  let repeats = 0;
  // A line's value mostly falls as others are chosen, so the queue's head is the best once its value is fresh.
  // Its size stands in for its price until then, which is never lower and is slow to count.
  const queue = candidates.map((line) => ({ line, tier: tierOf(line), value: valueOf(line, sizeOf), fresh: -1 }));
  type Entry = (typeof queue)[number];
  const rank = (a: Entry, b: Entry): number => b.tier - a.tier || a.value - b.value;
  queue.sort(rank);
  for (let next = queue.pop(); next && spent < bytes; next = queue.pop()) {
    const entry = next;
    const { line } = entry;
    if (taken.has(line)) continue;
    if (entry.fresh !== taken.size && entry.tier >= 2) {
      Object.assign(entry, { value: valueOf(line, knownPrice), fresh: taken.size });
      queue.splice(queue.findLastIndex((it) => rank(it, entry) <= 0) + 1, 0, entry);
    } else if (entry.tier >= 2 && isRepeat(line)) repeats++;
    else if (cost(line) < bytes) {
      spent += cost(line);
      order.push(bundleOf(line));
      for (const it of newIn(line)) {
        taken.add(it);
        for (const word of wordsIn(it)) said.add(word);
      }
    }
  }
  return { order, repeats };
}
