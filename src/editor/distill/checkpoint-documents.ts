import { estimateTokenCount } from 'tokenx';
import * as vscode from 'vscode';
import type { Location } from '../../agents/agent';
import { DistillError } from '../../errors';
import { grouped } from '../../ledger/text';
import { plainText } from '../plain-text';
import type { WatchedSession } from '../services';
import { titleOf } from '../sessions/watched';
import { sourceLinksIn } from '../source-links';

/** What a checkpoint was made from. The editor restores an untitled document after a reload, so this is kept too. */
interface Origin {
  location: Location;
  cwd: string;
  /** The session's tokens. */
  used: number;
  label: string;
}

const ORIGINS = 'checkpointOrigins';

/** Checkpoints that are open for editing: the line above each gives its size and actions, and its sources are links. */
export class CheckpointDocuments implements vscode.CodeLensProvider, vscode.DocumentLinkProvider {
  private readonly origins: Map<string, Origin>;

  constructor(private readonly context: vscode.ExtensionContext) {
    // The name of a document that was not restored goes to the next untitled one.
    const restored = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri.toString() : []));
    const kept = context.workspaceState.get<[string, Origin][]>(ORIGINS, []);
    this.origins = new Map(kept.filter(([uri]) => restored.includes(uri)));
    if (this.origins.size < kept.length) void this.keep();
    const selector = { scheme: 'untitled', language: 'markdown' };
    context.subscriptions.push(
      vscode.languages.registerCodeLensProvider(selector, this),
      vscode.languages.registerDocumentLinkProvider(selector, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.origins.delete(uri.toString()) && this.keep()),
    );
  }

  async open(session: WatchedSession, content: string): Promise<void> {
    const document = await vscode.workspace.openTextDocument({ language: 'markdown', content });
    this.origins.set(document.uri.toString(), {
      location: session.location,
      cwd: session.project.root,
      used: session.status.context.used,
      label: `${session.agent.name}: ${plainText(titleOf(session), 30)}, as of turn ${session.ledger.session.turns}`,
    });
    await Promise.all([vscode.window.showTextDocument(document), this.keep()]);
  }

  /** The checkpoint with the user's edits. Without an address, the one in the active editor. */
  at(uri = vscode.window.activeTextEditor?.document.uri): { text: string; cwd: string } {
    const origin = this.origins.get(String(uri));
    const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === String(uri));
    if (!origin || !document)
      throw new DistillError('not-found', 'This is not a checkpoint: run Distill for Subagent first.');
    return { text: document.getText(), cwd: origin.cwd };
  }

  provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
    const origin = this.origins.get(document.uri.toString());
    // A reload can come before the editor has backed the text up.
    if (!origin || !document.getText()) return [];
    const { used, label } = origin;
    const size = `${grouped(estimateTokenCount(document.getText()))} tokens${used > 0 ? ` from ${grouped(used)}` : ''}`;
    return [
      { title: `${size} · ${label}`, command: '' },
      { title: 'Copy', command: 'distill.copyCheckpoint', arguments: [document.uri] },
      { title: 'Send to a New Chat or Agent', command: 'distill.sendCheckpoint', arguments: [document.uri] },
    ].map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command));
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const location = this.origins.get(document.uri.toString())?.location;
    return location ? sourceLinksIn(document, location) : [];
  }

  private keep(): Thenable<void> {
    return this.context.workspaceState.update(ORIGINS, [...this.origins]);
  }
}
