import * as vscode from 'vscode';
import type { Resumed } from '../../workflows/resume';
import { copyText } from '../clipboard';
import { plainText } from '../plain-text';
import type { Destination, Services } from '../services';
import { chooseBlock, chooseResumable, subjectOf } from './choose';
import { registerCurating } from './curate';
import { offerResume } from './offer';
import { search } from './search';
import { showTree } from './tree';

const WHOLE = 1_000_000;

export function activate(services: Services): void {
  const { context, commands, sessions, log } = services;
  registerCurating(services, showTree(services));
  commands.register('distill.resume', (argument: unknown) => resume(services, argument));
  commands.register('distill.copyBlock', (argument: unknown) => copy(services, argument));
  commands.register('distill.openBlock', (argument: unknown) => open(services, argument));
  commands.register('distill.search', (argument: unknown) => search(services, argument));
  services.addAction({
    label: '$(debug-continue) Resume…',
    detail: 'Go on from a saved block',
    command: 'distill.resume',
    order: 50,
  });
  context.subscriptions.push(
    sessions.onStarted((session) => log.background('Offering to resume', () => offerResume(services, session))),
  );
}

/** A caller passes `{ name, to }`; without `to` the text goes to the clipboard. */
async function resume(services: Services, argument: unknown): Promise<Resumed> {
  const { project, name } = await chooseResumable(services, argument, 'Resume');
  const resumed = await services.inWorker('resumeText', project, { name });
  const to = services.commands.isCall(argument) ? ((argument.to ?? 'clipboard') as Destination) : undefined;
  await services.agents.handOver(resumed.text, { to, cwd: project.root });
  return resumed;
}

async function copy(services: Services, argument: unknown): Promise<string> {
  const { project, name } = await chooseResumable(services, argument, 'Copy a block');
  const resumed = await services.inWorker('resumeText', project, { name, budget: WHOLE });
  await copyText(resumed.text, plainText(resumed.name));
  return resumed.text;
}

async function open(services: Services, argument: unknown): Promise<void> {
  const subject = subjectOf(argument) ?? { kind: 'block', ...(await chooseBlock(services, argument, 'Open a block')) };
  switch (subject.kind) {
    case 'block':
      return reveal(subject.block.path, subject.block.line);
    case 'place':
      return reveal(subject.path, subject.line);
    case 'pruned':
      return services.documents.show(`${subject.version.name} (pruned).md`, subject.version.text);
    case 'snapshot': {
      const { text } = await services.inWorker('resumeText', subject.project, { name: subject.name, budget: WHOLE });
      return services.documents.show(`${subject.name}.md`, text);
    }
  }
}

async function reveal(path: string, line: number): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(path), { selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.AtTop);
}
