import * as vscode from 'vscode';
import type { Project } from '../../store/project';
import type { Hit } from '../../store/search';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { projectFor, textIn } from './choose';
import type { Subject } from './listing';

const SHOWN_HITS = 50;

type Choice = vscode.QuickPickItem & { subject: Subject };

/** A caller passes `{ query }` and gets the hits. A person gets a list that follows their typing. */
export async function search(services: Services, argument: unknown): Promise<Hit[] | undefined> {
  if (services.commands.isCall(argument)) {
    return services.inWorker('search', await projectFor(services, argument), textIn(argument, 'query'));
  }
  const projects = await services.workspace.projects();
  const list = vscode.window.createQuickPick<Choice>();
  list.placeholder = 'Search resume blocks, lifted facts and snapshots';
  list.onDidAccept(() => {
    const [picked] = list.selectedItems;
    if (!picked) return;
    list.hide();
    void vscode.commands.executeCommand('distill.openBlock', picked);
  });
  let [isOpen, searched, wake] = [true, '', (): void => undefined];
  list.onDidChangeValue(() => wake());
  list.onDidHide(() => {
    isOpen = false;
    wake();
  });

  /** Whatever was typed during a search makes one more. */
  async function showAndWait(hits: Hit[][]): Promise<string | undefined> {
    list.items = projects.flatMap((project, at) => (hits[at] ?? []).map((hit) => choiceOf(project, hit)));
    list.busy = false;
    if (isOpen && list.value === searched) await new Promise<void>((resolve) => (wake = resolve));
    return isOpen ? (searched = list.value) : undefined;
  }

  list.busy = true;
  list.show();
  await services.inWorker('searchAsTyped', projects, SHOWN_HITS, showAndWait).finally(() => list.dispose());
  return undefined;
}

function choiceOf(project: Project, { text, name, file, line = 1 }: Hit): Choice {
  const subject: Subject = file ? { kind: 'place', path: file, line } : { kind: 'snapshot', project, name };
  return { label: plainText(text), description: plainText(name), alwaysShow: true, subject };
}
