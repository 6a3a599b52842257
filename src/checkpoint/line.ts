import type { Ledger, Source } from '../ledger/ledger';
import type { Candidate } from './budget';

export const SECTIONS = {
  goal: 'Goal',
  state: 'State of Play',
  distillation: 'The Distillation',
  subtask: 'Subtask Specifics',
} as const;

/** `text` is Markdown, already escaped. */
export interface Line extends Candidate {
  section: keyof typeof SECTIONS;
  /** What it is to a minimal checkpoint, which takes no line without one. */
  role?: 'goal' | 'rule' | 'task' | 'failure';
  /** The caption that it stands under within its section. */
  group?: string;
  label?: string;
  /** Neighbours with one label and one `run` share a bullet. */
  run?: string;
  /** What stands between it and the neighbour before it, in a list of names. */
  joint?: string;
  source?: Source;
  /** The request that it answers. Where both are shown, it is indented under that. */
  answers?: Line;
  /** A line that quotes its words and more. Where that is shown, this one is not. */
  partOf?: Line;
  /** It stays in a focused checkpoint whatever the task. */
  general?: boolean;
}

/** A line that has not been given its section yet. */
export type Entry = Omit<Line, 'section'>;

/** Past this length, quotations go on in a new bullet. */
const LONG_BULLET = 480;

/** Lines as bullets under their captions. */
export function bullets(lines: Line[], ledger: Ledger): string {
  const shown = new Set(lines);
  let text = '';
  let group: string | undefined;
  for (const run of runsOf(lines)) {
    const [first] = run;
    if (first.group !== group) text += `${text ? '\n' : ''}${first.group ? `${first.group}:\n` : ''}`;
    group = first.group;
    const indent = first.answers && shown.has(first.answers) && first.answers.group === group ? '  ' : '';
    const words = run.map((line, index) => {
      const previous = run[index - 1];
      const isSaid = line.lead === previous?.lead || previous?.text.startsWith(line.lead ?? '');
      const lead = line.lead && !isSaid ? `${line.lead}: ` : '';
      return `${previous ? jointOf(previous, line) : ''}${lead}${line.text}`;
    });
    text += `${indent}- ${first.label ? `${first.label}: ` : ''}${words.join('')}${markOf(newestOf(run), ledger)}\n`;
  }
  return text;
}

function runsOf(lines: Line[]): [Line, ...Line[]][] {
  const runs: [Line, ...Line[]][] = [];
  let length = 0;
  for (const line of lines) {
    const run = runs.at(-1);
    const together = run && line.run && run[0].run === line.run && run[0].label === line.label;
    if (together && run[0].group === line.group && (line.joint || length < LONG_BULLET)) {
      run.push(line);
      length += line.text.length;
    } else {
      runs.push([line]);
      length = line.text.length;
    }
  }
  return runs;
}

function newestOf(run: Line[]): Source | undefined {
  return run.reduce((newest, line) => ((line.source?.line ?? 0) >= (newest.source?.line ?? 0) ? line : newest)).source;
}

function jointOf(previous: Line, line: Line): string {
  if (line.joint) return line.lead === previous.lead ? line.joint : '; ';
  if (/[.!?…。]["')]?$/.test(previous.text)) return ' ';
  const isList = line.lead && previous.lead === line.lead && !previous.text.includes('; ');
  return isList ? '; ' : '. ';
}

export function markOf(source: Source | undefined, { session }: Ledger): string {
  if (!source) return '';
  if (source.origin) return source.origin === 'edit' ? ' [added by the user]' : ` [${source.origin}]`;
  if (source.session === session.id) return ` [L${source.line}]`;
  return ` [session ${source.session.replace(/[^\w-]/g, '').slice(0, 8)} L${source.line}]`;
}
