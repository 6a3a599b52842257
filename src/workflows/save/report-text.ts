import { code, inline } from '../../checkpoint/markdown';
import type { SyncOutcome } from '../../git/outcome';
import { INDEX_LAGS } from '../../git/plan';
import type { CommitSummary, RepositoryState } from '../../git/state';
import { oneLine, plural } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import type { Report } from './report';

const LISTED = 15;

/** Markdown that also reads well in a terminal. The verdict comes first. */
export function reportText(report: Report): string {
  const { session, inventory, sentence, unsaved } = report;
  const outcomes = [...report.repositories, ...(report.shared ? [report.shared] : [])];
  const parts = [
    `# ${verdict(report)}`,
    `${session.agent} session ${code(session.id)}, as of turn ${session.turn}.`,
    steps(report),
    section('Resume block', blockLines(report)),
    ...inventory.repositories.map((state) =>
      section(
        `${code(state.root)} (${state.branch ? code(state.branch) : 'detached HEAD'})`,
        repositoryLines(
          state,
          outcomes.filter(({ root }) => root === state.root),
        ),
      ),
    ),
    ...inventory.unread.map(({ root, reason }) => section(code(root), [inline(reason)])),
    inventory.repositories.length + inventory.unread.length === 0 &&
      'There is no repository, so there was nothing to sync.',
    section('Left behind', leftBehindLines(report)),
    sentence && `## Start from\n${oneLine(sentence)}`,
    sentence &&
      !report.isConnected &&
      `${session.agent} is not connected, so send it that sentence after the ${report.kind === 'save' ? 'compaction' : 'clear'}.`,
    unsaved && `## The block that could not be stored\nCopy it somewhere before you go on.\n\n${unsaved}`,
  ];
  return redact(parts.filter(Boolean).join('\n\n'));
}

export function verdict({ kind, safe, block, failed }: Report): string {
  if (kind === 'wrap-up')
    return safe
      ? 'Wrapped up: safe to clear'
      : `Not safe to clear: the block is ${block ? 'saved, but see why below' : 'not saved'}`;
  if (!block) return 'The session was not saved';
  return failed ? 'Session saved, but a step failed' : 'Session saved: ready to compact';
}

function steps(report: Report): string {
  const all = Object.entries(report.steps);
  const undone = all.flatMap(([name, step]) =>
    step.status === 'done' ? [] : `- ${name} ${step.status}: ${inline(step.reason)}`,
  );
  return [`${all.length - undone.length} of ${all.length} steps done.`, ...undone].join('\n');
}

function blockLines({ block, review, pointers, notes }: Report): string[] {
  if (!block) return [];
  return [
    `${code(block.anchor)} in ${code(block.file)}`,
    ...(block.forkedFrom
      ? [`Another session has saved to ${code(block.forkedFrom)}, so this one forked it as ${code(block.name)}.`]
      : []),
    ...(block.lifted > 0 ? [`${plural(block.lifted, 'fact')} lifted from the block that it replaces.`] : []),
    ...(review ? [`Review: ${inline(review.summary)}.`] : []),
    ...some(review?.corrections ?? []).map((line) => `Corrected: ${inline(line)}`),
    ...some(review?.flags ?? []).map((line) => `Check: ${inline(line)}`),
    ...pointers.map((file) => `Pointer in ${code(file)}`),
    ...notes.map(inline),
  ];
}

function repositoryLines(state: RepositoryState, outcomes: SyncOutcome[]): string[] {
  const reasons = new Map(
    outcomes.flatMap(({ leftOut }) => leftOut.map(({ path, reason }) => [path, reason] as const)),
  );
  const uncommitted = state.uncommitted.map(({ path }) => {
    const reason = reasons.get(path);
    return reason ? `${code(path)} (${inline(reason)})` : code(path);
  });
  const unpushed = state.unpushed.map(named);
  return [
    ...outcomes.flatMap(({ commit, pushed, notes }) => [
      ...(commit ? [`Committed ${named(commit)}`] : []),
      ...(pushed
        ? [`Pushed to ${code(`${pushed.remote}/${pushed.branch}`)}, which is confirmed at ${pushed.hash.slice(0, 7)}.`]
        : []),
      ...notes.map(inline),
    ]),
    uncommitted.length > 0 ? `Uncommitted: ${some(uncommitted).join(', ')}` : 'The tree is clean.',
    ...(state.indexLags ? [INDEX_LAGS] : []),
    ...(unpushed.length > 0 ? [`Unpushed: ${some(unpushed, state.ahead).join('; ')}`] : []),
    ...asideLines(state),
    ...(state.hasRemote ? [] : ['There is no remote, so its commits are on this machine only.']),
  ];
}

function asideLines({ aside }: RepositoryState): string[] {
  if (!aside) return [];
  const line = (label: string, parts: string[], separator: string): string[] =>
    parts.length > 0 ? [`${label}: ${some(parts).join(separator)}`] : [];
  const commits = aside.commits.map((commit) => `${named(commit)} (${code(commit.branch)})`);
  const stashes = aside.stashes.map(({ name, subject }) => `${code(name)} ${inline(subject)}`);
  return [
    ...line('Unpushed on other branches', commits, '; '),
    ...line('Left on no branch, so git may in time delete it', aside.stranded.map(named), '; '),
    ...line('Stashed', stashes, '; '),
    ...line('Changed, but ignored by git', aside.ignored.map(code), ', '),
  ];
}

function named({ hash, subject }: CommitSummary): string {
  return `${hash.slice(0, 7)} ${inline(subject)}`;
}

function leftBehindLines({ inventory: { processes, schedulers, assets, questions, logins } }: Report): string[] {
  return [
    processes.map(({ text, alive, expected, pickUp }) =>
      [
        `${alive ? 'Running' : 'Not seen to end'}: ${code(text)}`,
        ...(expected ? [inline(expected)] : []),
        ...(pickUp ? [`pick it up with ${code(pickUp)}`] : []),
      ].join('; '),
    ),
    schedulers.map(({ text }) => `Scheduler: ${inline(text)}`),
    assets.map((asset) =>
      asset.copy === undefined
        ? `Not copied: ${code(asset.path)} (${inline(asset.skipped)})`
        : `Copied ${code(asset.path)} to ${code(asset.copy)}`,
    ),
    questions.map(({ text }) => `Open question: ${inline(text)}`),
    logins.map(({ text }) => `Log-in: ${code(text)}`),
  ].flatMap((lines) => some(lines));
}

function some(lines: string[], total = lines.length): string[] {
  return total > LISTED ? [...lines.slice(0, LISTED), `and ${total - LISTED} more`] : lines;
}

function section(title: string, lines: string[]): string {
  return lines.length > 0 ? [`## ${title}`, ...lines.map((line) => `- ${line}`)].join('\n') : '';
}
