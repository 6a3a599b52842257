import type { Item, Source } from '../ledger/ledger';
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
  /** What changes when the request that it answers is not shown. */
  alone?: Partial<Pick<Line, 'section' | 'group' | 'label'>>;
  /** It is an old message of the user's, or what they objected to. One word in common with a task does not bring it back. */
  chat?: boolean;
  /** A line that quotes its words and more. Where that is shown, this one is not. */
  partOf?: Line;
  /** It stays in a focused checkpoint whatever the task. */
  general?: boolean;
}

/** A line that has not been given its section yet. */
export type Entry = Omit<Line, 'section'>;

/** The item's place on the session's timeline. None, and a command from a terminal's log, come before all. */
export function lineOf(item: Item | undefined): number {
  return item && item.source.origin !== 'terminal' ? item.source.line : -Infinity;
}

/** Orders lines as they were said. */
export function byAge(one: Entry, other: Entry): number {
  return (one.source?.line ?? 0) - (other.source?.line ?? 0);
}
