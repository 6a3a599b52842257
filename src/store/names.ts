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
