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
  /** The caption that it stands under within its section. */
  group?: string;
  label?: string;
  /** The heading that the words stood under in their message. */
  lead?: string;
  /** Neighbours with one label and one `run` share a bullet. */
  run?: string;
  /** What stands between it and the neighbour before it; a space by default. */
  joint?: string;
  source?: Source;
  /** It stays in a focused checkpoint whatever the task. */
  general?: boolean;
}

/** Lines as bullets under their captions. */
export function bullets(lines: Line[], ledger: Ledger): string {
  let text = '';
  for (const [index, line] of lines.entries()) {
    const previous = lines[index - 1];
    const continues = previous !== undefined && together(previous, line);
    if (line.group !== previous?.group) text += `${previous ? '\n' : ''}${line.group ? `${line.group}:\n` : ''}`;
    const sameLead = continues && previous.lead === line.lead;
    const lead = line.lead && !sameLead ? `${line.lead}: ` : '';
    const unfinished = continues && !/[.!?…。]["')]?$/.test(previous.text);
    if (continues) text += line.joint ?? (sameLead ? (unfinished ? '; ' : ' ') : '\n  - ');
    else text += `- ${line.label ? `${line.label}: ` : ''}`;
    text += lead + line.text;
    const next = lines[index + 1];
    if (!next || !together(line, next)) text += `${markOf(line.source, ledger)}\n`;
  }
  return text;
}

function together(a: Line, b: Line): boolean {
  return a.run !== undefined && a.run === b.run && a.label === b.label && a.group === b.group;
}

export function markOf(source: Source | undefined, { session }: Ledger): string {
  if (!source) return '';
  if (source.origin) return source.origin === 'edit' ? ' [added by the user]' : ' [terminal]';
  if (source.session === session.id) return ` [L${source.line}]`;
  return ` [session ${source.session.replace(/[^\w-]/g, '').slice(0, 8)} L${source.line}]`;
}
