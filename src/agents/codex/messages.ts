import type { Emit, JsonObject } from '../agent';
import { objectOf, objectsOf, parseObject, stringOf, stringsOf, textOf } from '../json';
import type { State } from './state';

const TURNS_REMEMBERED = 200;
/** The editor panel and the desktop app put open tabs and attachments above this heading. */
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const PLAN_HANDOVER = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*)\s*/;

export function readPrompt(state: State, message: string, line: number, emit: Emit): void {
  const heading = message.trimStart().startsWith('# ') ? REQUEST_HEADING.exec(message) : null;
  const words = heading ? message.slice(heading.index + heading[0].length) : message;
  const text = words.replace(/\[Image #\d+\] ?/g, '').trim();
  if (state.turnLines.push(line) > TURNS_REMEMBERED) state.turnLines.shift();
  const via = state.marksTurns && state.prompted ? 'queued' : 'prompt';
  state.prompted = true;
  if (PLAN_HANDOVER.test(text)) {
    emit({ kind: 'human', text: 'Implement the plan.', via });
    emit({ kind: 'plan', text: text.replace(PLAN_HANDOVER, ''), approved: true });
  } else if (text) {
    emit({ kind: 'human', text, via });
  }
  emit({ kind: 'activity', state: 'busy' });
}

export function readReply(state: State, text: string, emit: Emit, phase?: unknown): void {
  if (text.trim()) emit({ kind: 'reply', text });
  if (!state.marksTurns || phase === 'final_answer') emit({ kind: 'activity', state: 'idle' });
}

/** A message as the model saw it. The human's words and the replies are taken from their own records instead. */
export function readContextMessage(message: JsonObject, emit: Emit): void {
  if (message.role === 'assistant') return;
  const kinds = stringsOf(objectOf(message.internal_chat_message_metadata_passthrough).content_item_kinds);
  for (const [index, block] of objectsOf(message.content).entries()) {
    const text = stringOf(block.text) ?? '';
    const skill = /^<skill>\s*<name>([^<]+)<\/name>/.exec(text)?.[1];
    if (kinds[index] === 'hooks.additional_context') emit({ kind: 'injected', text });
    else if (skill) emit({ kind: 'skill', name: skill });
    else if (text.startsWith('<subagent_notification>')) {
      const notice = parseObject(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) ?? {};
      readAgentStatus(stringOf(notice.agent_path ?? notice.agent_id), notice.status, emit);
    }
  }
}

export function readAgentMail(mail: JsonObject, emit: Emit): void {
  const text = textOf(mail.content);
  const id = stringOf(mail.author);
  if (!id || !text.startsWith('Message Type: FINAL_ANSWER')) return;
  emit({ kind: 'subagent-ended', id, findings: text.replace(/^[^]*?\nPayload:\n/, '') });
}

export function readAgentStatus(id: string | undefined, status: unknown, emit: Emit): void {
  const { completed, errored } = objectOf(status);
  const findings = stringOf(completed ?? errored);
  if (id && findings !== undefined) emit({ kind: 'subagent-ended', id, findings });
}
