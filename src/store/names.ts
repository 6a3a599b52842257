import { DistillError } from '../errors';
import { clip, oneLine } from '../ledger/text';

/** Lower-case letters of any script, digits and single hyphens: safe as a file name and in an anchor. */
export function slugOf(text: string, length = 48): string {
  const words = text
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return Array.from(words?.join('-') ?? '')
    .slice(0, length)
    .join('')
    .replace(/-$/, '');
}

/** `entry/workstream`, or a bare workstream. Anything that looks like a path is refused rather than guessed at. */
export function parseBlockName(name: string): { entry?: string; workstream: string } {
  const parts = name.trim().split('/');
  const slugs = parts.map((part) => (/^\.|\\|^[a-z]:/i.test(part) ? '' : slugOf(part)));
  const workstream = slugs.at(-1);
  if (!workstream || slugs.length > 2 || slugs.includes('')) {
    const shown = clip(oneLine(name), 80);
    throw new DistillError('usage', `"${shown}" is not a block's name: give WORKSTREAM or ENTRY/WORKSTREAM, in words.`);
  }
  return { entry: slugs.length === 2 ? slugs[0] : undefined, workstream };
}
