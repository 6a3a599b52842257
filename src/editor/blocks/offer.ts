import * as vscode from 'vscode';
import { listBlocks, recordOf } from '../../store/blocks';
import { originsOf } from '../../store/inheritance';
import { resumeText } from '../../workflows/resume';
import { plainText } from '../plain-text';
import type { Services, WatchedSession } from '../services';

const SILENCED = 'blocks.resumeOfferSilenced';
const NEVER_AGAIN = "Don't Show Again";

/** Offers a new session the newest block of its branch, and sends nothing unless the user takes it. */
export async function offerResume({ context, agents, sessions }: Services, session: WatchedSession): Promise<void> {
  const { ledger, project } = session;
  const { branch } = ledger.session;
  if (!branch || context.globalState.get(SILENCED)) return;
  const blocks = await listBlocks(project);
  if ((await originsOf(ledger, project, blocks)).length > 0) return;
  for (const block of blocks) {
    const record = await recordOf(project, block);
    if ((record?.surroundings.repositories[0]?.branch ?? record?.session.branch) !== branch) continue;
    const resume = `Resume ${plainText(block.workstream)}`;
    const message = `A new session began on ${plainText(branch)}, which has saved work.`;
    const answer = await vscode.window.showInformationMessage(message, resume, NEVER_AGAIN);
    if (answer === NEVER_AGAIN) await context.globalState.update(SILENCED, true);
    if (answer !== resume) return;
    const now = sessions.all().find(({ key }) => key === session.key) ?? session;
    await agents.send(now, (await resumeText(project, { name: block.name })).text);
    return;
  }
}
