import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { jsonLines } from './events';

/** Builds a Codex rollout. Its messages, commands and edits are in the current form, unless `legacy` is set. */
export class CodexTranscript {
  records = [];

  /** `header` adds to the first record. */
  constructor({ cwd = '/work/shop', id = 'thread-1', legacy = false, header = {} } = {}) {
    Object.assign(this, { cwd, id, legacy, minute: 0 });
    const version = legacy ? { cli_version: '0.118.0' } : { cli_version: '0.177.3', history_mode: 'paginated' };
    this.add('session_meta', { id, cwd, git: { branch: 'main' }, ...version, ...header });
  }

  add(type, payload) {
    const ordinal = this.records.length;
    const timestamp = new Date(Date.UTC(2026, 2, 3, 9, this.minute, ordinal)).toISOString();
    this.records.push({ timestamp, ...(!this.legacy && { ordinal }), type, payload });
    return this;
  }

  /** Dates the records that follow. */
  at(minute) {
    return Object.assign(this, { minute });
  }

  event(type, fields) {
    return this.add('event_msg', { type, ...fields });
  }

  item(type, fields) {
    return this.event('item_completed', { item: { type, ...fields } });
  }

  /** A message as the model sees it. */
  context(role, text, kind = 'unknown') {
    const metadata = { internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] } };
    return this.add('response_item', { type: 'message', role, content: [{ type: 'input_text', text }], ...metadata });
  }

  /** Starts a turn. */
  human(text) {
    return this.event('task_started').queued(text);
  }

  queued(text) {
    this.context('user', text, 'user.text');
    return this.legacy
      ? this.event('user_message', { message: text })
      : this.item('UserMessage', { content: [{ text }] });
  }

  /** Ends a turn. */
  reply(text) {
    if (this.legacy) this.event('agent_message', { message: text });
    else this.item('AgentMessage', { content: [{ type: 'Text', text }] });
    return this.context('assistant', text).event('task_complete');
  }

  /** A text as `input` makes it a custom tool. `between(id)` adds the records that come before the output. */
  call(name, input, output, between) {
    const id = `call_${this.records.length}`;
    const type = typeof input === 'string' ? 'custom_tool_call' : 'function_call';
    const given = typeof input === 'string' ? { input } : { arguments: JSON.stringify(input) };
    this.add('response_item', { type, name, ...given, call_id: id });
    between?.(id);
    return output === undefined ? this : this.add('response_item', { type: `${type}_output`, call_id: id, output });
  }

  command(cmd, exitCode = 0, output = '') {
    const run = { command: ['/bin/bash', '-lc', cmd], exit_code: exitCode, aggregated_output: output };
    return this.call('exec_command', { cmd }, framed(`Process exited with code ${exitCode}`, output), (id) =>
      this.legacy
        ? this.event('exec_command_end', { call_id: id, cwd: this.cwd, ...run })
        : this.item('CommandExecution', { id, cwd: `file://${this.cwd}`, ...run }),
    );
  }

  edit(name, added = 'changed') {
    const path = `${this.cwd}/${name}`;
    const changes = { [path]: { type: 'update', unified_diff: `@@\n+${added}\n` } };
    const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n+${added}\n*** End Patch`;
    return this.call('apply_patch', patch, 'Success. Updated the following files:', (id) =>
      this.legacy
        ? this.event('patch_apply_end', { call_id: id, success: true, changes })
        : this.item('FileChange', { id, status: 'completed', changes }),
    );
  }

  usage(tokens, window = 258_400) {
    const counts = { total_token_usage: { total_tokens: tokens * 9 }, last_token_usage: { total_tokens: tokens } };
    return this.event('token_count', { info: { ...counts, model_context_window: window } });
  }

  /** Without a summary it is as when the summary is encrypted. */
  compaction(summary = '') {
    return this.add('compacted', { message: summary, replacement_history: [] });
  }

  hookText(text) {
    return this.context('developer', text, 'hooks.additional_context');
  }

  text() {
    return jsonLines(this.records);
  }

  /** Writes it where Codex would, and returns the path. */
  save(path = join(homedir(), `.codex/sessions/2026/03/03/rollout-2026-03-03T09-00-00-${this.id}.jsonl`)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.text());
    return path;
  }
}

/** A command's output as Codex shows it to the model. */
export function framed(status, output = '') {
  return `Chunk ID: 1a2b3c\nWall time: 0.1 seconds\n${status}\nOriginal token count: 5\nOutput:\n${output}`;
}
