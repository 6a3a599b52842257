import * as vscode from 'vscode';
import { isMissing, type Audit } from '../../checkpoint/audit';
import { fallsToThisWindow } from '../claims';
import { plainText } from '../plain-text';
import type { Services, WatchedSession } from '../services';
import { lastCompactionOf } from '../sessions/transitions';
import { titleOf } from '../sessions/watched';
import { isSilenced, NEVER_AGAIN, silence } from '../silencing';

const COMMANDS = { 'Send the Rest': 'distill.sendMissing', 'Show Audit': 'distill.audit' };

/** One notification for a compaction that dropped rules which nothing will bring back. */
export function tellOfDroppedRules(
  services: Services,
  auditOf: (session: WatchedSession) => Promise<Audit | undefined>,
): void {
  const { context, log, sessions, inWorker } = services;
  /** Compacted sessions, as they were then read. An agent can write its summary later than the compaction. */
  const unjudged = new Map<string, WatchedSession>();

  async function judge(session: WatchedSession): Promise<void> {
    const pass = (reason: string): void =>
      log.info(`No notice of dropped rules for ${session.ledger.session.id}: ${reason}.`);
    if (isSilenced(context, 'audit.notify')) return pass('it is turned off');
    if (await inWorker('isConnected', session.agent.id)) return pass('the agent is connected');
    const audit = await auditOf(session);
    if (!audit || audit.unreadable) return pass('the summary cannot be read');
    if (unjudged.get(session.key) === session) unjudged.delete(session.key);
    // A doubtful rule is most often a paraphrase, which is no reason to interrupt.
    const dropped = audit.findings.filter((it) => it.kind === 'rule' && it.summary === 'dropped' && isMissing(it));
    const [first] = dropped;
    if (!first) return pass('none was dropped');
    if (!(await claimCompaction(services, session))) return pass('this compaction has been seen to');

    const label = plainText(titleOf(session), 50);
    const quote = `${dropped.length > 1 ? ', such as' : ':'} “${plainText(first.text, 120)}”`;
    const message = `${session.agent.name} compacted “${label}”, and its summary leaves out ${dropped.length} of your rules${quote}`;
    const choice = await vscode.window.showWarningMessage(message, ...Object.keys(COMMANDS), NEVER_AGAIN);
    if (choice === NEVER_AGAIN) await silence('audit.notify');
    const command = Object.entries(COMMANDS).find(([title]) => title === choice)?.[1];
    if (command) await vscode.commands.executeCommand(command, { label, location: session.location });
  }

  context.subscriptions.push(
    sessions.onCompacted((session) => {
      unjudged.set(session.key, session);
      log.background('Auditing a compaction', () => judge(session));
    }),
    sessions.onTurnEnded((session) => {
      if ((unjudged.get(session.key) ?? session) === session) return;
      unjudged.delete(session.key);
      log.background('Auditing a compaction', () => judge(session));
    }),
  );
}

/** True once for each compaction. Whatever gives the agent its state back calls it, and so forestalls the notice. */
export function claimCompaction(services: Services, session: WatchedSession): Promise<boolean> {
  return fallsToThisWindow(services, 'warnings', session, lastCompactionOf(session.ledger), 'compacted');
}
