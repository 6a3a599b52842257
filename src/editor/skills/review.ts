import * as vscode from 'vscode';
import type { Change } from '../../skills/changes';
import type { Proposal } from '../../skills/inbox';
import type { Library } from '../../skills/places';
import { readBytes } from '../../store/files';
import type { Services } from '../services';
import type { EvidenceDocuments } from './evidence-documents';

/** The diff on the left, and beside it the turns that the proposal came from. */
export async function openProposal(
  { documents, inWorker }: Services,
  evidence: EvidenceDocuments,
  library: Library,
  name: string,
): Promise<Proposal> {
  const proposal = await inWorker('reviewProposal', library, name);
  const uri = (file: string, text: string): vscode.Uri => documents.uri(`proposals/${proposal.id}/${file}`, text);
  const [before, after] = [
    uri('before.md', proposal.replaces?.text ?? ''),
    uri(`${proposal.name}/SKILL.md`, proposal.text),
  ];
  await vscode.commands.executeCommand('vscode.diff', before, after, `${proposal.name} (proposed)`, {
    viewColumn: vscode.ViewColumn.One,
  });
  await vscode.window.showTextDocument(evidence.uri(library, proposal), {
    viewColumn: vscode.ViewColumn.Two,
    preserveFocus: true,
  });
  return proposal;
}

export async function editProposal({ inWorker }: Services, library: Library, name: string): Promise<string> {
  const file = await inWorker('editableCopy', library, name);
  await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
  vscode.window.setStatusBarMessage('Edit the skill, then press $(check) above it to accept.', 15_000);
  return file;
}

/** Unsaved edits count, and the proposals' tabs are closed afterwards. */
export async function decide(
  { inWorker }: Services,
  library: Library,
  names: string[],
  verdict: 'accept' | 'reject',
): Promise<Change> {
  const proposals = (await inWorker('waitingProposals', library)).filter(
    ({ id, name }) => names.includes(id) || names.includes(name),
  );
  const files = proposals.map(({ file }) => vscode.Uri.file(file).fsPath);
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && files.includes(document.uri.fsPath)) await document.save();
  }
  const made = await inWorker(`${verdict}Proposals`, library, names);
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  await vscode.window.tabGroups.close(
    tabs.filter((tab) => proposals.some(({ id }) => uriOf(tab)?.path.includes(`/${id}/`))),
  );
  return made;
}

function uriOf({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) return input.modified;
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** Returns a function that opens a skill for editing. Each save of it becomes a change that can be undone. */
export function skillEditor({ context, log, inWorker }: Services): (library: Library, name: string) => Promise<string> {
  const opened = new Map<string, { library: Library; name: string; file: string; before?: Buffer }>();
  context.subscriptions.push(
    vscode.workspace.onWillSaveTextDocument((event) => {
      const skill = opened.get(event.document.uri.toString());
      if (skill) event.waitUntil(readBytes(skill.file).then((bytes) => void (skill.before = bytes)));
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const skill = opened.get(uri.toString());
      if (!skill?.before) return;
      const { library, name, file, before } = skill;
      skill.before = undefined;
      log.background(`Keeping the old ${name}`, () => inWorker('noteEdit', library, name, file, before));
    }),
  );
  return async (library, wanted) => {
    const { name, file } = await inWorker('findSkill', library, wanted);
    const uri = vscode.Uri.file(file);
    opened.set(uri.toString(), { library, name, file });
    await vscode.window.showTextDocument(uri);
    return file;
  };
}
