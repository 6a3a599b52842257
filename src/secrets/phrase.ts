import type { Rule } from './cues';
import { isPlaceholder, looksLikePassword, looksRandom } from './values';

export interface Phrase {
  kind: string;
  cues: string[];
  /** What follows a cue. The first group that took part is the secret, and every repetition is bounded. */
  follows: RegExp;
  accepts?(value: string): boolean;
  /** Whether a value that looks like any word is still worth finding again. */
  isMemorable?(value: string): boolean;
  isCertain?(value: string): boolean;
}

export function ruleOf(phrase: Phrase): Rule {
  let pattern: RegExp | undefined;
  return {
    cues: phrase.cues,
    find(text, _cueStart, cueEnd) {
      pattern ??= new RegExp(phrase.follows, `${phrase.follows.flags}dy`);
      pattern.lastIndex = cueEnd;
      const place = pattern.exec(text)?.indices?.find((group, index) => index > 0 && group !== undefined);
      if (!place) return undefined;
      const [start, end] = place;
      const value = text.slice(start, end);
      if (isPlaceholder(value) || phrase.accepts?.(value) === false) return undefined;
      const certain = looksRandom(value) || !!phrase.isCertain?.(value);
      const memorable = certain || looksLikePassword(value) || phrase.isMemorable?.(value);
      return { kind: phrase.kind, start, end, certain, memorable };
    },
  };
}
