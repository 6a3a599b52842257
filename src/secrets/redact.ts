import { withoutControls } from '../ledger/text';
import { searchFor } from './cues';
import { type Finding, MARK } from './finding';
import { findKnown, remember } from './fingerprints';
import { IN_COMMANDS } from './in-commands';
import { IN_PLACES } from './in-places';
import { IN_SENTENCES } from './in-sentences';
import { NAMED } from './named';
import { ruleOf } from './phrase';
import { findPrivateKeys } from './private-keys';
import { findTokens } from './tokens';

export type { Finding };

/** Made at its first use, since a hook often has nothing to redact. */
let findByCue: ReturnType<typeof searchFor> | undefined;

/** Colours and other controls, which can sit in the middle of a secret and are taken out before text is shown. */
const HIDDEN = /[\u0000-\u0008\u000e-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/;

const MARGIN = 320;
const LONGEST_WORD = 16_000;

/** `known` are fingerprints of secrets that the session named earlier: see `learnSecrets`. */
export function redact(text: string, known: readonly string[] = []): string {
  if (HIDDEN.test(text)) {
    const shown = withoutControls(text);
    const redacted = redactUntilClean(shown, known);
    if (redacted !== shown) return redacted;
  }
  return redactUntilClean(text, known);
}

/** At most `length` characters from one end of the text, redacted with a margin past the cut. */
export function redactedPart(
  text: string,
  length: number,
  end: 'head' | 'tail',
  known: readonly string[] = [],
): string {
  return partOf(text, length, end, (window) => findSecrets(window, known));
}

/** `learnSecrets` and `redactedPart` in one search. */
export function learnAndRedact(text: string, length: number, end: 'head' | 'tail', known: string[]): string {
  return partOf(text, length, end, (window) => {
    const findings = findByContext(window);
    rememberAll(window, findings, known);
    return withUnnamed(window, findings, known);
  });
}

function partOf(text: string, length: number, end: 'head' | 'tail', find: (window: string) => Finding[]): string {
  const head = end === 'head';
  const cut = Math.max(0, Math.min(text.length, head ? length : text.length - length));
  const edge = text.length <= length ? cut : pastWord(text, head ? cut + MARGIN : cut - MARGIN, head ? 1 : -1);
  let window = head ? text.slice(0, edge) : text.slice(edge);
  let at = head ? cut : cut - edge;
  if (HIDDEN.test(window)) [window, at] = [withoutControls(window), withoutControls(window.slice(0, at)).length];
  // The cut is made in the original text: once secrets shrink, the unchecked edge of the margin would come into view.
  const part = marked(window, find(window), head ? 0 : at, head ? at : window.length);
  return head ? part.slice(0, length) : part.slice(Math.max(0, part.length - length));
}

/** Adds to `known` a one-way fingerprint of each secret that the text names, so that a bare repeat is redacted too. */
export function learnSecrets(text: string, known: string[]): void {
  const shown = HIDDEN.test(text) ? withoutControls(text) : text;
  rememberAll(shown, findByContext(shown), known);
}

/** Takes the secrets in `known` out of every text in plain data, in place: one may be used before it is named. */
export function redactKnownIn(data: object, known: readonly string[]): void {
  for (const [key, value] of Object.entries(data) as [string, unknown][]) {
    if (value && typeof value === 'object') redactKnownIn(value, known);
    if (typeof value !== 'string') continue;
    const redacted = redactKnown(value, known);
    if (redacted !== value) Object.assign(data, { [key]: redacted });
  }
}

/** Takes out the secrets in `known`, and looks for no others. */
export function redactKnown(text: string, known: readonly string[]): string {
  const findings: Finding[] = [];
  findKnown(text, known, findings);
  return findings.length > 0 ? marked(text, merged(findings), 0, text.length) : text;
}

/** In order, and none overlapping another. */
export function findSecrets(text: string, known: readonly string[] = []): Finding[] {
  const findings = findByContext(text);
  if (findings.length > 0) {
    const namedHere: string[] = [];
    rememberAll(text, findings, namedHere);
    findKnown(text, namedHere, findings);
  }
  return withUnnamed(text, findings, known);
}

function withUnnamed(text: string, findings: Finding[], known: readonly string[]): Finding[] {
  findTokens(text, findings);
  findKnown(text, known, findings);
  return findings.length > 1 ? merged(findings) : findings;
}

function findByContext(text: string): Finding[] {
  findByCue ??= searchFor([NAMED, ...[...IN_PLACES, ...IN_COMMANDS, ...IN_SENTENCES].map(ruleOf)]);
  const findings = findByCue(text);
  findPrivateKeys(text, findings);
  return findings;
}

function rememberAll(text: string, findings: Finding[], known: string[]): void {
  for (const { memorable, start, end } of findings) if (memorable) remember(text.slice(start, end), known);
}

function merged(findings: Finding[]): Finding[] {
  const kept: Finding[] = [];
  for (const finding of findings.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (!last || finding.start >= last.end) {
      kept.push(finding);
      continue;
    }
    last.end = Math.max(last.end, finding.end);
    if (finding.certain) Object.assign(last, { kind: finding.kind, certain: true });
  }
  return kept;
}

/** Taking one secret out can bring a name and another value together. */
function redactUntilClean(text: string, known: readonly string[]): string {
  for (let pass = 0; pass < 4; pass++) {
    const findings = findSecrets(text, known);
    if (findings.length === 0) break;
    text = marked(text, findings, 0, text.length);
  }
  return text;
}

function marked(text: string, findings: Finding[], from: number, to: number): string {
  let result = '';
  for (const { start, end } of findings) {
    if (end <= from || start >= to) continue;
    result += text.slice(from, Math.max(from, start)) + MARK;
    from = end;
  }
  return result + text.slice(from, Math.max(from, to));
}

/** Moves on to white space, then over the name that may stand before a long value. */
function pastWord(text: string, from: number, step: 1 | -1): number {
  let at = from;
  while (Math.abs(at - from) < LONGEST_WORD && text.charCodeAt(at) > 32) at += step;
  return Math.max(0, Math.min(text.length, at + step * 40));
}
