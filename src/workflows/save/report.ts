import type { SyncOutcome } from '../../git/outcome';
import type { Inventory } from '../inventory';
import type { SavedBlock } from '../save-block';
import type { SaveJob } from './job';

export type StepName = 'Inventory' | 'Sync' | 'Write' | 'Review' | 'Point' | 'Report';
export type Step = { status: 'done' } | { status: 'skipped' | 'failed'; reason: string };

/** What the steps have recorded so far. */
export interface Draft {
  kind: SaveJob['kind'];
  session: { agent: string; id: string; turn: number };
  steps: Record<StepName, Step>;
  inventory: Inventory;
  repositories: SyncOutcome[];
  /** The second commit, of a shared store. */
  shared?: SyncOutcome;
  block?: SavedBlock;
  /** The block's text, when it could not be stored. */
  unsaved?: string;
  review?: { summary: string; corrections: string[]; flags: string[] };
  pointers: string[];
  /** What the prompt hook redeems, for an agent that no process identifies. */
  token?: string;
  isConnected: boolean;
  notes: string[];
}

export interface Report extends Draft {
  /** Whether the context can be cleared with nothing lost or left unpushed that should have been pushed. */
  safe: boolean;
  /** Sentences on why it is not safe. */
  reasons: string[];
  /** Something that was asked for did not happen. */
  failed: boolean;
  /** The one sentence to start a fresh context from. */
  sentence?: string;
}

export function startReport({ kind, session: { agent, ledger } }: SaveJob): Draft {
  const done = { status: 'done' } as const;
  return {
    kind,
    session: { agent: agent.name, id: ledger.session.id, turn: ledger.session.turns },
    steps: { Inventory: done, Sync: done, Write: done, Review: done, Point: done, Report: done },
    inventory: { repositories: [], unread: [], assets: [], processes: [], schedulers: [], questions: [], logins: [] },
    repositories: [],
    pointers: [],
    isConnected: false,
    notes: [],
  };
}

export function concluded({ kind, consent }: SaveJob, draft: Draft): Report {
  const { block, token, repositories, shared } = draft;
  const steps = { ...draft.steps };
  const reasons = Object.values(steps).flatMap((step) => (step.status === 'failed' ? step.reason : []));
  // Save Session needs no sync, so one that nobody asked for is a skip and no failure.
  const wasWanted = consent.kind === 'none' ? consent.wasMeant : true;
  for (const [name, outcomes] of [
    ['Sync', repositories],
    ['Point', shared ? [shared] : []],
  ] as const) {
    const problems = outcomes.flatMap(({ root, problems }) =>
      problems.map(({ kind, message }) => ({ kind, message: outcomes.length > 1 ? `${root}: ${message}` : message })),
    );
    if (problems.length === 0) continue;
    reasons.push(...problems.map(({ message }) => message));
    const isSkip = !wasWanted || problems.every(({ kind }) => kind === 'declined' || kind === 'cancelled');
    steps[name] = { status: isSkip ? 'skipped' : 'failed', reason: problems.map(({ message }) => message).join(' ') };
  }
  const safe = reasons.length === 0;
  return {
    ...draft,
    steps,
    safe,
    reasons,
    failed: kind === 'wrap-up' ? !safe : Object.values(steps).some(({ status }) => status === 'failed'),
    sentence:
      block &&
      `Continue from the resume block ${block.anchor} in ${block.file}, which \`distill resume ${block.name}\` prints${token ? ` (${token})` : ''}.`,
  };
}
