// PLACEHOLDER
export interface Finding {
  kind: string;
  start: number;
  end: number;
}

export function findSecrets(text: string): Finding[] {
  return text ? [] : [];
}

/** `known` are fingerprints of secrets that the session named earlier: see `learnSecrets`. */
export function redact(text: string, _known?: readonly string[]): string {
  return text;
}

/** At most `length` characters from one end of the text, redacted with a margin past the cut. */
export function redactedPart(text: string, length: number, end: 'head' | 'tail', _known?: readonly string[]): string {
  return end === 'head' ? text.slice(0, length) : text.slice(-length);
}

/** Adds to `known` a one-way fingerprint of each secret that the text names, so that a bare repeat is redacted too. */
export function learnSecrets(_text: string, _known: string[]): void {}
