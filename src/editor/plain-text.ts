import { clip, oneLine } from '../ledger/text';

/**
 * Transcript text for a label, a quick pick or a notification. The editor would turn `$(name)` into an icon and
 * `[words](command:…)` into a link there, so a zero-width space breaks both.
 */
export function plainText(text: string, length = 300): string {
  return clip(oneLine(text), length).replace(/(?<=[$\]])\(/g, '\u200b(');
}
