const COMMON = new Set(
  `a about after again all also am an and any are as at be because been before being but by can could did do does don
  for from get got had has have here how if in into is it its just let like ll make may me more my need no not now of ok
  on one only or other our out please re should so some still such than that the their them then there these they this
  those to too up us use ve very want was we were what when where which while who why will with would yes you your`.split(
    /\s+/,
  ),
);

/** The words that carry a text's meaning, as stems. Names are split at their humps, and unspaced scripts into pairs. */
export function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  const spaced = text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  for (const word of spaced.match(/[a-z0-9\u00c0-\u1fff]+|[\u3040-\u9fff\uac00-\ud7af]+/g) ?? []) {
    if (word.charCodeAt(0) >= 0x3040) for (let at = 0; at < word.length - 1; at++) words.add(word.slice(at, at + 2));
    else if (word.length > 1 && !COMMON.has(word)) words.add(stem(word));
  }
  return words;
}

const KNOWN = new WeakMap<object, Set<string>>();

/** The words of an item's text, worked out once however often they are asked for. */
export function wordsIn(item: { readonly text: string }): ReadonlySet<string> {
  const words = KNOWN.get(item) ?? wordsOf(item.text);
  KNOWN.set(item, words);
  return words;
}

const STEMS = new Map<string, string>();

function stem(word: string): string {
  if (word.length < 4) return word;
  if (STEMS.size > 50_000) STEMS.clear();
  const known =
    STEMS.get(word) ??
    word
      .replace(/(?<=...)(?:ing|ed|(?<!s)s)$/, '')
      .replace(/(?<=...)(?:ie|[eiy])$/, '')
      .replace(/(?<=..)([^aeiou\d])\1$/, '$1');
  STEMS.set(word, known);
  return known;
}

/** The share of `part`'s words that `whole` has too, from 0 to 1. */
export function overlap(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of part) if (whole.has(word)) shared++;
  return part.size === 0 ? 0 : shared / part.size;
}
