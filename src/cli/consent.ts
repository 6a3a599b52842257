import { DistillError } from '../errors';
import { isCalledByAgent, recordConsent, type Topic } from '../models/consent';
import type { Call } from './command';

/** Records the `allow` or `revoke` that a call names, if it names one. */
export async function applyConsent({ words }: Call, topic: Topic): Promise<void> {
  const [action] = words;
  if (action === undefined) return;
  if (words.length > 1 || (action !== 'allow' && action !== 'revoke')) {
    throw new DistillError('usage', `distill ${topic} takes "allow", "revoke" or nothing, not "${words.join(' ')}".`);
  }
  if (action === 'allow' && isCalledByAgent()) {
    throw new DistillError(
      'failed',
      `An agent cannot agree for you: run "distill ${topic} allow" in a terminal of your own.`,
    );
  }
  await recordConsent(topic, action === 'allow' ? 'allowed' : 'declined');
}
