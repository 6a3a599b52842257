import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DistillError } from '../../errors';
import type { Choice } from '../../git/plan';
import { redact } from '../../secrets/redact';
import { writePrivate } from '../../store/files';
import { readSealed, sealed } from '../../store/sealed';
import { parseBlockName, slugOf } from '../../store/names';
import type { OpenSession } from '../open';
import type { SaveJob } from './job';
import { prepareSync, type Prepared } from './prepare';
import { fingerprint } from './sync';

/** A preview that waits for the person's answer. It is kept because the drafted message moves on with the session. */
export interface PendingPlan extends Pick<SaveJob, 'kind' | 'sync' | 'name' | 'note' | 'message'> {
  id: string;
  fingerprint: string;
  choices: Choice[];
  /** How far the transcript went when the preview was made. */
  line: number;
}

/** The preview and its id. It replaces the session's earlier plan, and changes neither git nor any block. */
export async function dryRun(job: SaveJob): Promise<Prepared & { id: string }> {
  const { kind, sync, name, session } = job;
  if (name !== undefined) parseBlockName(name);
  const prepared = sync === 'none' ? { preview: { repositories: [] }, failed: [] } : await prepareSync(job);
  const agreed = {
    kind,
    sync,
    fingerprint: fingerprint(prepared.preview),
    choices: prepared.preview.repositories.map(({ choice }) => choice),
  };
  const id = createHash('sha256').update(JSON.stringify(agreed)).digest('hex').slice(0, 12);
  const [note, message] = [job.note, job.message].map((text) => text && redact(text, session.known));
  const earlier = await readPlan(session);
  // Showing the same plan again does not take back an answer that the person has given.
  const line = earlier?.id === id ? earlier.line : session.ledger.session.lines;
  const plan: PendingPlan = { ...agreed, id, name, note, message, line };
  await writePrivate(planFile(session), sealed(plan));
  return { ...prepared, id };
}

export async function pendingPlan(session: OpenSession, kind: SaveJob['kind'], id: string): Promise<PendingPlan> {
  const plan = await readPlan(session);
  if (plan?.id === id && plan.kind === kind) return plan;
  throw new DistillError(
    'not-found',
    `This session has no plan ${id} waiting; \`distill ${kind} --dry-run\` makes one.`,
  );
}

/** True when the transcript shows the agent going on from the preview with no word from the person. */
export function isUnanswered({ ledger }: OpenSession, { line }: PendingPlan): boolean {
  return ledger.session.lines > line && !ledger.conversation.some((said) => said.role === 'human' && said.line > line);
}

export function forgetPlan(session: OpenSession): Promise<void> {
  return rm(planFile(session), { force: true });
}

/** A damaged file is no plan, and the next dry run replaces it. */
async function readPlan(session: OpenSession): Promise<PendingPlan | undefined> {
  try {
    return await readSealed<PendingPlan>(planFile(session));
  } catch (error) {
    if (error instanceof DistillError && error.code === 'bad-input') return undefined;
    throw error;
  }
}

function planFile({ project, ledger: { session } }: OpenSession): string {
  return join(project.folder, 'plans', `${slugOf(`${session.agent}-${session.id}`)}.json`);
}
