import * as vscode from 'vscode';
import { bySession, explanationOf } from '../../skills/explain';
import type { Evidence, Proposal } from '../../skills/inbox';
import type { Library } from '../../skills/places';
import type { Services } from '../services';
import { sourceLink } from '../source-links';

const NAME = 'Evidence.md';
/** Only the mark that leads a row: the quoted words can hold others. */
const MARK = /(?<=^- [\w ]+ )\[L\d+\]/gm;

/** The turns that proposals came from, each a link into its own session. */
export class EvidenceDocuments implements vscode.DocumentLinkProvider {
  private readonly shown = new Map<string, { cwd: string; evidence: Evidence[] }>();

  constructor(private readonly services: Services) {
    services.context.subscriptions.push(vscode.languages.registerDocumentLinkProvider({ pattern: `**/${NAME}` }, this));
  }

  uri({ project }: Library, proposal: Proposal): vscode.Uri {
    const uri = this.services.documents.uri(`proposals/${proposal.id}/${NAME}`, explanationOf(proposal));
    this.shown.set(uri.toString(), { cwd: project.root, evidence: bySession(proposal.evidence) });
    return uri;
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const shown = this.shown.get(document.uri.toString());
    if (!shown) return [];
    return [...document.getText().matchAll(MARK)].flatMap(({ 0: mark, index }, at) => {
      const source = shown.evidence[at];
      if (!source) return [];
      // A transcript that was opened by hand cannot be found by its id.
      const watched = this.services.sessions.all().find(({ ledger }) => ledger.session.id === source.session);
      const range = new vscode.Range(document.positionAt(index), document.positionAt(index + mark.length));
      return sourceLink(range, watched ? { location: watched.location, source } : { cwd: shown.cwd, source });
    });
  }
}
