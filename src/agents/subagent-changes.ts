import type { Happening } from '../ledger/events';
import type { Emit } from './agent';

/** Passes on what a subagent left in the project: its edits, and what its commands did. Its words and runs are its own. */
export function changesOnly(emit: Emit): Emit {
  return (happening) => {
    const { kind } = happening;
    if (kind === 'file' && happening.action !== 'read') emit({ ...happening, by: 'subagent' });
    else if (kind === 'command') emit({ ...happening, kind: 'subagent-command' });
    else if (kind === 'commit' || kind === 'shown' || kind === 'subagent-command') emit(happening);
  };
}

/** Reports the changes in a subagent's own session, which `read` reads, that came after `since` and were not withdrawn. */
export function reportChanges(read: (at: (line: number) => Emit) => void, emit: Emit, since = -Infinity): void {
  let changes: { line: number; happening: Happening }[] = [];
  read((line) => (happening, time = Infinity) => {
    if (happening.kind === 'retraction') changes = changes.filter((it) => it.line < happening.from);
    else if (time > since) changesOnly((change) => changes.push({ line, happening: change }))(happening);
  });
  for (const { happening } of changes) emit(happening);
}
