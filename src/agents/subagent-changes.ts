import { commitsIn, pullRequestsIn } from '../ledger/language/git';
import type { Emit } from './agent';

/** The words without which a command leaves nothing that `changesOnly` passes on. */
export const LASTING_WORDS = /commit|cherry-pick|revert|merge|r create/;

/** Passes on what a subagent left in the project: its edits, commits and pull requests. Its words and runs are its own. */
export function changesOnly(emit: Emit): Emit {
  return (happening) => {
    if (happening.kind === 'file' && happening.action !== 'read') emit({ ...happening, by: 'subagent' });
    if (happening.kind === 'commit') emit(happening);
    if (happening.kind !== 'command') return;
    const { command, output } = happening;
    // A subject or a title can repeat a secret that only the rest of the command names.
    emit({ kind: 'shown', output: command });
    for (const commit of commitsIn(command, output)) emit({ kind: 'commit', ...commit });
    for (const request of pullRequestsIn(command, output)) emit({ kind: 'pull-request', ...request });
  };
}
