import type { Journal } from '../journal';
import { isScratch } from '../paths';

/** Fewer files read than this are no research. */
const RESEARCH_READS = 5;

/** How far the work has come. A change in these is a natural moment to save. */
export interface Marks {
  lastCommit?: string;
  todosDone: boolean;
  /** How many times a file outside the temporary folders was changed. */
  edits: number;
  hasResearched: boolean;
}

export function marksOf({ session, commits, todoLists, touches, plans }: Journal): Marks {
  const todos = todoLists.at(-1)?.items ?? [];
  const read = new Set<string>();
  const hasRead = touches.some(({ action, path }) => action === 'read' && read.add(path).size >= RESEARCH_READS);
  const changes = touches.filter(({ action, path }) => action !== 'read' && !isScratch(path, session.cwd));
  return {
    lastCommit: commits.at(-1)?.hash,
    todosDone: todos.length > 0 && todos.every(({ status }) => status === 'done'),
    edits: changes.reduce((sum, { count }) => sum + count, 0),
    hasResearched: hasRead || plans.at(-1)?.approved === true,
  };
}
