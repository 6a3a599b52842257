import { keepBest } from '../fold/keep';
import { valueOfClaim } from '../fold/talk';
import type { Journal } from '../journal';

const MOST_CLAIMS = 1050;

/** The journal with its replies' claims among `claims`, of which only the most valuable stay. */
export function withBestClaims(journal: Journal): Journal {
  const claims = [...journal.claims];
  for (const { line, time, turn, planned, claims: own } of journal.replies) {
    for (const claim of own) claims.push({ line, time, ...claim, turn, planned });
  }
  claims.sort((one, other) => one.line - other.line);
  keepBest(claims, MOST_CLAIMS, (claim) => valueOfClaim(claim, journal.session.turns));
  return { ...journal, claims };
}
