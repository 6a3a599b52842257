// PLACEHOLDER
import type { OpenSession } from './open';

/** `mode` is unchecked text: an unknown one is refused by name. Without it, the setting decides. */
export function distill(
  _session: OpenSession,
  _options: { mode?: string; task?: string; budget?: number },
): Promise<{ text: string; tokens: number }> {
  return Promise.reject(new Error('Not built yet.'));
}
