import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript } from '../../harness/codex-transcript';

const timestamp = '2026-03-02T09:00:00Z';
const SUMMARY = 'Work on a parser.';
const lines = (...rows) =>
  rows
    .filter(Boolean)
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('');

/** The shortest session in each agent's format: one prompt, and a compaction where a hook has to find it there. */
export const transcripts = {
  claude: ({ id, cwd, prompt }) => new ClaudeTranscript({ id, cwd }).human(prompt).reply('Done.').text(),
  codex: ({ id, cwd, prompt }) => new CodexTranscript({ id, cwd }).human(prompt).reply('Done.').text(),
  gemini: ({ id, cwd, prompt, compacted }) =>
    lines(
      { sessionId: id, projectHash: 'hash', startTime: timestamp, kind: 'main' },
      { id: 'm0', timestamp, type: 'user', content: `<session_context>\nI am working in the directory: ${cwd}\n` },
      { id: 'm1', timestamp, type: 'user', content: prompt },
      compacted && { id: 'm2', timestamp, type: 'user', content: `<state_snapshot>${SUMMARY}</state_snapshot>` },
    ),
  copilot: ({ id, cwd, prompt, compacted }) =>
    lines(
      { type: 'session.start', id: 'e0', timestamp, data: { sessionId: id, context: { cwd } } },
      { type: 'user.message', id: 'e1', timestamp, data: { content: prompt } },
      compacted && {
        type: 'session.compaction_complete',
        id: 'e2',
        timestamp,
        data: { success: true, summaryContent: SUMMARY },
      },
    ),
  vscode: ({ id, prompt, compacted }) =>
    lines(
      { kind: 0, v: { version: 3, sessionId: id, requests: [{ message: { text: prompt }, response: [] }] } },
      compacted && {
        kind: 2,
        k: ['requests'],
        v: [{ message: { text: '/compact' }, result: { metadata: { summary: { text: SUMMARY } } } }],
      },
    ),
  opencode: ({ id, cwd, prompt }) =>
    JSON.stringify({
      info: { id, directory: cwd, title: 'Parser' },
      messages: [{ info: { id: 'm1', role: 'user' }, parts: [{ type: 'text', text: prompt }] }],
    }),
};
