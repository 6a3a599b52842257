import * as vscode from 'vscode';
import type { Project } from '../../store/project';
import { searcherOf, type Hit } from '../../store/search';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { projectFor, textIn } from './choose';
import type { Subject } from './rows';

const SHOWN_HITS = 50;

/** A caller passes `{ query }` and gets the hits. A person gets a list that follows their typing. */
export async function search(services: Services, argument: unknown): Promise<Hit[] | undefined> {
  if (services.commands.isCall(argument)) {
    return (await searcherOf(await projectFor(services, argument)))(textIn(argument, 'query'));
  }
  const projects = await services.workspace.projects();
  const searchers = await Promise.all(projects.map(async (project) => ({ project, find: await searcherOf(project) })));
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { subject: Subject }>();
  list.placeholder = 'Search resume blocks, lifted facts and snapshots';
  list.onDidChangeValue((query) => {
    list.items = searchers.flatMap(({ project, find }) =>
      find(query, SHOWN_HITS).map((hit) => ({
        label: plainText(hit.text),
        description: plainText(hit.name),
        alwaysShow: true,
        subject: subjectFor(project, hit),
      })),
    );
  });
  list.onDidAccept(() => {
    const [picked] = list.selectedItems;
    if (!picked) return;
    list.hide();
    void vscode.commands.executeCommand('distill.openBlock', picked);
  });
  list.onDidHide(() => list.dispose());
  list.show();
  return undefined;
}

function subjectFor(project: Project, { name, file, line = 1 }: Hit): Subject {
  return file ? { kind: 'place', path: file, line } : { kind: 'snapshot', project, name };
}
