import type { Location } from '../../agents/agent';
import { DistillError } from '../../errors';
import type { SessionEvent } from '../../ledger/events';
import { withoutControls } from '../../ledger/text';
import { learnSecrets, redactedPart } from '../../secrets/redact';
import { readSession } from '../../sessions/read';

/** How many steps are shown on each side of the source, besides the turn's prompt. */
const AROUND = 20;
const STEP_LENGTH = 8000;

/** The turn that holds a transcript's line, redacted, as plain text. It reads the whole file. */
export async function turnAt(location: Location, line: number): Promise<string> {
  const known: string[] = [];
  let steps: { line: number; heading: string; text: string }[] = [];
  let stepsLeft = AROUND;
  const { journal } = await readSession(location, {
    onEvent(event) {
      const step = stepsLeft > 0 ? stepOf(event) : undefined;
      if (!step) return;
      learnSecrets(step.text, known);
      const beginsTurn = event.kind === 'human' && event.via === 'prompt';
      if (event.line > line) stepsLeft = beginsTurn ? 0 : stepsLeft - 1;
      else if (beginsTurn) steps = [];
      else if (steps.length > AROUND) steps.splice(1, 1);
      if (stepsLeft > 0) steps.push({ line: event.line, ...step });
    },
  });
  if (steps.length === 0) throw new DistillError('not-found', `The transcript has nothing at line ${line}.`);
  // The journal also knows the secrets of records that are not shown here.
  known.push(...journal.known);
  const blocks = steps.map((step) => {
    const text = withoutControls(redactedPart(step.text, STEP_LENGTH, 'head', known)).replace(/^/gm, '    ');
    return `${step.line === line ? '▶ ' : ''}L${step.line} ${step.heading}\n${text}\n`;
  });
  return blocks.join('\n');
}

function stepOf(event: SessionEvent): { heading: string; text: string } | undefined {
  switch (event.kind) {
    case 'human':
      return { heading: 'You', text: event.text };
    case 'reply':
    case 'plan':
    case 'question':
      return { heading: 'The agent', text: event.text };
    case 'command':
      return {
        heading: `Command, exit code ${event.exitCode ?? 'unknown'}`,
        text: `${event.command}\n${event.output}`,
      };
    case 'process-started':
      return { heading: 'Background command', text: event.command };
    case 'file':
      return { heading: `File ${event.action}`, text: event.path };
    case 'todos':
      return { heading: 'Todos', text: event.items.map(({ text, status }) => `${text} (${status})`).join('\n') };
    case 'subagent-ended':
      return { heading: 'A subagent', text: event.findings };
    default:
      return undefined;
  }
}
