// Typing goes: find the way → wait for the turn to end → the user confirms → look again → type → watch the transcript.
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { DistillError } from '../../errors';
import { withoutControls } from '../../ledger/text';
import { plainText } from '../plain-text';
import type { Sent, WatchedSession } from '../services';
import type { SessionTracker } from '../sessions/tracker';
import { hasCompacted } from '../sessions/transitions';
import { titleOf } from '../sessions/watched';
import type { AgentTerminals } from '../terminals/agent-terminals';

const CONFIRM = 'Type It';
/** An Enter that follows a paste more closely is taken as part of it by some agents. */
const BEFORE_ENTER = 1000;
const LOOK_EVERY = 500;
/** How long each may take to show in the transcript. A compaction waits for a model, and a chat is written late. */
const PATIENCE = { message: 90_000, compact: 300_000, clear: 30_000 };

type Errand = { kind: keyof typeof PATIENCE; text: string; what: string };

/** A terminal or the chat view. */
interface Way {
  name: string;
  caution: string;
  show(): unknown;
  isOpen(): Promise<boolean>;
  type(errand: Errand): Promise<unknown>;
}

export class Typist {
  constructor(
    private readonly tracker: SessionTracker,
    private readonly terminals: AgentTerminals,
  ) {}

  send(session: WatchedSession, text: string, what: string): Promise<Sent> {
    return this.deliver(session, { kind: 'message', text: withoutControls(text), what });
  }

  run(session: WatchedSession, kind: 'compact' | 'clear'): Promise<Sent> {
    const text = this.tracker.isInChatView(session) ? `/${kind}` : session.agent.terminal?.[kind];
    if (text) return this.deliver(session, { kind, text, what: text.trim() });
    return Promise.reject(
      new DistillError('failed', `${session.agent.name} has no ${kind} command that can be typed.`),
    );
  }

  private async deliver(session: WatchedSession, errand: Errand): Promise<Sent> {
    const { name } = session.agent;
    const { what } = errand;
    const way = this.tracker.isInChatView(session) ? chatView(session) : await this.terminalOf(session);
    if (way === 'cancelled') return way;
    if (!way) return copy(session, errand);

    do {
      const isReady = async (): Promise<boolean> => (await this.isIdle(session)) || !(await way.isOpen());
      if (!(await waitFor(`Waiting for ${name} to end its turn`, isReady))) return 'cancelled';
      if (!(await way.isOpen())) return copy(session, errand);
      await way.show();
      const question = `Type ${what} into ${way.name}?`;
      if (!(await vscode.window.showWarningMessage(question, { modal: true, detail: way.caution }, CONFIRM)))
        return 'cancelled';
    } while (!(await this.isIdle(session)) || !(await way.isOpen()));

    const hasRun = await this.witness(session, errand);
    await way.type(errand);
    if (await waitFor(`Checking that ${name} took ${what}`, hasRun, PATIENCE[errand.kind])) {
      vscode.window.setStatusBarMessage(`$(check) ${name} took ${what}`, 10_000);
      return 'ran';
    }
    void vscode.window.showWarningMessage(
      `Typed ${what}, but the transcript does not show that ${name} took it. Look at ${way.name}.`,
    );
    return 'typed';
  }

  private async terminalOf(session: WatchedSession): Promise<Way | 'cancelled' | undefined> {
    const candidates = await this.terminals.candidatesFor(session);
    const choices = candidates.map((terminal, at) => ({ label: `${at + 1}: ${plainText(terminal.name)}`, terminal }));
    const placeHolder = `Which terminal holds “${plainText(titleOf(session), 60)}”?`;
    const terminal =
      choices.length > 1 ? (await vscode.window.showQuickPick(choices, { placeHolder }))?.terminal : candidates[0];
    if (!terminal) return choices.length > 1 ? 'cancelled' : undefined;
    const isOpen = async (): Promise<boolean> => (await this.terminals.candidatesFor(session)).includes(terminal);
    return {
      name: `the terminal of ${session.agent.name}`,
      caution: `Confirm that its input box is empty and that it holds “${plainText(titleOf(session), 60)}”. Whatever is in the box would be sent too.`,
      show: () => terminal.show(true),
      isOpen,
      async type({ text }) {
        terminal.sendText(`\u001b[200~${text}\u001b[201~`, false);
        await pause(BEFORE_ENTER);
        // Had the agent quit meanwhile, Enter would run the text in the shell.
        if (await isOpen()) terminal.sendText('\r', false);
      },
    };
  }

  /** The process knows better than the transcript, in which an interrupted turn never ends. */
  private async isIdle({ location }: WatchedSession): Promise<boolean> {
    const session = await this.tracker.open(location);
    return (this.tracker.processOf(session)?.state ?? session.ledger.session.activity) === 'idle';
  }

  /** Notes how things stand, and gives a test of whether the errand has had its effect since. */
  private async witness({ location, agent }: WatchedSession, { kind }: Errand): Promise<() => Promise<boolean>> {
    const { tracker } = this;
    const before = await tracker.resolve({ location });
    const [known, pid] = [new Set(tracker.all().map(({ key }) => key)), tracker.processOf(before)?.pid];
    return async () => {
      const after = await tracker.resolve({ location });
      if (kind === 'compact') return hasCompacted(before.ledger, after.ledger);
      if (kind === 'message') return after.ledger.session.turns > before.ledger.session.turns;
      if (pid !== undefined) return !tracker.processOf(after);
      return tracker.all().some((it) => it.agent === agent && !known.has(it.key));
    };
  }
}

function chatView(session: WatchedSession): Way {
  const execute = vscode.commands.executeCommand;
  const age = `It was read as of turn ${session.ledger.session.turns}: the editor writes a chat to disk up to a minute late.`;
  return {
    name: 'the chat view',
    caution: `Confirm that its input box is empty and that it shows “${plainText(titleOf(session), 60)}”. ${age}`,
    show: () => execute('workbench.action.chat.open'),
    isOpen: () => Promise.resolve(true),
    type: async ({ kind, text }) =>
      kind === 'clear'
        ? execute('workbench.action.chat.newChat')
        : execute('workbench.action.chat.open', { query: text }),
  };
}

async function copy({ agent }: WatchedSession, { text, what }: Errand): Promise<Sent> {
  await vscode.env.clipboard.writeText(text);
  void vscode.window.showInformationMessage(`Copied ${what}. Paste it into ${agent.name}.`);
  return 'copied';
}

/** False when the user cancels or the time runs out. */
async function waitFor(title: string, condition: () => Promise<boolean>, patience = Infinity): Promise<boolean> {
  if (await condition()) return true;
  const deadline = Date.now() + patience;
  const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
  return vscode.window.withProgress(options, async (_progress, token) => {
    while (!token.isCancellationRequested && Date.now() < deadline) {
      await pause(LOOK_EVERY);
      if (await condition()) return true;
    }
    return false;
  });
}
