import { join } from 'node:path';
import { objectOf } from '../agents/json';
import { agents } from '../agents/list';
import { readJson, withLock, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { log } from '../store/log';
import { front } from './front';

export type Topic = 'model' | 'pointers';
export type Consent = 'allowed' | 'declined' | 'not asked';

export async function consentTo(topic: Topic): Promise<Consent> {
  const answer = objectOf(await readJson(consentFile()))[topic];
  return answer === undefined ? 'not asked' : answer === 'allowed' ? 'allowed' : 'declined';
}

export async function recordConsent(topic: Topic, answer: 'allowed' | 'declined'): Promise<void> {
  await withLock(consentFile(), () => write(topic, answer));
}

/**
 * Whether the user has agreed, asking if they never were asked. Where the front does not wait for the answer, this
 * is false and `onceAllowed` runs if they agree later.
 */
export async function obtainConsent(
  topic: Topic,
  question: string,
  onceAllowed?: () => Promise<unknown>,
): Promise<boolean> {
  const consent = await consentTo(topic);
  if (consent !== 'not asked') return consent === 'allowed';
  const { ask, waitsForAnswer } = front();
  if (!ask || (waitsForAnswer && isCalledByAgent()) || !(await claimQuestion(topic))) return false;
  const answer = ask(question).then(async (isAllowed) => {
    if (isAllowed) await recordConsent(topic, 'allowed');
    return isAllowed;
  });
  if (waitsForAnswer) return answer;
  answer.then((isAllowed) => isAllowed && onceAllowed?.()).catch((error: unknown) => log('Recording an answer', error));
  return false;
}

/** An agent cannot agree for its user. */
export function isCalledByAgent(): boolean {
  return agents.some((agent) => agent.caller?.(process.env));
}

/** The question counts as declined from the moment it is put, so that no other window or later save repeats it. */
function claimQuestion(topic: Topic): Promise<boolean> {
  return withLock(consentFile(), async () => {
    if ((await consentTo(topic)) !== 'not asked') return false;
    await write(topic, 'declined');
    return true;
  });
}

async function write(topic: Topic, answer: Consent): Promise<void> {
  const answers = { ...objectOf(await readJson(consentFile())), [topic]: answer };
  await writePrivate(consentFile(), `${JSON.stringify(answers, undefined, 2)}\n`);
}

function consentFile(): string {
  return join(distillHome(), 'consent.json');
}
