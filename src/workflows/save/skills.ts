import { messageOf } from '../../errors';
import { redact } from '../../secrets/redact';
import { scopeOf } from '../../store/scrub/scope';
import { scrubSkills } from '../../store/scrub/skills';
import type { SaveJob } from './job';

/** Takes the session's secrets out of what was distilled from it, and says what became of each skill that held one. */
export async function clearSkills({ session: { ledger, project, known = [] }, settings }: SaveJob): Promise<string[]> {
  if (known.length === 0) return [];
  try {
    return (await scrubSkills(scopeOf(ledger, project, known), { project, settings })).map(({ file, change }) =>
      change
        ? `A secret was taken out of ${file}; \`distill skills undo ${change.id}\` takes that back.`
        : `${file} holds a secret that this session named. It was edited or pinned, so take that out yourself.`,
    );
  } catch (error) {
    // A damaged proposal must not keep the block from being written.
    return [redact(`The skills could not be cleared of secrets: ${messageOf(error)}`)];
  }
}
