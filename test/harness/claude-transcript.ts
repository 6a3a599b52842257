import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

export const REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

/**
 * Builds a Claude Code transcript row by row, with keys in the order that Claude Code writes them:
 * `new ClaudeTranscript({ cwd }).human('Fix it.').edit('a.ts').reply('Done.').save()`.
 */
export class ClaudeTranscript {
  rows = [];
  /** Where it was last saved. */
  path = '';
  id;
  cwd;
  /** The context use that the next assistant row reports. */
  used;
  private options;
  private leaf = null;
  private flushed = 0;
  private tasks = 0;

  constructor(options = {}) {
    this.options = {
      model: 'claude-sonnet-4-6',
      version: '2.1.358',
      branch: 'main',
      start: '2026-03-02T09:00:00Z',
      ...options,
    };
    this.id = options.id ?? '5e551011-0000-4000-8000-000000000001';
    this.cwd = options.cwd ?? '/repo';
    this.used = options.used ?? 20_000;
  }

  human(text) {
    return this.user(text, { origin: { kind: 'human' } });
  }

  /** A message typed while the agent works. */
  queued(text) {
    return this.attachment({ type: 'queued_command', prompt: text, commandMode: 'prompt', origin: { kind: 'human' } });
  }

  /** The agent's closing message, which ends the turn. */
  reply(text, used = this.used) {
    this.used = used;
    return this.assistant({ type: 'text', text }, 'end_turn').row({ type: 'system', subtype: 'turn_duration' });
  }

  /** A message in the middle of a turn. */
  say(text) {
    return this.assistant({ type: 'text', text }, 'tool_use');
  }

  think(thinking) {
    return this.assistant({ type: 'thinking', thinking, signature: 'c2ln' }, 'tool_use');
  }

  bash(command, output = '', exitCode = 0) {
    if (exitCode !== 0) return this.call('Bash', { command }).error(`Exit code ${exitCode}\n${output}`);
    return this.tool('Bash', { command }, output, { stdout: output, stderr: '', interrupted: false });
  }

  commit(hash, subject) {
    return this.bash(`git commit -m "${subject}"`, `[${this.options.branch} ${hash}] ${subject}\n 1 file changed`);
  }

  background(command, id = 'b1') {
    const text = `Command running in background with ID: ${id}. Output is being written to: /tmp/tasks/${id}.output`;
    return this.tool('Bash', { command, run_in_background: true }, text, { backgroundTaskId: id });
  }

  backgroundEnds(id = 'b1', exitCode = 0) {
    const summary = `<summary>Background command "job" completed (exit code ${exitCode})</summary>`;
    const text = `<task-notification>\n<task-id>${id}</task-id>\n<status>completed</status>\n${summary}\n</task-notification>`;
    return this.user(text, { origin: { kind: 'task-notification' } });
  }

  read(file, content = '') {
    return this.tool('Read', { file_path: this.absolute(file) }, content, { file: { content } });
  }

  edit(file, added = 'changed') {
    const input = { file_path: this.absolute(file), old_string: 'old', new_string: added };
    return this.tool('Edit', input, `The file ${input.file_path} has been updated.`);
  }

  create(file, content = '') {
    const input = { file_path: this.absolute(file), content };
    return this.tool('Write', input, `File created successfully at: ${input.file_path}`);
  }

  /** `todos({ 'Write the test': 'completed', 'Fix it': 'in_progress' })` */
  todos(statuses) {
    const todos = Object.entries(statuses).map(([content, status]) => ({ content, status }));
    return this.tool('TodoWrite', { todos }, 'Todos have been modified successfully.');
  }

  task(subject) {
    const id = String(++this.tasks);
    return this.tool('TaskCreate', { subject }, `Task #${id} created successfully: ${subject}`, { task: { id } });
  }

  plan(plan) {
    return this.tool('ExitPlanMode', { plan }, 'User has approved your plan.', { plan });
  }

  /** With no answer, the question still waits. */
  ask(question, labels, answer?) {
    this.call('AskUserQuestion', { questions: [{ question, options: labels.map((label) => ({ label })) }] });
    return answer ? this.result('Your questions have been answered.', { answers: { [question]: answer } }) : this;
  }

  refuse(command, words) {
    return this.call('Bash', { command }).error(`${REFUSAL} To tell you how to proceed, the user said:\n${words}`);
  }

  subagent(description, findings) {
    return this.tool('Agent', { description, prompt: description }, [{ type: 'text', text: findings }]);
  }

  schedule(prompt, cron, id = 'job1') {
    return this.tool('CronCreate', { prompt, cron }, `Scheduled recurring job ${id}.`, { id });
  }

  skill(skill) {
    return this.tool('Skill', { skill }, `Launching skill: ${skill}`);
  }

  hook(text) {
    return this.attachment({ type: 'hook_additional_context', content: [text] });
  }

  title(aiTitle) {
    return this.raw({ type: 'ai-title', aiTitle });
  }

  compact(summary, trigger = 'auto') {
    const compactMetadata = { trigger, preTokens: this.used, postTokens: 3000 };
    this.row({
      parentUuid: null,
      logicalParentUuid: this.leaf,
      type: 'system',
      subtype: 'compact_boundary',
      compactMetadata,
    });
    this.used = 20_000;
    return this.user(summary, { isCompactSummary: true });
  }

  /** The next prompt takes the place of the one that many prompts back. */
  rewind(prompts = 1) {
    this.leaf = this.rows.filter((row) => row.origin?.kind === 'human').at(-prompts).parentUuid;
    return this;
  }

  tool(name, input, content = 'ok', toolUseResult = {}) {
    return this.call(name, input).result(content, toolUseResult);
  }

  call(name, input) {
    return this.assistant({ type: 'tool_use', id: `toolu_${this.rows.length}`, name, input }, 'tool_use');
  }

  result(content, toolUseResult = {}) {
    return this.user([{ tool_use_id: this.lastCall(), type: 'tool_result', content }], { toolUseResult });
  }

  error(content) {
    const block = { type: 'tool_result', content, is_error: true, tool_use_id: this.lastCall() };
    return this.user([block], { toolUseResult: `Error: ${content}` });
  }

  user(content, fields = {}) {
    return this.row({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  assistant(block, stop_reason = null) {
    const usage = {
      input_tokens: this.used,
      cache_creation_input_tokens: 0,
      cache_read_input_tokens: 0,
      output_tokens: 0,
    };
    const head = { model: this.options.model, id: `msg_${this.rows.length}`, type: 'message', role: 'assistant' };
    return this.row({ message: { ...head, content: [block], stop_reason, usage }, type: 'assistant' });
  }

  attachment(attachment) {
    return this.row({ attachment, type: 'attachment' });
  }

  /** A row of the conversation, linked to the one before. */
  row(fields) {
    const { version, branch: gitBranch, start } = this.options;
    const uuid = `00000000-0000-4000-8000-${String(this.rows.length).padStart(12, '0')}`;
    const timestamp = new Date(Date.parse(start) + this.rows.length * 1000).toISOString();
    const tail = { uuid, timestamp, cwd: this.cwd, sessionId: this.id, version, gitBranch };
    this.raw({ parentUuid: this.leaf, isSidechain: false, ...fields, ...tail, ...fields });
    this.leaf = uuid;
    return this;
  }

  raw(row) {
    this.rows.push(row);
    return this;
  }

  text(from = 0) {
    return this.rows
      .slice(from)
      .map((row) => `${JSON.stringify(row)}\n`)
      .join('');
  }

  /** Where Claude Code would keep it. */
  pathIn(home = homedir()) {
    return join(home, '.claude/projects', this.cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${this.id}.jsonl`);
  }

  /** Writes the file, or appends the rows added since it was last saved there. Returns its path. */
  save(path = this.path || this.pathIn()) {
    mkdirSync(dirname(path), { recursive: true });
    if (path === this.path) appendFileSync(path, this.text(this.flushed));
    else writeFileSync(path, this.text());
    [this.path, this.flushed] = [path, this.rows.length];
    return path;
  }

  private lastCall() {
    return this.rows.findLast((row) => row.message?.content?.[0]?.type === 'tool_use').message.content[0].id;
  }

  private absolute(file) {
    return file.startsWith('/') ? file : join(this.cwd, file);
  }
}
