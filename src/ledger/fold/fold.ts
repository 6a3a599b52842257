import { learnSecrets } from '../../secrets/redact';
import type { Happening, Particulars, SessionEvent } from '../events';
import { cutAt, type At, type Journal } from '../journal';
import { foldCommand, foldCommit, foldPullRequest, foldSubagentCommand } from './commands';
import { foldFile } from './files';
import { endJob, foldProcessEnd, resumeSubagent, startJob } from './jobs';
import { append, kept, keptLine } from './keep';
import { foldMeter } from './meter';
import { foldHuman } from './prompts';
import { foldClaims, foldPlan, foldReply, foldSeed } from './talk';
import { foldUse } from './uses';

const TOOL_CALLS = new Set<Happening['kind']>([
  'command',
  'file',
  'tool',
  'skill',
  'process-started',
  'subagent-started',
]);
const SHOWN_LENGTH = 64_000;
const PARTICULARS = ['id', 'cwd', 'branch', 'title', 'model', 'version', 'parent'] as const;

/** Adds one event to the journal, in place. Messages, seeds and compactions are replaced, since ledgers share them. */
export function fold(journal: Journal, event: SessionEvent): void {
  const { session } = journal;
  const { line, time } = event;
  const at: At = { line, time };
  foldMeter(journal, event);
  const turn = journal.turns.at(-1);
  if (turn && TOOL_CALLS.has(event.kind) && !('by' in event && event.by)) turn.answer = undefined;
  const wakes = (event.kind === 'process-ended' || event.kind === 'subagent-ended') && session.activity === 'idle';
  if (wakes && turn?.answer && !turn.answer.unfinished) turn.closing ??= turn.answer;

  switch (event.kind) {
    case 'session':
      return foldParticulars(journal, event);
    case 'human': {
      const last = journal.replies.findLast(({ plan }) => !plan);
      if (last && last.line === turn?.answer?.line) last.closes = true;
      return foldHuman(journal, event, at);
    }
    case 'refusal': {
      const words = event.words && keptLine(journal, event.words, 400);
      return append(journal.refusals, { line, time, text: keptLine(journal, event.call, 200), words }, 8);
    }
    case 'interruption':
      if (turn) turn.answer = undefined;
      return;
    case 'reply':
      return foldReply(journal, event, at);
    case 'plan':
      return foldPlan(journal, event, at);
    case 'command':
      return foldCommand(journal, event, at);
    case 'subagent-command':
      return foldSubagentCommand(journal, event, at);
    case 'file':
      return foldFile(journal, event, at);
    case 'shown':
      return learnSecrets(event.output.slice(0, SHOWN_LENGTH), journal.known);
    case 'commit':
      return foldCommit(journal, event, at);
    case 'pull-request':
      return foldPullRequest(journal, event, at);
    case 'tool':
      return foldUse(journal, event.name, at);
    case 'skill':
      return foldUse(journal, event.name, at, true);
    case 'todos': {
      const items = event.items
        .slice(0, 60)
        .map(({ text, status }) => ({ text: keptLine(journal, text, 240), status }));
      // One list a turn is enough to go back to after a rewind.
      if ((journal.todoLists.at(-1)?.line ?? -1) > (turn?.line ?? 0)) journal.todoLists.pop();
      return append(journal.todoLists, { ...at, items }, 6);
    }
    case 'question': {
      const options = event.options.slice(0, 12).map((option) => keptLine(journal, option, 200));
      return append(journal.questions, { ...at, text: keptLine(journal, event.text, 400), options }, 8);
    }
    case 'process-started':
      return startJob(journal, {
        ...at,
        kind: 'process',
        id: event.id,
        text: kept(journal, event.command, 1000),
        cwd: event.cwd ? keptLine(journal, event.cwd, 500) : session.cwd,
        pid: event.pid,
        outputFile: event.outputFile && keptLine(journal, event.outputFile, 500),
      });
    case 'process-ended':
      return foldProcessEnd(journal, event, at);
    case 'subagent-started':
      return startJob(journal, { ...at, kind: 'subagent', id: event.id, text: keptLine(journal, event.task, 160) });
    case 'subagent-resumed':
      return resumeSubagent(journal, event.id, at);
    case 'subagent-ended':
      return void endJob(journal, 'subagent', event.id, at, kept(journal, event.findings, 2000));
    case 'scheduler-started': {
      const [text, detail] = [keptLine(journal, event.timing, 200), kept(journal, event.prompt, 16_000)];
      return startJob(journal, { ...at, kind: 'scheduler', id: event.id, text, detail });
    }
    case 'scheduler-ended':
      return void endJob(journal, 'scheduler', event.id, at);
    case 'compaction':
      if (event.summary) foldSummary(journal, event.summary, at);
      return;
    case 'summary':
      return foldSummary(journal, event.text, at);
    case 'injected':
      if (event.text.includes('Session Distiller')) foldSeed(journal, kept(journal, event.text, 16_000), 'hook', at);
      return;
    case 'usage':
    case 'activity':
      return;
    case 'retraction':
      return void Object.assign(journal, cutAt(journal, event.from));
  }
}

function foldParticulars(journal: Journal, particulars: Particulars): void {
  for (const key of PARTICULARS) {
    const value = particulars[key];
    // The project is where the session began, wherever its shell goes later.
    if (!value || (key === 'cwd' && journal.session.cwd)) continue;
    journal.session[key] = key === 'title' ? keptLine(journal, value, 120) : kept(journal, value, 1000);
  }
}

function foldSummary(journal: Journal, raw: string, at: At): void {
  const text = kept(journal, raw, 48_000);
  const last = journal.compactions.at(-1);
  if (last) journal.compactions = journal.compactions.with(-1, { ...last, summary: text });
  // A transcript that opens with a summary has no other record of what came before.
  if (journal.session.turns === 0) foldClaims(journal, text, at);
}
