import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cli } from './sandbox';

/** Runs the command line without blocking, so that a server in this process can answer it. */
export async function distillAsync(cwd, args, input = '') {
  const child = spawn(process.execPath, [cli, ...args], { cwd });
  child.stdin.end(input || undefined);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}

/** What the commands that only read print about a transcript, by command. Each must succeed. */
export async function readingExits(cwd, transcript) {
  const session = ['--transcript', transcript];
  const hook = (hook_event_name, more) => {
    const { sessionId } = JSON.parse(readFileSync(transcript, 'utf8').split('\n')[0]);
    return [
      ['hook', 'claude'],
      JSON.stringify({ hook_event_name, session_id: sessionId, transcript_path: transcript, cwd, ...more }),
    ];
  };
  const calls = {
    comprehensive: [['checkpoint', ...session, '--mode', 'comprehensive', '--budget', '50000']],
    focused: [['checkpoint', ...session]],
    minimal: [['checkpoint', ...session, '--mode', 'minimal']],
    rules: [['rules', ...session]],
    show: [['show', ...session, 'L1']],
    sessions: [['sessions']],
    status: [['status', ...session]],
    audit: [['audit', ...session]],
    'hook before a compaction': hook('PreCompact', { trigger: 'manual' }),
    'hook after a compaction': hook('SessionStart', { source: 'compact' }),
    'hook for a subagent': hook('SubagentStart', { agent_id: 'one' }),
  };
  const exits = {};
  for (const [name, [args, input]] of Object.entries(calls)) {
    const { stdout, stderr, status } = await distillAsync(cwd, args, input);
    assert.ok(status === 0 && stdout, `${name} gave nothing: ${stderr}`);
    exits[name] = stdout + stderr;
  }
  return exits;
}

/** The text of every file below a folder, by path. */
export function filesBelow(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, 'utf8')]));
}
