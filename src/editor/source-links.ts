import * as vscode from 'vscode';
import type { Location } from '../agents/agent';
import type { Citation } from './distill/work';

const SOURCE_MARK = /(?<!\\)\[L(\d{1,9})\]/g;

/** Makes each mark such as `[L12]` a link to its turn in the transcript at `location`. */
export function sourceLinksIn(document: vscode.TextDocument, location: Location): vscode.DocumentLink[] {
  return [...document.getText().matchAll(SOURCE_MARK)].map(({ 0: mark, 1: line, index }) =>
    sourceLink(new vscode.Range(document.positionAt(index), document.positionAt(index + mark.length)), {
      location,
      source: { line: Number(line) },
    }),
  );
}

export function sourceLink(range: vscode.Range, citation: Citation): vscode.DocumentLink {
  const query = encodeURIComponent(JSON.stringify([citation]));
  return {
    range,
    target: vscode.Uri.from({ scheme: 'command', path: 'distill.showSource', query }),
    tooltip: 'Open this turn',
  };
}
