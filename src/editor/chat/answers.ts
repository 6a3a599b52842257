import * as vscode from 'vscode';
import { code } from '../../checkpoint/markdown';
import { DistillError } from '../../errors';
import { clip } from '../../ledger/text';
import type { Report } from '../../workflows/save/report';
import { reportText } from '../../workflows/save/report-text';
import type { Services, WatchedSession } from '../services';
import { titleOf } from '../sessions/watched';

export const HAND_OVER = 'distill.chat.handOver';

const HELP = `I keep what a session has learned, and hand it on.

- \`/subagent TASK\` writes a checkpoint from which a fresh agent can do that task.
- \`/save NOTE\` saves the session before a compaction.
- \`/wrapup NOTE\` commits, pushes and saves before a clear. You see a preview first.
- \`/resume NAME\` goes on from a saved block.`;

export async function answer(
  services: Services,
  request: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
): Promise<void> {
  const words = request.prompt.trim() || undefined;
  const offer = (text: string, cwd: string): void => {
    stream.markdown(text);
    stream.button({ title: 'Hand Over…', command: HAND_OVER, arguments: [text, cwd] });
  };
  switch (request.command) {
    case 'subagent': {
      const session = await sessionMeant(services, request);
      const text = await vscode.commands.executeCommand<string>('distill.forSubagent', {
        location: session.location,
        task: words,
      });
      const { agent, ledger, project } = session;
      stream.markdown(
        `From the ${agent.name} session ${code(clip(titleOf(session), 60))}, as of turn ${ledger.session.turns}.\n\n`,
      );
      return offer(text, project.root);
    }
    case 'save':
    case 'wrapup': {
      const { location } = await sessionMeant(services, request);
      const command = request.command === 'save' ? 'distill.saveSession' : 'distill.wrapUp';
      stream.progress('Saving the session. Any commit waits for your approval.');
      const report = await vscode.commands.executeCommand<Report | undefined>(command, {
        location,
        note: words,
        ask: true,
      });
      return stream.markdown(report ? reportText(report) : 'Cancelled.');
    }
    case 'resume': {
      const project = services.sessions.active()?.project ?? (await services.workspace.projects())[0];
      if (!project) throw new DistillError('not-found', 'Open the folder whose work you want to resume.');
      return offer((await services.inWorker('resumeText', project, { name: words })).text, project.root);
    }
    default:
      return stream.markdown(HELP);
  }
}

/** This chat, where an agent has worked in it; else the active session. */
async function sessionMeant({ sessions }: Services, request: vscode.ChatRequest): Promise<WatchedSession> {
  const active = await sessions.resolve();
  // The API does not say which chat a request is in, but its opaque token does.
  const token = request.toolInvocationToken as { sessionResource?: { path?: string } } | undefined;
  const id = Buffer.from(token?.sessionResource?.path?.slice(1) ?? '', 'base64url').toString();
  const chat = sessions.all().find(({ ledger }) => ledger.session.id === id && ledger.session.turns > 0);
  return chat ? sessions.resolve({ location: chat.location }) : active;
}
