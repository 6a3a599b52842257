import { join } from 'node:path';
import { numberOf, objectOf } from '../agents/json';
import { DistillError } from '../errors';
import { readJson, withLock, writePrivate } from '../store/files';
import { distillHome } from '../store/home';

/** By every window and command of this user, since local midnight. */
export async function tokensSpentToday(): Promise<number> {
  const usage = objectOf(await readJson(usageFile()));
  return usage.day === today() ? (numberOf(usage.tokens) ?? 0) : 0;
}

/** Books a request's tokens before it is sent, so that requests made at once cannot pass the cap together. */
export function reserveTokens(tokens: number, cap: number): Promise<number> {
  return change((spent) => {
    if (spent + tokens <= cap) return spent + tokens;
    throw new DistillError(
      'too-large',
      `The request would pass distill.model.dailyTokenCap: ${spent} of ${cap} tokens are spent today.`,
    );
  });
}

/** Corrects a reservation, and returns the day's total. */
export function settleTokens(difference: number): Promise<number> {
  return change((spent) => Math.max(0, spent + difference));
}

function change(next: (spent: number) => number): Promise<number> {
  return withLock(usageFile(), async () => {
    const tokens = next(await tokensSpentToday());
    await writePrivate(usageFile(), `${JSON.stringify({ day: today(), tokens })}\n`);
    return tokens;
  });
}

function today(): string {
  return new Date().toDateString();
}

function usageFile(): string {
  return join(distillHome(), 'model-usage.json');
}
