import { MODEL_OFFER } from '../../models/choose';
import { POINTERS_OFFER } from '../../workflows/point';

export { recordConsent } from '../../models/consent';

/** The words with which consent is asked for. */
export function offers(): { model: string; pointers: string } {
  return { model: MODEL_OFFER, pointers: POINTERS_OFFER };
}
