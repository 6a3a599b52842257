import { checkpointOf, MODES, type Checkpoint, type Mode } from '../checkpoint/checkpoint';
import { DistillError } from '../errors';
import { oneLine } from '../ledger/text';
import { redact } from '../secrets/redact';
import { loadSettings } from '../store/settings';
import type { OpenSession } from './open';

const LONGEST_TASK = 4000;

/** `mode` is unchecked text: an unknown one is refused by name. Without it, the setting decides. */
export async function distill(
  { ledger, project, known }: OpenSession,
  options: { mode?: string; task?: string; budget?: number },
): Promise<Checkpoint & { mode: Mode }> {
  const named = options.mode ?? (await loadSettings(project))['checkpoint.mode'];
  const mode = MODES.find((it) => it === named.toLowerCase());
  if (!mode) throw new DistillError('usage', `There is no mode "${named}"; the modes are ${MODES.join(', ')}.`);
  if ((options.task?.length ?? 0) > LONGEST_TASK) {
    throw new DistillError('too-large', `A task can have at most ${LONGEST_TASK} characters.`);
  }
  const { budget } = options;
  const checkpoint = checkpointOf(ledger, {
    mode,
    budget,
    task: redact(oneLine(options.task ?? ''), known) || undefined,
  });
  const needed = Math.max(checkpoint.tokens, Math.ceil(Buffer.byteLength(checkpoint.text) / 4));
  if (budget !== undefined && !(needed <= budget)) {
    throw new DistillError('usage', `A budget of ${budget} tokens is too small: the headings alone take ${needed}.`);
  }
  return { ...checkpoint, mode };
}
