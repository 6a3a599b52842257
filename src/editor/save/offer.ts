import * as vscode from 'vscode';
import type { Report } from '../../workflows/save/report';
import { reportText, verdict } from '../../workflows/save/report-text';
import { claimCompaction } from '../audit/notice';
import { copyText } from '../clipboard';
import { plainText } from '../plain-text';
import type { Services, WatchedSession } from '../services';

const SENTENCE = 'the resume sentence';

/** Shows the report, and offers to compact or, only where it is safe, to clear. */
export async function offerNextStep(services: Services, session: WatchedSession, report: Report): Promise<void> {
  const { kind, sentence, unsaved, failed, isConnected, reasons } = report;
  const { agent } = session;
  await services.documents.show(`${kind === 'save' ? 'Save Session' : 'Wrap Up'} report.md`, reportText(report));
  // The report's own verdict on a saved block points at lines below it, which a notification does not have.
  const isUnsafe = kind === 'wrap-up' && failed;
  const headline = isUnsafe && report.block ? 'Not safe to clear, though the block is saved' : verdict(report);
  const summary = plainText([`${headline}.`, ...reasons.slice(0, 1)].join(' '), 500);
  if (!sentence || isUnsafe) {
    const picked = await vscode.window.showWarningMessage(summary, unsaved ? 'Copy the Block' : 'Try Again');
    if (picked) await (unsaved ? copyText(unsaved, 'the resume block') : saveAgain(kind, session));
    return;
  }
  const verb = kind === 'save' ? 'Compact' : 'Clear';
  const show = failed ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const [andResume, connect, copy] = [`${verb} and Resume`, 'Connect', 'Copy the Sentence'];
  const picked = isConnected
    ? await show(summary, verb, copy)
    : await show(
        `${summary} ${agent.name} is not connected, so it gets its state back only from the resume sentence.`,
        andResume,
        (await services.inWorker('canConnect', agent.id)) ? connect : verb,
        copy,
      );
  if (picked === copy) await copyText(sentence, SENTENCE);
  else if (picked === connect) {
    await vscode.commands.executeCommand('distill.connect', agent.id);
    await offerNextStep(services, session, {
      ...report,
      isConnected: await services.inWorker('isConnected', agent.id),
    });
  } else if (picked && kind === 'save') await compact(services, session, picked === andResume ? sentence : undefined);
  else if (picked) await clear(services, session, sentence, isConnected);
}

async function saveAgain(kind: Report['kind'], { location }: WatchedSession): Promise<void> {
  await vscode.commands.executeCommand(kind === 'save' ? 'distill.saveSession' : 'distill.wrapUp', {
    label: '',
    location,
  });
}

async function compact(services: Services, session: WatchedSession, sentence: string | undefined): Promise<void> {
  if (sentence) {
    // The listener is in place first, because the command counts as run only once the transcript shows it.
    const waiting = services.sessions.onCompacted((compacted) => {
      if (compacted.key !== session.key) return;
      waiting.dispose();
      services.log.background('Claiming a compaction', () => claimCompaction(services, compacted));
      services.log.background('Sending the resume sentence', () => services.agents.send(compacted, sentence, SENTENCE));
    });
    services.context.subscriptions.push(waiting);
    if ((await services.agents.run(session, 'compact')) === 'cancelled') waiting.dispose();
  } else await services.agents.run(session, 'compact');
}

/** The offer can wait for hours, and the session can go on meanwhile. */
async function clear(services: Services, saved: WatchedSession, sentence: string, isConnected: boolean): Promise<void> {
  const session = await services.sessions.resolve({ location: saved.location });
  const work = ({ ledger, marks }: WatchedSession): string =>
    JSON.stringify([ledger.session.turns, marks.edits, marks.lastCommit]);
  if (work(session) !== work(saved) || session.ledger.session.activity === 'busy') {
    const [again, anyway] = ['Wrap Up Again', 'Clear Anyway'];
    const message = 'The session has gone on since it was wrapped up, so a clear would lose its last turn.';
    const picked = await vscode.window.showWarningMessage(message, { modal: true }, again, anyway);
    if (picked === again)
      await vscode.commands.executeCommand('distill.wrapUp', { location: saved.location, ask: true });
    if (picked !== anyway) return;
  }
  const sent = await services.agents.run(session, 'clear');
  if (sent === 'cancelled') return;
  const words = isConnected
    ? `If ${session.agent.name} starts afresh without its state, send it the resume sentence.`
    : 'Start the fresh context with the resume sentence.';
  // Where there was no way to type, the clipboard still holds the clear command.
  if (sent !== 'copied' && !isConnected) {
    await vscode.env.clipboard.writeText(sentence);
    void vscode.window.showInformationMessage(
      'The resume sentence is on the clipboard: paste it into the fresh context.',
    );
  } else if (await vscode.window.showInformationMessage(words, 'Copy the Sentence')) await copyText(sentence, SENTENCE);
}
