import { keepBest } from '../fold/keep';
import { valueOfClaim } from '../fold/talk';
import type { Journal } from '../journal';
import { isReplaced } from './plans';

const MOST_CLAIMS = 1050;

/** The journal with its replies' claims among `claims`, of which only the most valuable stay. */
export function withBestClaims(journal: Journal): Journal {
  const claims = [...journal.claims];
  for (const reply of journal.replies) {
    const { line, time, turn, plan } = reply;
    if (plan === 'proposed' && isReplaced(reply, journal)) continue;
    for (const claim of reply.claims) claims.push({ line, time, ...claim, turn, planned: plan && true });
  }
  claims.sort((one, other) => one.line - other.line);
  keepBest(claims, MOST_CLAIMS, (claim) => valueOfClaim(claim, journal.session.turns));
  return { ...journal, claims };
}
