import { SAVE_MARK } from '../../checkpoint/block/format';
import { inline } from '../../checkpoint/markdown';
import { redactKnown } from '../../secrets/redact';

/** Stored text without the secrets in `known`, also those in which a sign was escaped for Markdown. */
export function scrubbed(text: string, known: readonly string[]): string {
  const redacted = redactKnown(text, known);
  if (!redacted.includes('\\')) return redacted;
  return redacted.replace(/\S+/g, (word) => {
    const plain = word.replace(/\\([\\`<[\]^(:])/g, '$1');
    const clean = plain === word ? plain : redactKnown(plain, known);
    return clean === plain ? word : inline(clean);
  });
}

/** The heading and the save mark stay, since the block and its record are found by them. */
export function scrubbedBlock(block: string, known: readonly string[]): string {
  return block
    .split('\n')
    .map((row, index) => (index === 0 || SAVE_MARK.test(row) ? row : scrubbed(row, known)))
    .join('\n');
}
