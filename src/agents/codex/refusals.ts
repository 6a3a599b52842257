import type { Emit } from '../agent';
import type { Call } from './state';

const REFUSED = /^(?:exec command |patch |\w+ failed\b[^\n]{0,4000}Rejected\(\\?")rejected by user/;

/** Only Codex's own opening words make an output a refusal, since a policy declines calls too. */
export function isRefusal(output: unknown): boolean {
  return typeof output === 'string' && REFUSED.test(output);
}

export function reportRefusal(call: Call, emit: Emit): void {
  if (call.kind === 'shell') emit({ kind: 'refusal', call: call.command });
  if (call.kind === 'patch') for (const { path } of call.files) emit({ kind: 'refusal', call: `Edit ${path}` });
}
