import type { Item, Ledger, Source } from '../ledger/ledger';
import type { Candidate } from './budget';
import type { Group } from './captions';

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
  group?: Group;
  label?: string;
  /** Neighbours with one label and one `run` share a bullet. */
  run?: string;
  /** What stands between it and the neighbour before it, in a list of names. */
  joint?: string;
  source?: Source;
  /** The request that it answers. Where both are shown, it is indented under that. */
  answers?: Line;
  /** The request before it, without which this one cannot be understood. */
  follows?: Line;
  /** Where it stands when the other side of its exchange is not shown. */
  alone?: Pick<Line, 'section' | 'group' | 'label'>;
  /** A line that quotes its words and more. Where that is shown, this one is not. */
  partOf?: Line;
  /** It stays in a focused checkpoint whatever the task. */
  general?: boolean;
}

/** A line that has not been given its section yet. */
export type Entry = Omit<Line, 'section'>;

/** The item's line in its transcript, or 0 for none. */
export function lineOf(item: Item | undefined): number {
  return item?.source.line ?? 0;
}

/** The same, and 0 for an item whose line is of another session or of a terminal's log. */
export function ownLineOf(item: Item | undefined, { session }: Ledger): number {
  return item?.source.session === session.id && item.source.origin !== 'terminal' ? item.source.line : 0;
}

/** Orders lines as they were said. Those of an earlier session come first. */
export function byAge({ session }: Ledger): (one: Line, other: Line) => number {
  const place = ({ source }: Line): number => (source?.session === session.id ? source.line : 0);
  return (one, other) => place(one) - place(other);
}
