import type { Emit, JsonObject } from '../agent';
import { stringOf } from '../json';
import { setActivity, type Asked, type Call, type State } from './state';
import { humanWords } from './wrappers';

const REFUSED = /^The user doesn't want to (?:proceed with this tool use|take this action)/;
const USER_SAID = /the user said:\s*|following reason for the rejection:\s*/;
const TOOLS_OWN_WORDS =
  /^[[<]|^(?:\S+ ){0,2}\S*:(?: |$)|^(?:Error|Exit code|Command|File|String|Found|No changes)\b|not found|no such|denied|timed out/;

/** True when a failed call's result is the human's refusal. Only Claude Code's own opening words make it one. */
export function readRefusal(state: State, call: Call | undefined, text: string, emit: Emit): boolean {
  if (!REFUSED.test(text)) return false;
  const said = USER_SAID.exec(text.slice(0, 400));
  const [reason = ''] = said
    ? text.slice(said.index + said[0].length).split("\n\nNote: The user's next message", 1)
    : [];
  if (reason.startsWith('The user wants to clarify') || reason.startsWith('The user has indicated')) {
    for (const [, about, answer = ''] of reason.matchAll(/^- "(.{1,1000})"\n +Answer: (.+)/gm)) {
      emit({ kind: 'human', text: answer, via: 'answer', about });
    }
  } else if (humanWords(reason)) emit({ kind: 'human', text: humanWords(reason), via: 'refusal', about: nameOf(call) });
  else if (call?.kind === 'shell' || call?.kind === 'file') emit({ kind: 'refusal', call: nameOf(call) ?? '' });
  setActivity(state, said ? 'busy' : 'idle', emit);
  return true;
}

/**
 * The editor panel's first versions give what the human typed into a refusal as the call's error, with no mark. A
 * command can print such a sentence too, so it is kept beside the call and never taken for a message.
 */
export function readBareRefusal(state: State, call: Call, text: string, emit: Emit): boolean {
  const needsConsent =
    call.kind === 'shell' || call.kind === 'plan' || (call.kind === 'file' && call.action !== 'read');
  const isSentence = text.length <= 1000 && /^\S+ .+$/.test(text.trim()) && !TOOLS_OWN_WORDS.test(text);
  if (!state.isInPanel || !needsConsent || !isSentence) return false;
  emit({ kind: 'refusal', call: nameOf(call) ?? '', words: text });
  setActivity(state, 'busy', emit);
  return true;
}

function nameOf(call: Call | undefined): string | undefined {
  if (call?.kind === 'shell') return call.command;
  return call?.kind === 'file' ? `${call.name} ${call.path}` : call?.name;
}

export function readAnswers(questions: Asked[], text: string, answers: JsonObject, emit: Emit): void {
  questions.forEach(({ question, meanings }, index) => {
    const answer = stringOf(answers[question]) ?? quotedAnswer(text, question) ?? numberedAnswer(text, index + 1);
    if (!answer) return;
    const meaning = meanings.find(({ label }) => label === answer)?.description;
    emit({
      kind: 'human',
      text: answer,
      via: 'answer',
      about: meaning ? `${question} (${answer}: ${meaning})` : question,
    });
  });
}

function quotedAnswer(text: string, question: string): string | undefined {
  const [, rest] = text.split(`"${question}"="`, 2);
  return rest?.split(/"(?:, "|\. You can now| user notes:|\.?$)/, 1)[0];
}

function numberedAnswer(text: string, number: number): string | undefined {
  if (!text.startsWith('User responses:')) return undefined;
  return text.split(`\n${number}. `, 2)[1]?.split(`\n${number + 1}. `, 1)[0];
}
