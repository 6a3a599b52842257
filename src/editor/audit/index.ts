import * as vscode from 'vscode';
import type { Audit } from '../../checkpoint/audit';
import { reminderText } from '../../checkpoint/audit-text';
import { DistillError } from '../../errors';
import type { Services, WatchedSession } from '../services';
import { tellOfDroppedRules } from './notice';
import { AuditReports } from './reports';
import { auditRows } from './rows';

export function activate(services: Services): void {
  const { commands, sessions } = services;
  const reports = new AuditReports(services.context, services.documents);
  // The tree is drawn more often than a session is read.
  const audits = new WeakMap<WatchedSession, Promise<Audit | undefined>>();
  const auditOf = (session: WatchedSession): Promise<Audit | undefined> => {
    const audit = audits.get(session) ?? services.inWorker('auditSession', session.location);
    audits.set(session, audit);
    return audit;
  };
  const resolve = async (argument: unknown): Promise<[WatchedSession, Audit]> => {
    const session = await sessions.resolve(argument);
    const audit = await auditOf(session);
    if (audit) return [session, audit];
    throw new DistillError('not-found', `This ${session.agent.name} session has not been compacted yet.`);
  };

  tellOfDroppedRules(services, auditOf);
  commands.register('distill.audit', async (argument?: unknown) => {
    const [session, audit] = await resolve(argument);
    if (!commands.isCall(argument)) await reports.open(session, audit);
    return audit;
  });
  commands.register('distill.sendMissing', async (argument?: unknown) => {
    const [session, audit] = await resolve(argument);
    const text = reminderText(audit);
    if (commands.isCall(argument)) return text;
    if (text) await services.agents.send(session, text, 'the dropped items');
    else vscode.window.setStatusBarMessage('$(check) Nothing is missing since the compaction', 10_000);
    return text;
  });
  services.addAction({
    label: '$(checklist) Audit the Last Compaction',
    detail: "What the agent's summary kept and dropped",
    command: 'distill.audit',
    order: 40,
    when: (session) => Boolean(session?.ledger.compactions.length),
  });
  services.addSessionRows(async (session) => {
    const audit = session.ledger.compactions.length > 0 ? await auditOf(session) : undefined;
    return audit ? auditRows(session, audit) : [];
  });
}
