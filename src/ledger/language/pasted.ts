import { pattern } from './patterns';

/** What a program prints and a person rarely types. */
const PRINTED = pattern`^\s*(?:[$#%❯➜⏺⎿│├└╭╰━─×✓✔✖✗⚠+@{}<\[]|at \S+[ :(]|\w{0,30}(?:error|warning|fatal|hint|exception|note)(?:\[\w+\])?:|\d{2,4}[-:/]\d\d|
  \S{1,200}:\d+[: ]|//|/\*|(?:failed|passed|succeeded|finished|done|built)(?: \d{1,3} \w{1,9} ago)? in [\d.m ]{1,10}s\.?\s*$)|[{};]\s*$`;
const ALIGNED = /\S(?: {3}|\t)|\w:\d+:\d|^\s*(?:\/|\d+m?s$|[^\s/\\=_]*[/\\=_]\S*$)|\b[0-9a-f]{12}/;
const MARKUP = /^\s*(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6})\s+[\p{L}*`]|```|~~~|\|)/u;
const PERSONAL =
  /^(?!\s).*(?:\b(?:I|we|me|my|our|please|pls|never|always|don['’]?t|do not|from now on)\b|(?![a-z])\p{L})/iu;
const FEWEST_PRINTED = 3;
const MOST_TYPED_LINES = 5;
const LONGEST_GAP = 20;

export function looksPrinted(text: string): boolean {
  return PRINTED.test(text);
}

/**
 * A prompt without the logs that were pasted into it. A log is a stretch in which printed lines are dense, and takes
 * in the prose that the program put between them. Losing a rule is worse than keeping a line of a log, so a list item
 * stays, and so does a line that may be the person's own.
 */
export function withoutLogs(prompt: string): string {
  const lines = prompt.split('\n');
  if (lines.length <= FEWEST_PRINTED) return prompt;
  const starts = lines.map((line) => line.slice(0, 200));
  const printed = starts.map((line) => !MARKUP.test(line) && (PRINTED.test(line) || ALIGNED.test(line)));
  for (const marks of stretchesOf(printed)) {
    const [first = 0, last = 0] = [marks[0], marks.at(-1)];
    const filled = starts.slice(first, last + 1).filter((line) => line.trim()).length;
    if (marks.length < FEWEST_PRINTED || marks.length < filled / 4) continue;
    let from = first;
    while (from > 1 && /[^.!?:\s]$/.test(starts[from - 1] ?? '')) from--;
    // A few unpunctuated lines above a log are as likely to be the person's; many are the log's own beginning.
    for (let at = Math.max(1, first - from > MOST_TYPED_LINES ? from : first); at <= last; at++) {
      const line = starts[at] ?? '';
      const isApart = !starts[at - 1]?.trim() && !starts[at + 1]?.trim() && /^\w[^:]{0,100}$/.test(line);
      if (printed[at] || !(isApart || MARKUP.test(line) || PERSONAL.test(line))) lines[at] = '';
    }
  }
  return lines.join('\n');
}

function stretchesOf(printed: boolean[]): number[][] {
  const stretches: number[][] = [];
  for (const [index, is] of printed.entries()) {
    if (!is) continue;
    const last = stretches.at(-1);
    if (last && index - (last.at(-1) ?? 0) <= LONGEST_GAP) last.push(index);
    else stretches.push([index]);
  }
  return stretches;
}
