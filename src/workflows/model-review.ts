import * as v from 'valibot';
import { messageOf } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { clip, oneLine, plural } from '../ledger/text';
import { modelFor } from '../models/choose';
import commitPrompt from '../models/review/commit-prompt.md';
import { evidenceOf } from '../models/review/evidence';
import reviewPrompt from '../models/review/review-prompt.md';
import { staysWithin } from '../models/review/subject';
import { type CheckedVerdict, checkVerdict, verdictSchema } from '../models/review/verdict';
import { log } from '../store/log';
import type { Settings } from '../store/settings';

/** `summary` is a phrase for the report. `ledger` is the session's with the additions that their sources bear out. */
export type ModelReview =
  | { kind: 'off'; summary: string }
  | { kind: 'failed'; summary: string }
  | ({ kind: 'reviewed'; summary: string } & CheckedVerdict);

const CODE_ONLY = 'checked by code only';
const LONGEST_BLOCK = 40_000;

/** Has the model, if one is on, read a stored block against the session. It never rejects. */
export async function reviewByModel(
  session: { ledger: Ledger },
  settings: Settings,
  block: string,
  signal?: AbortSignal,
): Promise<ModelReview> {
  try {
    const model = await modelFor(session, settings);
    if (!model) return { kind: 'off', summary: CODE_ONLY };
    const evidence = evidenceOf(session.ledger);
    const passages = evidence.map(
      ({ line, by, text }) => `Line ${line}, ${by === 'user' ? 'human' : 'agent'}:\n${text.replace(/^/gm, '  ')}`,
    );
    const input = `THE BLOCK\n\n${clip(block, LONGEST_BLOCK)}\n\nTHE EVIDENCE\n\n${passages.join('\n\n')}`;
    const verdict = await model.ask({
      purpose: 'review',
      instructions: reviewPrompt,
      input,
      schema: verdictSchema,
      signal,
    });
    const checked = checkVerdict(verdict, session.ledger, evidence, block);
    const dropped = checked.dropped > 0 ? `, ${plural(checked.dropped, 'unfounded point')} dropped` : '';
    const summary = `checked by code and by ${model.name} (${plural(checked.added.length, 'addition')}${dropped})`;
    return { kind: 'reviewed', summary, ...checked };
  } catch (error) {
    return { kind: 'failed', summary: `${CODE_ONLY} (warning: ${messageOf(error).replace(/\.$/, '')})` };
  }
}

export interface CommitDraft {
  message: string;
  files: string[];
  /** The newest subjects of the repository's log, for their style. */
  recentSubjects: string[];
}

/** The draft under the model's subject, or as it is when there is no model or the subject is unfounded. */
export async function wordCommitMessage(
  session: { ledger: Ledger },
  settings: Settings,
  draft: CommitDraft,
  signal?: AbortSignal,
): Promise<string> {
  try {
    const model = await modelFor(session, settings);
    if (!model) return draft.message;
    const requests = session.ledger.requests.filter(({ status }) => status !== 'superseded').slice(-10);
    const work = requests.flatMap(({ text, outcome }) => (outcome ? [text, outcome.text] : [text]));
    const parts = { DRAFT: [draft.message], FILES: draft.files.slice(0, 100), 'ASKED AND REPORTED': work };
    const sections = Object.entries({ ...parts, 'RECENT SUBJECTS': draft.recentSubjects.slice(0, 15) });
    const input = sections.map(([title, lines]) => [title, ...lines].join('\n')).join('\n\n');
    const schema = v.object({ subject: v.string() });
    const reply = await model.ask({ purpose: 'commit message', instructions: commitPrompt, input, schema, signal });
    const subject = oneLine(reply.subject);
    const isFounded = subject.length <= 100 && staysWithin(subject, Object.values(parts).flat().join('\n'));
    return isFounded ? [subject, ...draft.message.split('\n').slice(1)].join('\n') : draft.message;
  } catch (error) {
    await log('The commit message was left as drafted', error);
    return draft.message;
  }
}
