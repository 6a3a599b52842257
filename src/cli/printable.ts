import { withoutControls } from '../ledger/text';
import { redact } from '../secrets/redact';

/** A message with no secret in it, and nothing that a terminal would obey. */
export function printable(message: string): string {
  return redact(withoutControls(message));
}
