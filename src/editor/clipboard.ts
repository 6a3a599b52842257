import * as vscode from 'vscode';

/** A copy shows nowhere else, so the status bar says what the clipboard now holds. */
export async function copyText(text: string, what: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`$(check) Copied ${what}`, 10_000);
}
