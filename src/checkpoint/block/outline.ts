/** One line of a Markdown file. `end` is past its line break. */
export interface Row {
  text: string;
  start: number;
  end: number;
  /** `opens` is a code fence's first line; `inside` is each line after it, the closing one too. */
  fence?: 'opens' | 'inside';
  /** The level of a heading; 0 for any other line. */
  level: number;
}

/** The rows of a text, and the number of the line whose code fence is never closed, if there is one. */
export function outline(text: string, from = 0): { rows: Row[]; unclosed?: number } {
  const rows: Row[] = [];
  let open: { marks: string; start: number } | undefined;
  for (let start = from; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).replace(/\r?\n$/, '');
    const [, marks, rest = ''] = /^[ \t]{0,8}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    const row: Row = { text: line, start, end, level: 0 };
    if (open) {
      row.fence = 'inside';
      if (marks?.startsWith(open.marks) && rest.trim() === '') open = undefined;
    } else if (marks && !(marks.startsWith('`') && rest.includes('`'))) {
      row.fence = 'opens';
      open = { marks, start };
    } else {
      row.level = /^\ufeff?(#{1,6})[ \t]/.exec(line)?.[1]?.length ?? 0;
    }
    rows.push(row);
    start = end;
  }
  return { rows, unclosed: open && lineNumberAt(text, open.start) };
}

function lineNumberAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
