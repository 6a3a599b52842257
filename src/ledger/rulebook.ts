import { learnSecrets, redact } from '../secrets/redact';
import type { SessionEvent } from './events';
import { MARKS } from './language/patterns';
import { statementsOf } from './language/prompt';
import type { Rule } from './ledger';
import { textsIn, withoutControls } from './text';

/** A longer prompt is left to the fold, which reads only its ends. */
const LONGEST_PROMPT = 16_000;

/** A transcript's rules, for a reader that wants nothing else. Most turns leave them as they are. */
export interface Rulebook {
  rules: Rule[];
  /** The journal's fingerprints. A secret that is named later may stand bare in a rule. */
  known: string[];
}

/** False for an event that may add, end or reword a rule, after which the rulebook is spent. */
export function outlasts({ known }: Rulebook, event: SessionEvent): boolean {
  if (event.kind === 'retraction') return false;
  const newestSecret = known.at(-1);
  for (const text of textsIn(event)) learnSecrets(text, known);
  if (known.at(-1) !== newestSecret) return false;
  if (event.kind !== 'human' && event.kind !== 'injected') return true;
  const text = withoutControls(event.text);
  if (text.length > LONGEST_PROMPT || text.search(MARKS) >= 0) return false;
  return (
    event.kind === 'injected' || statementsOf(redact(text, known)).every(({ force, lifts }) => force < 1 && !lifts)
  );
}
