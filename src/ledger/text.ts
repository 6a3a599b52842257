const ESCAPES = /\u001b(?:\[[0-?]{0,64}[ -/]{0,8}[@-~]|\][^\u0007\u001b]{0,4096}(?:\u0007|\u001b\\))/g;
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** The text without terminal escapes, control characters or direction overrides. Tabs and line feeds stay. */
export function withoutControls(text: string): string {
  return text.search(CONTROLS) < 0 ? text : text.replace(ESCAPES, '').replace(CONTROLS, '');
}

/** A tab between two characters of a code span stays, since it may be a separator that the code depends on. */
export function oneLine(text: string): string {
  const bare = withoutControls(text);
  const spaced = (part: string): string => part.replace(/\s{2,}|[^\S ]/g, ' ');
  if (!bare.includes('\t')) return spaced(bare).trim();
  const parts = bare.split(/(`[^`\n]{1,400}`)/);
  return parts
    .map((part, index) => (index % 2 === 1 ? codeLine(part) : spaced(part)))
    .join('')
    .trim();
}

/** Code on one line, with the tabs that stand between two of its characters. */
export function codeLine(code: string): string {
  return withoutControls(code)
    .trim()
    .replace(/\s+/g, (gap) => (/^\t+$/.test(gap) ? gap : ' '));
}

/** At most `length` characters, cut between words where there are any and marked with an ellipsis. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = openingOf(text, length);
  return `${kept}${kept.split('`').length % 2 === 0 ? '`' : ''}…`;
}

/** What `clip` keeps of a text that is longer than `length`, before it closes and marks that. */
export function openingOf(text: string, length: number): string {
  const space = text.lastIndexOf(' ', length - 1);
  return text.slice(0, space > length * 0.7 ? space : length - 1).replace(/[\ud800-\udbff]$/, '');
}

/** Every string in plain data. */
export function textsIn(data: unknown): string[] {
  const texts: string[] = [];
  JSON.stringify(data, (_key, value: unknown) => (typeof value === 'string' && texts.push(value), value));
  return texts;
}

/** The same for the same words, whatever their case and spacing. */
export function itemId(kind: string, text: string): string {
  const words = text.toLowerCase();
  let [low, high] = [0x811c9dc5, 0x1505];
  for (let at = 0; at < words.length; at++) {
    const unit = words.charCodeAt(at);
    if (unit <= 32) continue;
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high, 33) ^ unit;
  }
  return `${kind}-${((high & 0xfff) * 2 ** 32 + (low >>> 0)).toString(36)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** With commas between thousands. `toLocaleString` would first load the locale data, which takes 20 ms. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(?:\d{3}){1,7}$)/g, ',');
}
