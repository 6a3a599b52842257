import { codeLine, oneLine, openingOf } from '../ledger/text';

/**
 * Text as part of one Markdown line. Code spans and emphasis stay; nothing in it can start a block, or become a
 * link, an image, HTML, an anchor or a source mark.
 */
export function inline(text: string): string {
  const parts = oneLine(text).split('`');
  const balanced =
    parts.length % 2 === 1 && !parts.slice(1, -1).includes('') && !parts.some((part) => part.endsWith('\\'));
  const safe = balanced
    ? parts.map((part, index) => (index % 2 === 1 ? part : escape(part))).join('`')
    : parts.map(escape).join('\\`');
  return safe.replace(/^(?:[#>=|~]|[-+*_](?=[-+*_ ]|$))/, '\\$&').replace(/^(\d{1,9})([.)] )/, '$1\\$2');
}

function escape(prose: string): string {
  return prose.replace(/\\(?=[<[\]^(:]|$)|<(?=[A-Za-z/!?])|(?<=\])[(:]|\[(?=L\d|[ xX]\])|(?<=^|\s)\^(?=\w)/g, '\\$&');
}

/** Text as one code span, whatever backticks it holds. */
export function code(text: string): string {
  const line = codeLine(text);
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  return longest === 0 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

/** Cuts a line of Markdown. What a code span holds is not escaped, so one that is cut is closed with its own fence. */
export function shortened(markdown: string, length: number): string {
  if (markdown.length <= length) return markdown;
  const kept = openingOf(markdown, length).replace(/`{1,260}$/, '');
  let fence: string | undefined;
  for (const [marks] of kept.matchAll(/\\?`+/g)) {
    if (!fence) fence = marks.replace('\\`', '') || undefined;
    else if (marks.replace('\\', '') === fence) fence = undefined;
  }
  return `${kept}…${fence ?? ''}`;
}
