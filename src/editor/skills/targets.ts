import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import type { Library } from '../../skills/places';
import { answered, LOST_ROW } from '../commands';
import type { Services } from '../services';
import type { SkillRow, Target } from './rows';
import type { SkillsView } from './view';

/** What one command acts on. */
export interface Chosen {
  library: Library;
  names: string[];
  kind: Target['kind'];
  /** A caller's options. With them nothing is asked or announced. */
  call?: Record<string, unknown>;
}

export interface Wanted {
  kinds: Target['kind'][];
  prompt: string;
  /** Leaves out of the question what the command would not change. */
  fits?: (row: SkillRow) => boolean;
  isSingle?: boolean;
}

const NOUNS = { proposal: 'proposal in the inbox', skill: 'skill', archived: 'archived skill' };

/** From a caller's `{ name }` or `{ names }`, the selected rows, an open proposal, or else a question. */
export async function choose(
  { commands }: Services,
  view: SkillsView,
  { kinds, prompt, isSingle, fits = () => true }: Wanted,
  [first, selection]: unknown[],
): Promise<Chosen> {
  const [kind = 'skill'] = kinds;
  if (commands.isCall(first)) {
    const names = [first.names ?? first.name].flat().filter((name) => typeof name === 'string');
    if (names.length === 0) throw new DistillError('usage', 'Pass { name } or { names }.');
    return { library: await firstLibrary(view), names, kind, call: first };
  }
  const fitting = (rows: unknown[]): (SkillRow & { target: Target })[] =>
    rows.filter(hasTarget).filter(({ target }) => kinds.includes(target.kind));
  let rows = fitting(Array.isArray(selection) && selection.includes(first) && !isSingle ? selection : [first]);
  if (rows.length === 0) {
    const all = fitting((await view.rows()).flatMap(({ children }) => children ?? []).filter(fits));
    if (all.length === 0) throw new DistillError('not-found', `There is no ${NOUNS[kind]} that this applies to.`);
    const active = first === LOST_ROW ? undefined : vscode.window.activeTextEditor?.document.uri;
    const open = first instanceof vscode.Uri ? first : active;
    rows = all.filter(({ target }) => target.kind === 'proposal' && open?.path.includes(`/${target.name}/`));
    if (rows.length === 0 && first instanceof vscode.Uri)
      throw new DistillError('not-found', 'This proposal is no longer in the inbox.');
    const items = all.map(({ label, description, target }) => ({ label, description, target }));
    if (rows.length === 0) rows = [answered(await vscode.window.showQuickPick(items, { placeHolder: prompt }))];
  }
  const targets = rows.map(({ target }) => target);
  const lead = answered(targets[0]);
  return { library: lead.library, names: targets.map(({ name }) => name), kind: lead.kind };
}

export async function firstLibrary(view: SkillsView): Promise<Library> {
  const [library] = await view.libraries();
  if (!library) throw new DistillError('not-found', 'Open a folder to work with skills.');
  return library;
}

function hasTarget(row: unknown): row is SkillRow & { target: Target } {
  return typeof row === 'object' && row !== null && 'target' in row;
}
