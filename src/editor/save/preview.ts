import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { INDEX_LAGS, offersWork, type Choice, type PlannedFile, type RepositoryPlan } from '../../git/plan';
import { describeFile, describePush, type Preview } from '../../git/preview';
import { plainText } from '../plain-text';
import type { Services } from '../services';

type Entry = Preview['repositories'][number];

interface Row extends vscode.QuickPickItem {
  entry: Entry;
  role: 'heading' | 'commit' | 'body' | 'file' | 'push';
  file?: PlannedFile;
}

interface Asking {
  title: string;
  isAgain: boolean;
  signal: AbortSignal;
}

type Answer = { kind: 'accepted' } | { kind: 'declined' } | { kind: 'edit'; row: Row };

const DIFF = { iconPath: new vscode.ThemeIcon('diff'), tooltip: 'Show the Diff' };
const EDIT = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Edit the Commit Message' };

/** One list for every repository. It is shown again after the message is edited, or a secret is not confirmed. */
export async function askInPreview(
  services: Services,
  preview: Preview,
  asking: Asking,
): Promise<Choice[] | undefined> {
  const rows = preview.repositories.flatMap(rowsOf);
  const subjects = new Map(preview.repositories.map((entry) => [entry, entry.choice.message.split('\n')[0] ?? '']));
  while (!asking.signal.aborted) {
    const answer = await showList(services, rows, preview, asking);
    if (answer.kind === 'declined') break;
    if (answer.kind === 'edit') {
      const { row } = answer;
      const subject = await vscode.window.showInputBox({
        title: asking.title,
        prompt: 'The commit message.',
        value: subjects.get(row.entry),
        ignoreFocusOut: true,
        validateInput: (text) => (text.trim() ? undefined : 'A commit needs a message.'),
      });
      if (subject === undefined) continue;
      subjects.set(row.entry, subject.trim());
      row.label = commitLabel(subject);
    } else if (await secretsAreMeant(rows)) {
      return [...subjects].map(([entry, subject]) => choiceOf(entry, subject, rows));
    }
  }
  return undefined;
}

function showList(services: Services, rows: Row[], { afterwards }: Preview, asking: Asking): Promise<Answer> {
  const list = vscode.window.createQuickPick<Row>();
  list.title = `${asking.title}: ${asking.isAgain ? 'the tree changed, so look again' : 'what to sync'}`;
  list.placeholder = 'OK syncs what is ticked. Escape saves only the block.';
  list.prompt = afterwards && plainText(afterwards);
  list.canSelectMany = true;
  list.ignoreFocusOut = true;
  list.items = rows;
  list.selectedItems = rows.filter(({ picked }) => picked);
  const hide = (): void => list.hide();
  asking.signal.addEventListener('abort', hide);
  let answer: Answer = { kind: 'declined' };
  const close = (given: Answer): void => {
    answer = given;
    const ticked = new Set(list.selectedItems);
    for (const row of rows) row.picked = ticked.has(row);
    hide();
  };
  list.onDidAccept(() => close({ kind: 'accepted' }));
  list.onDidTriggerItemButton(({ item: row }) => {
    const { file, entry } = row;
    if (file) services.log.background('The diff', () => showDiff(services, entry.plan, file));
    else close({ kind: 'edit', row });
  });
  return new Promise((resolve) => {
    list.onDidHide(() => {
      asking.signal.removeEventListener('abort', hide);
      list.dispose();
      resolve(answer);
    });
    list.show();
  });
}

function rowsOf(entry: Entry): Row[] {
  const { plan, choice } = entry;
  const { root, branch, unpushed } = plan.state;
  const place = `${basename(root)} (${branch ?? 'detached HEAD'})`;
  const rows: Row[] = [];
  const add = (role: Row['role'], item: vscode.QuickPickItem, file?: PlannedFile): number =>
    rows.push({ ...item, entry, role, file });
  if (!offersWork(plan) && !plan.blocked) return rows;
  add('heading', { label: plainText(place), kind: vscode.QuickPickItemKind.Separator });
  if (plan.state.indexLags) add('heading', { label: '$(info) The index lags', detail: plainText(INDEX_LAGS, 400) });
  if (plan.blocked) add('heading', { label: '$(error) Cannot be synced', detail: plainText(plan.blocked) });
  const gate = plan.gate.trim() ? plainText(`The gate runs first: ${plan.gate}`) : undefined;
  const [subject = '', ...body] = choice.message.split('\n');
  if (plan.files.length > 0)
    add('commit', { label: commitLabel(subject), detail: gate, buttons: [EDIT], picked: true });
  if (plan.files.length > 0 && body.length > 0) {
    add('body', {
      label: "$(list-unordered) With the message's body",
      detail: plainText(body.join(' '), 1000),
      picked: true,
    });
  }
  const ticked = new Set(choice.files);
  for (const file of plan.files) {
    const label = `$(${file.hold ? 'warning' : 'file'}) ${plainText(file.path)}`;
    const buttons = file.repository ? [] : [DIFF];
    add('file', { label, description: plainText(describeFile(file)), buttons, picked: ticked.has(file.path) }, file);
  }
  const [action, remarks] = describePush(plan);
  if (!action) return rows;
  const earlier = unpushed.map(({ hash, subject }) => `${hash.slice(0, 7)} ${subject}`);
  add('push', {
    label: `$(${plan.push?.hold ? 'warning' : 'repo-push'}) ${plainText(action)}`,
    description: remarks && plainText(remarks),
    detail: plainText([...(plan.files.length === 0 && gate ? [gate] : []), ...earlier].join('; '), 1000) || undefined,
    picked: choice.push,
  });
  return rows;
}

function commitLabel(subject: string): string {
  return `$(git-commit) Commit: ${plainText(subject)}`;
}

function choiceOf(entry: Entry, subject: string, rows: Row[]): Choice {
  const ticked = rows.filter((row) => row.entry === entry && row.picked);
  const has = (role: Row['role']): boolean => ticked.some((row) => row.role === role);
  return {
    root: entry.choice.root,
    files: has('commit') ? ticked.flatMap(({ file }) => file?.path ?? []) : [],
    message: [subject, ...(has('body') ? entry.choice.message.split('\n').slice(1) : [])].join('\n'),
    push: has('push'),
  };
}

/** The box that ticks every row is one click away from publishing a key. */
async function secretsAreMeant(rows: Row[]): Promise<boolean> {
  const risks = rows.flatMap(({ picked, role, file, entry }) => {
    const hold = role === 'push' ? entry.plan.push?.hold : file?.hold;
    const isSecret = hold?.kind === 'secret' || (role === 'push' ? entry.plan.push : file)?.secrets.length;
    return picked && isSecret ? plainText(`${file?.path ?? 'The push'}: ${hold?.reason}`) : [];
  });
  if (risks.length === 0) return true;
  const options = { modal: true, detail: risks.slice(0, 10).join('\n') };
  return Boolean(await vscode.window.showWarningMessage('Sync what looks like a secret?', options, 'Sync It Anyway'));
}

async function showDiff(
  { documents, inWorker }: Services,
  { state: { root } }: RepositoryPlan,
  { path, kind }: PlannedFile,
): Promise<void> {
  const isNew = kind === 'added' || kind === 'untracked';
  const before = documents.uri(path, isNew ? '' : await inWorker('committedText', root, path));
  const after = kind === 'deleted' ? documents.uri(path, '') : vscode.Uri.file(join(root, path));
  await vscode.commands.executeCommand('vscode.diff', before, after, `${path} (to commit)`, { preserveFocus: true });
}
