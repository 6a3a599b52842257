import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import type { SaveJob } from '../../workflows/save/job';
import type { Report } from '../../workflows/save/report';
import { plainText } from '../plain-text';
import type { Services } from '../services';
import { inTurn, offerExtras } from './extras';
import { offerNextStep } from './offer';
import { askInPreview } from './preview';
import type { Ask } from './work';

const TITLES = { save: 'Save Session', 'wrap-up': 'Wrap Up' };
const GIVEN = { kind: 'given' } as const;
const WITHHELD = { kind: 'none', reason: 'The call gave no consent, so git was left alone.', wasMeant: false } as const;

interface Saves {
  /** The keys of the sessions that are being saved. */
  underWay: Set<string>;
  newest?: Report;
}

export function activate(services: Services): void {
  const saves: Saves = { underWay: new Set() };
  services.commands.register('distill.saveSession', (argument?: unknown) => run(services, 'save', argument, saves));
  services.commands.register('distill.wrapUp', (argument?: unknown) => run(services, 'wrap-up', argument, saves));
  services.addAction({
    label: `$(save) ${TITLES.save}`,
    detail: 'Before a compaction: commit, and write a resume block',
    command: 'distill.saveSession',
    order: 20,
    onWarning: TITLES.save,
    when: Boolean,
  });
  services.addAction({
    label: `$(check-all) ${TITLES['wrap-up']}`,
    detail: 'Before a clear: commit, push, and write a resume block',
    command: 'distill.wrapUp',
    order: 21,
    onWarning: TITLES['wrap-up'],
    when: Boolean,
  });
}

/** A caller's options are `name`, `note`, `message`, and either `yes` as consent or `ask` for the preview and the offer. */
async function run(
  services: Services,
  kind: SaveJob['kind'],
  argument: unknown,
  saves: Saves,
): Promise<Report | undefined> {
  const options = services.commands.isCall(argument) ? argument : undefined;
  const text = (name: string): string | undefined =>
    (typeof options?.[name] === 'string' && options[name]) || undefined;
  const mayAsk = !options || options.ask === true;
  const { key, agent, location } = await services.sessions.resolve(argument);
  const title = `${TITLES[kind]} (${agent.name})`;
  const note = options ? text('note') : await askForNote(title);
  if (!options && note === undefined) return undefined;
  // The session may have gone on while the note was typed.
  const session = await services.sessions.resolve({ location });
  const settings = await services.workspace.settings();
  if (saves.underWay.has(key)) throw new DistillError('conflict', 'This session is being saved already.');
  saves.underWay.add(key);
  try {
    const where = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    const stopping = new AbortController();
    const { signal } = stopping;
    const job = {
      kind,
      settings,
      sync: kind === 'wrap-up' ? 'push' : settings['save.sync'],
      name: text('name'),
      note: note?.trim() || undefined,
      message: text('message'),
    } as const;
    const report = await vscode.window.withProgress(where, (progress, token) => {
      token.onCancellationRequested(() => stopping.abort());
      const ask: Ask = async (preview, isAgain) => {
        progress.report({ message: 'Waiting for your choice' });
        const choices = await askInPreview(services, preview, { title, isAgain, signal });
        if (choices) progress.report({ message: 'Syncing' });
        return choices;
      };
      const consent = mayAsk ? ask : options?.yes === true ? GIVEN : WITHHELD;
      return services.inWorker(
        'save',
        session.address,
        job,
        consent,
        (message) => progress.report({ message: plainText(message) }),
        signal,
      );
    });
    saves.newest = report;
    services.log.background('The offers after a save', async () => {
      if (mayAsk) await inTurn(services, () => offerNextStep(services, session, report));
      await offerExtras(services, session, settings, report, () => report === saves.newest);
    });
    return report;
  } finally {
    saves.underWay.delete(key);
  }
}

function askForNote(title: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title,
    prompt: 'An optional note, to lead what the next context does. Left empty, an earlier note of this session stays.',
    placeHolder: 'Next, …',
    ignoreFocusOut: true,
  });
}
