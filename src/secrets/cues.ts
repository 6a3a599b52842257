import type { Finding } from './finding';

/** A way to tell a secret by what stands around it. It is tried only where one of its cues stands. */
export interface Rule {
  /** In lower case, and of two characters or more. They match in any case, also inside a word. */
  cues: string[];
  /** The cue runs from `start` to `end`. */
  find(text: string, start: number, end: number): Finding | undefined;
}

/** Five bits of each of three characters, which are the same for a letter's two cases. */
const TRIGRAMS = 2 ** 15;

/** Makes a search that reads the text once, however many rules there are. */
export function searchFor(rules: Rule[]): (text: string) => Finding[] {
  const cuesByOpening = new Map<number, { cue: string; rule: Rule }[]>();
  /** For each trigram, one bit for each character that can follow it in a cue. */
  const fourths = new Int32Array(TRIGRAMS);
  for (const rule of rules) {
    for (const cue of rule.cues) {
      for (const opening of openingsOf(cue)) {
        cuesByOpening.set(opening, (cuesByOpening.get(opening) ?? []).concat({ cue, rule }));
        fourths[opening] = (fourths[opening] ?? 0) | (cue.length > 3 ? 1 << cue.charCodeAt(3) : -1);
      }
    }
  }
  /** A rule is not tried again inside what it has found in the same text. */
  const foundUpTo = new Map<Rule, number>();
  const reused = Buffer.allocUnsafe(64 * 1024);

  function tryRulesAt(text: string, start: number, findings: Finding[]): void {
    for (const { cue, rule } of cuesByOpening.get(trigramAt(text, start)) ?? []) {
      if (!standsAt(text, start, cue) || (findings.length > 0 && start < (foundUpTo.get(rule) ?? 0))) continue;
      const finding = rule.find(text, start, start + cue.length);
      if (!finding) continue;
      if (findings.push(finding) === 1) foundUpTo.clear();
      foundUpTo.set(rule, finding.end);
    }
  }

  return (text) => {
    const findings: Finding[] = [];
    // The characters' low bytes are several times quicker to walk than the string.
    const bytes = text.length <= reused.length ? reused : Buffer.allocUnsafe(text.length);
    const end = bytes.write(text, 'latin1');
    for (let at = nextOpening(bytes, 0, end, fourths); at >= 0; at = nextOpening(bytes, at + 1, end, fourths)) {
      tryRulesAt(text, at, findings);
    }
    return findings;
  };
}

/** A Latin or Cyrillic capital stands 32 places before its small letter. */
function standsAt(text: string, start: number, cue: string): boolean {
  for (let at = cue.length - 1; at >= 0; at--) {
    const unit = text.charCodeAt(start + at);
    const wanted = cue.charCodeAt(at);
    if (unit !== wanted && (wanted < 97 || unit !== wanted - 32)) return false;
  }
  return true;
}

function nextOpening(bytes: Uint8Array, from: number, end: number, fourths: Int32Array): number {
  for (let at = from, trigram = 0; at < end; at++) {
    const unit = bytes[at] ?? 0;
    if ((fourths[trigram] ?? 0) & (1 << unit) && at >= from + 3) return at - 3;
    trigram = ((trigram << 5) | (unit & 31)) & (TRIGRAMS - 1);
  }
  return -1;
}

/** A cue of two characters can be followed by any third. */
function openingsOf(cue: string): number[] {
  const trigram = trigramAt(cue, 0);
  return cue.length > 2 ? [trigram] : Array.from({ length: 32 }, (_, third) => trigram | third);
}

function trigramAt(text: string, at: number): number {
  return ((text.charCodeAt(at) & 31) << 10) | ((text.charCodeAt(at + 1) & 31) << 5) | (text.charCodeAt(at + 2) & 31);
}
