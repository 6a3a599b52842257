import * as vscode from 'vscode';
import type { Location } from '../../agents/agent';
import { isMissing, type Audit } from '../../checkpoint/audit';
import { auditText } from '../../checkpoint/audit-text';
import type { Documents, WatchedSession } from '../services';
import { sourceLinksIn } from '../source-links';

const NAME = 'Compaction Audit.md';

/** Audits that are open: the line above each sends what is missing, and its sources are links. */
export class AuditReports implements vscode.CodeLensProvider, vscode.DocumentLinkProvider {
  private readonly shown = new Map<string, { location: Location; hasMissing: boolean }>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly documents: Documents,
  ) {
    const selector = { pattern: `**/${NAME}` };
    context.subscriptions.push(
      vscode.languages.registerCodeLensProvider(selector, this),
      vscode.languages.registerDocumentLinkProvider(selector, this),
    );
  }

  async open({ agent, ledger, location }: WatchedSession, audit: Audit): Promise<void> {
    const uri = this.documents.uri(NAME, auditText(audit, agent.name, ledger.session.id));
    this.shown.set(uri.toString(), { location, hasMissing: audit.findings.some(isMissing) });
    await vscode.window.showTextDocument(uri);
  }

  provideCodeLenses({ uri }: vscode.TextDocument): vscode.CodeLens[] {
    const report = this.shown.get(uri.toString());
    if (!report?.hasMissing) return [];
    const row = { label: NAME, location: report.location };
    const command = { title: 'Send What the Compaction Dropped', command: 'distill.sendMissing', arguments: [row] };
    return [new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)];
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const location = this.shown.get(document.uri.toString())?.location;
    return location ? sourceLinksIn(document, location) : [];
  }
}
