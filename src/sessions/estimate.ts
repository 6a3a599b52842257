import type { Happening } from '../ledger/events';

const CHARACTERS_PER_TOKEN = 4;
/** What a call costs whose input and output the reader does not report. */
const TOKENS_PER_CALL = 500;

/** A running guess at the context's size. It stops for good once the reader gives a figure. */
export interface Estimate {
  tokens: number;
  isNeeded: boolean;
}

/** The usage to report after this event, in a session that has no figure of its own. */
export function estimateAfter(estimate: Estimate, happening: Happening): Happening | undefined {
  if (happening.kind === 'usage') estimate.isNeeded = false;
  if (!estimate.isNeeded) return undefined;
  const before = estimate.tokens;
  if (happening.kind === 'compaction') estimate.tokens = happening.after ?? tokensIn(happening.summary ?? '');
  else estimate.tokens += costOf(happening);
  return estimate.tokens === before ? undefined : { kind: 'usage', used: estimate.tokens, estimated: true };
}

function costOf(happening: Happening): number {
  if (happening.kind === 'command') return tokensIn(happening.command) + tokensIn(happening.output);
  if (happening.kind === 'file' || happening.kind === 'tool' || happening.kind === 'skill') return TOKENS_PER_CALL;
  if (happening.kind === 'subagent-ended') return tokensIn(happening.findings);
  return 'text' in happening ? tokensIn(happening.text) : 0;
}

function tokensIn(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}
