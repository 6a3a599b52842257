import * as vscode from 'vscode';
import { fallsToThisWindow } from '../claims';
import { plainText } from '../plain-text';
import type { Services, WatchedSession } from '../services';
import { isSilenced, NEVER_AGAIN, silence } from '../silencing';

/** Offers a new session the newest block of its branch, and sends nothing unless the user takes it. */
export async function offerResume(services: Services, session: WatchedSession): Promise<void> {
  const { context, agents, inWorker } = services;
  const { branch } = session.ledger.session;
  if (!branch || isSilenced(context, 'resume.notify')) return;
  const block = await inWorker('blockToOffer', session.address);
  if (!block || !(await fallsToThisWindow(services, 'offers', session))) return;
  const resume = `Resume ${plainText(block.workstream)}`;
  const message = `A new session began on ${plainText(branch)}, which has saved work.`;
  const answer = await vscode.window.showInformationMessage(message, resume, NEVER_AGAIN);
  if (answer === NEVER_AGAIN) await silence('resume.notify');
  if (answer !== resume) return;
  const { text } = await inWorker('resumeText', session.project, { name: block.name });
  await agents.send(await services.sessions.resolve(session), text, 'the resume block');
}
