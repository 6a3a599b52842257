import * as vscode from 'vscode';
import type { Location } from '../agents/agent';

const SOURCE_MARK = /(?<!\\)\[L(\d{1,9})\]/g;

/** Makes each mark such as `[L12]` a link to its turn in the transcript at `location`. */
export function sourceLinksIn(document: vscode.TextDocument, location: Location): vscode.DocumentLink[] {
  return [...document.getText().matchAll(SOURCE_MARK)].map(({ 0: mark, 1: line, index }) => {
    const query = encodeURIComponent(JSON.stringify([{ location, source: { line: Number(line) } }]));
    return {
      range: new vscode.Range(document.positionAt(index), document.positionAt(index + mark.length)),
      target: vscode.Uri.from({ scheme: 'command', path: 'distill.showSource', query }),
      tooltip: 'Open this turn',
    };
  });
}
