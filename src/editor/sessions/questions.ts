import * as vscode from 'vscode';
import type { Found, Location } from '../../agents/agent';
import { sourceById } from '../../sessions/sources';
import { answered } from '../commands';
import { plainText } from '../plain-text';
import { useOf } from '../status/wording';
import { keyOf, titleOf, type WatchedSession } from './watched';

const LISTED = 500;

type Choice = vscode.QuickPickItem & { location: Location };

export function askWhichSession(watched: WatchedSession[]): Promise<Location> {
  return ask(watched.map(choiceOf), 'Which session?');
}

export function askForSessionToPin(watched: WatchedSession[], all: Found[]): Promise<Location> {
  const older = all
    .filter((found) => !watched.some(({ key }) => key === keyOf(found)))
    .slice(0, LISTED)
    .map(({ agent, id, modifiedAt, path, key }) => ({
      label: new Date(modifiedAt).toLocaleString(),
      description: plainText(`${sourceById(agent)?.name} · ${id}`),
      location: { path, key },
    }));
  return ask([...watched.map(choiceOf), ...older], 'Pin a session: it stays the active one until you unpin it');
}

async function ask(choices: Choice[], placeHolder: string): Promise<Location> {
  return answered(await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true })).location;
}

function choiceOf(session: WatchedSession): Choice {
  return {
    label: plainText(titleOf(session), 80),
    description: [session.agent.name, useOf(session.status)].filter(Boolean).join(' · '),
    location: session.location,
  };
}
