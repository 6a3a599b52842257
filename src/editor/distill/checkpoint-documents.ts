import { estimateTokenCount } from 'tokenx';
import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import { plainText } from '../plain-text';
import type { WatchedSession } from '../services';
import { titleOf } from '../sessions/watched';
import { sourceLinksIn } from '../source-links';
import { grouped } from '../status/wording';

/** Checkpoints that are open for editing: the line above each gives its size and actions, and its sources are links. */
export class CheckpointDocuments implements vscode.CodeLensProvider, vscode.DocumentLinkProvider {
  private readonly sessions = new Map<string, WatchedSession>();

  constructor(context: vscode.ExtensionContext) {
    const selector = { scheme: 'untitled', language: 'markdown' };
    context.subscriptions.push(
      vscode.languages.registerCodeLensProvider(selector, this),
      vscode.languages.registerDocumentLinkProvider(selector, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.sessions.delete(uri.toString())),
    );
  }

  async open(session: WatchedSession, content: string): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: 'markdown', content });
    this.sessions.set(document.uri.toString(), session);
    await vscode.window.showTextDocument(document);
  }

  /** The checkpoint with the user's edits. Without an address, the one in the active editor. */
  at(uri = vscode.window.activeTextEditor?.document.uri): { text: string; cwd: string } {
    const session = this.sessions.get(String(uri));
    const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === String(uri));
    if (!session || !document)
      throw new DistillError('not-found', 'This is not a checkpoint: run Distill for Subagent first.');
    return { text: document.getText(), cwd: session.project.root };
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const session = this.sessions.get(document.uri.toString());
    if (!session) return [];
    const { used } = session.status.context;
    const size = `${grouped(estimateTokenCount(document.getText()))} tokens${used > 0 ? ` from ${grouped(used)}` : ''}`;
    const origin = `${session.agent.name}: ${plainText(titleOf(session), 30)}, as of turn ${session.ledger.session.turns}`;
    return [
      { title: `${size} · ${origin}`, command: '' },
      { title: 'Copy', command: 'distill.copyCheckpoint', arguments: [document.uri] },
      { title: 'Send to a New Chat or Agent', command: 'distill.sendCheckpoint', arguments: [document.uri] },
    ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const location = this.sessions.get(document.uri.toString())?.location;
    return location ? sourceLinksIn(document, location) : [];
  }
}
