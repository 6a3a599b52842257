import { oneLine, plural } from '../ledger/text';
import { redact } from '../secrets/redact';
import { INDEX_LAGS, offersWork, type Choice, type PlannedFile, type RepositoryPlan } from './plan';

/** What the user is shown before a sync, in either front. */
export interface Preview {
  /** `choice` is what starts ticked. */
  repositories: { plan: RepositoryPlan; choice: Choice }[];
  /** A sentence on what agreeing also allows. */
  afterwards?: string;
}

export function previewText({ repositories, afterwards }: Preview): string {
  const parts = repositories.map(({ plan, choice }) => {
    const lines = [`${plan.state.root} (${plan.state.branch ?? 'detached HEAD'})`];
    const add = (line: string): number => lines.push(`  ${oneLine(line)}`);
    if (plan.state.indexLags) add(INDEX_LAGS);
    if (plan.blocked) add(plan.blocked);
    else if (!offersWork(plan)) add('Nothing to commit or push.');
    else {
      const ticked = new Set(choice.files);
      for (const file of plan.files) add(`[${ticked.has(file.path) ? 'x' : ' '}] ${file.path} (${describeFile(file)})`);
      if (plan.gate.trim()) add(`Gate: ${plan.gate}`);
      if (ticked.size > 0) lines.push(`  Message: ${choice.message.replaceAll('\n', '\n    ')}`);
      add(plan.push ? `[${choice.push ? 'x' : ' '}] ${describePush(plan).join(': ')}` : 'No push.');
      if (plan.push)
        for (const { hash, subject } of plan.state.unpushed)
          lines.push(`      ${hash.slice(0, 7)} ${oneLine(subject)}`);
    }
    return lines.join('\n');
  });
  return redact([...parts, ...(afterwards ? [afterwards] : [])].join('\n\n') || 'There is no repository to sync.');
}

export function describeFile({ kind, repository, touched, staged, hold }: PlannedFile): string {
  return [
    kind === 'untracked' ? 'new' : kind,
    repository === 'submodule' && 'submodule',
    hold?.reason,
    !touched && hold?.kind !== 'visited' && 'not touched by this session',
    staged === 'partly' && 'partly staged, committed whole',
  ]
    .filter(Boolean)
    .join(', ');
}

/** The action, and then what is worth knowing about it, if anything is. */
export function describePush({ state, push }: RepositoryPlan): string[] {
  if (!push) return [];
  const { remote, branch, isDefault, isNew } = push.target;
  const remarks = [
    push.hold?.reason,
    isDefault && 'this is the default branch',
    isNew && 'a new branch there',
    state.ahead > 0 && `with ${plural(state.ahead, 'earlier commit')}`,
    state.behind > 0 && `${plural(state.behind, 'commit')} behind its upstream`,
  ].filter(Boolean);
  return [`Push to ${remote}/${branch}`, ...(remarks.length > 0 ? [remarks.join(', ')] : [])];
}
