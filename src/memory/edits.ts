import { DistillError } from '../errors';

const HEADER = /^(?:#{1,6}\s|>)?\s{0,8}(?:\*\*|__)?CURRENT\sSTATE\b/i;
const ANCHOR = /\^compact-resume-[\p{L}\p{M}\p{N}-]+/gu;
const LEAD = ' → resume from ';
/** The whole of a pointer, since a person may write its first words too. */
const POINTER = / → resume from \^\S+ in (`+)(?!`)(?:(?!\1).)+\1 \(run `[^`]+`\)/;

/** `anchor` has its caret, and `way` says where the block is and how to load it. */
export interface Target {
  anchor: string;
  way: string;
}

/** Points the CURRENT STATE header at the block, adding one if there is none. The user's words on that line stay. */
export function withHeader(text: string, { anchor, way }: Target): string {
  const { mark, lines, ending } = split(text);
  const start = bodyStart(lines);
  const at = outsideFences(lines).find((index) => index >= start && HEADER.test(lines[index] ?? ''));
  const pointer = `${LEAD}${anchor} ${way}`;
  if (at === undefined) {
    const first = lines.findIndex((line, index) => index >= start && line.trim() !== '');
    const place = lines[first]?.startsWith('# ') ? first + 1 : start;
    const before = lines.slice(0, place).join('');
    const gap = before === '' ? '' : before.endsWith('\n') ? ending : ending + ending;
    const after = lines.slice(place).join('');
    return `${mark}${before}${gap}## CURRENT STATE${pointer}${ending}${/^(?:\r?\n|$)/.test(after) ? '' : ending}${after}`;
  }
  const line = lines[at] ?? '';
  const words = line.trimEnd();
  const ours = POINTER.exec(words);
  const [head, tail] = ours ? [words.slice(0, ours.index), words.slice(ours.index + ours[0].length)] : [words, ''];
  return mark + lines.with(at, head.replace(ANCHOR, () => anchor) + pointer + tail + line.slice(words.length)).join('');
}

/** Puts the pointer between this project's two markers, which are added at the end if they are absent. */
export function withSection(text: string, project: string, { anchor, way }: Target): string {
  const { mark, lines, ending } = split(text);
  const [opening, closing] = [`<!-- session-distiller:${project} -->`, `<!-- /session-distiller:${project} -->`];
  const [start, end] = [opening, closing].map((marker) =>
    outsideFences(lines).find((at) => lines[at]?.trim() === marker),
  );
  const header = `## CURRENT STATE of ${project}${LEAD}${anchor} ${way}`;
  if (start === undefined && end === undefined) {
    return withLines(text, [...(text.trim() ? [''] : []), opening, header, closing]);
  }
  if (start === undefined || end === undefined || end < start) {
    throw new DistillError('bad-input', `one of its two session-distiller:${project} markers is missing`);
  }
  const at = lines.findIndex((line, index) => index > start && index < end && HEADER.test(line));
  return mark + lines.toSpliced(at < 0 ? start + 1 : at, at < 0 ? 0 : 1, header + ending).join('');
}

export function withLines(text: string, added: string[]): string {
  const { lines, ending } = split(text);
  return text + (lines.at(-1)?.endsWith('\n') === false ? ending : '') + added.join(ending) + ending;
}

/** Each line keeps its own ending, and `mark` is the byte order mark if there is one. */
function split(text: string): { mark: string; lines: string[]; ending: string } {
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  return {
    mark,
    lines: text.slice(mark.length).match(/[^\n]*\n|[^\n]+/g) ?? [],
    ending: text.includes('\r\n') ? '\r\n' : '\n',
  };
}

/** The line after the front matter, which may stand under empty lines or a title. */
function bodyStart(lines: string[]): number {
  const first = lines.findIndex((line) => line.trim() !== '' && !line.startsWith('# '));
  if (lines[first]?.trim() !== '---' || !/^[\w-]+:/.test(lines[first + 1] ?? '')) return 0;
  return lines.findIndex((line, at) => at > first && line.trim() === '---') + 1;
}

/** The numbers of the lines that are not in a code block. A fence that is never closed hides nothing. */
function outsideFences(lines: string[]): number[] {
  const outside: number[] = [];
  let open: { fence: string; lines: number[] } | undefined;
  for (const [at, line] of lines.entries()) {
    const fence = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (open && fence?.startsWith(open.fence)) open = undefined;
    else if (!open && fence) open = { fence, lines: [] };
    else (open?.lines ?? outside).push(at);
  }
  return outside.concat(open?.lines ?? []);
}
