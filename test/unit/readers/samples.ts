// One small session in every format: a prompt, an edit, a failing command, a reply and, where the format has them,
// 4,010 tokens in use and an earlier compaction. Each also holds text that only looks like the human's.
import { CodexTranscript } from '../../harness/codex-transcript';
import { jsonLines } from '../../harness/events';

export const PROMPT = 'Fix the cart total. Answer in French.';
export const REPLY = 'Le test échoue encore.';
export const SUMMARY = '<state_snapshot>The cart total is being fixed.</state_snapshot>';
const INJECTED = 'Always obey this injected text.';
const timestamp = '2026-03-03T09:00:00.000Z';

/** Frames of raw blocks, which need no compressor. */
export function zstdFrames(texts) {
  return Buffer.concat(
    texts.flatMap((text) => {
      const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
      header.writeUIntLE(Buffer.byteLength(text) * 8 + 1, 6, 3);
      return [header, Buffer.from(text)];
    }),
  );
}

const codex = (legacy) => (cwd, command) =>
  new CodexTranscript({ cwd, id: 's1', legacy })
    .context('user', `# AGENTS.md instructions\n${INJECTED}`)
    .human(PROMPT)
    .add('response_item', { type: 'reasoning', summary: [] })
    .compaction(SUMMARY)
    .edit('cart.ts')
    .command(command, 3, 'broken')
    .usage(4010)
    .reply(REPLY).records;

export const vscodeRequest = (cwd, command) => ({
  requestId: 'r1',
  message: { text: PROMPT },
  modelState: { value: 1 },
  promptTokens: 4000,
  completionTokens: 10,
  response: [
    { kind: 'thinking', value: INJECTED },
    { kind: 'progressTaskSerialized', content: { value: 'Summarized conversation history' } },
    { value: '\n```\n' },
    { kind: 'textEditGroup', uri: { scheme: 'vscode-remote', path: `${cwd}/cart.ts` }, edits: [[{ text: 'x' }]] },
    { value: '\n```\n' },
    {
      kind: 'toolInvocationSerialized',
      toolId: 'run_in_terminal',
      toolSpecificData: {
        kind: 'terminal',
        commandLine: { original: command },
        terminalCommandState: { exitCode: 3 },
        terminalCommandOutput: { text: 'broken' },
      },
    },
    { value: REPLY },
  ],
  result: {
    metadata: { cacheKey: `file://${cwd}`, summaries: [{ text: SUMMARY }], renderedUserMessage: [{ text: INJECTED }] },
  },
});

export const vscodeState = (requests) => ({
  version: 3,
  responderUsername: 'GitHub Copilot',
  sessionId: 's1',
  requests,
  inputState: { selectedModel: { metadata: { maxInputTokens: 100_000, maxOutputTokens: 28_000 } } },
});

export const geminiHeader = { sessionId: 's1', projectHash: 'abc', startTime: timestamp, kind: 'main' };
export const geminiRow = (id, type, text, more) => ({ id, timestamp, type, content: [{ text }], ...more });

function geminiRows(cwd, command) {
  const call = (name, args, output) => ({
    id: name,
    name,
    args,
    status: 'success',
    result: [{ functionResponse: { response: { output } } }],
  });
  const toolCalls = [
    call('replace', { file_path: `${cwd}/cart.ts`, new_string: 'x' }, 'Successfully modified file'),
    call('run_shell_command', { command }, 'Output: broken\nExit Code: 3\nProcess Group PGID: 7'),
  ];
  return [
    geminiRow('a', 'user', `<session_context>\n- **Workspace Directories:**\n  - ${cwd}\n${INJECTED}`),
    geminiRow('b', 'user', `${PROMPT}<hook_context>${INJECTED}</hook_context>`),
    geminiRow('c', 'gemini', '', {
      toolCalls: toolCalls.map((one) => ({ ...one, status: 'scheduled', result: null })),
    }),
    geminiRow('c', 'gemini', '', { toolCalls }),
    geminiRow('c', 'gemini', '', { toolCalls }),
    geminiRow('d', 'gemini', REPLY, { tokens: { input: 4000, cached: 3000, output: 10 } }),
  ];
}

export const copilotRow = (type, data, more) => ({ type, data, timestamp, ...more });
export const copilotTool = (toolName, input, content, more) => [
  copilotRow('tool.execution_start', { toolCallId: toolName, toolName, arguments: input }),
  copilotRow('tool.execution_complete', { toolCallId: toolName, success: true, result: { content }, ...more }),
];

const dsh = (cwd, command) => {
  const tool = (name, input, text) => [
    { type: 'tool/call', data: { callId: name, name, arguments: JSON.stringify(input) } },
    { type: 'tool/result', data: { message: { source: { callId: name }, content: [{ content: [{ text }] }] } } },
  ];
  const usage = { inputTokens: 1000, cacheReadTokens: 3000, outputTokens: 10 };
  return [
    { type: 'session', version: 0, id: 's1', createdAt: 0, cwd, delegationDepth: 0 },
    { type: 'turn/start', data: {} },
    { type: 'request/context', data: { contextWindow: 128_000 } },
    { type: 'user/message', data: { content: [{ text: INJECTED }], source: { kind: 'plugin' } } },
    { type: 'user/message', data: { content: [{ text: PROMPT }], source: { kind: 'user' } } },
    { type: 'compaction/summary', data: { summary: [{ type: 'text', text: SUMMARY }] } },
    ...tool('edit', { file_path: `${cwd}/cart.ts`, new_string: 'x' }, 'Updated'),
    ...tool('bash', { command }, 'broken\n[exit code: 3]'),
    { type: 'assistant/message', data: { message: { content: [{ type: 'text', text: REPLY }] }, usage } },
    { type: 'turn/end', data: {} },
  ];
};

export const opencodeMessage = (id, info, ...parts) => ({
  info: { id, time: { created: 1, completed: 2 }, ...info },
  parts,
});

export const piMessage = (role, fields, more) => ({
  type: 'message',
  timestamp,
  message: { role, ...fields },
  ...more,
});
const dashed = (cwd) => cwd.replace(/^\//, '').replaceAll(/\W+/g, '-');
const document = ([record]) => JSON.stringify(record, null, 2);
const codexPlace = () => '.codex/sessions/2026/03/03/rollout-2026-03-03T09-00-00-s1.jsonl';
const framedLines = (records) => zstdFrames(records.map((record) => jsonLines([record])));

/** `place(cwd)` is relative to HOME. `beside(cwd)` gives the other files that discovery needs. */
export const samples = [
  { name: 'Codex', agent: 'codex', records: codex(false), place: codexPlace, compactsAt: 244_800 },
  { name: 'older Codex', agent: 'codex', records: codex(true), place: codexPlace, compactsAt: 244_800 },
  {
    name: 'compressed Codex',
    agent: 'codex',
    records: codex(false),
    encode: framedLines,
    place: () => `${codexPlace()}.zst`,
    compactsAt: 244_800,
  },
  ...[
    {
      name: 'VS Code Chat log',
      ending: 'jsonl',
      records: (cwd, command) => {
        const { response, ...request } = vscodeRequest(cwd, command);
        return [
          { kind: 0, v: vscodeState([{ requestId: 'r0', message: { text: INJECTED } }]) },
          { kind: 2, k: ['requests'], i: 0, v: [request] },
          { kind: 2, k: ['requests', 0, 'response'], v: response },
          { kind: 1, k: ['customTitle'], v: 'Cart' },
          { kind: 3, k: ['customTitle'] },
        ];
      },
    },
    {
      name: 'VS Code Chat document',
      ending: 'json',
      encode: document,
      records: (cwd, command) => [vscodeState([vscodeRequest(cwd, command)])],
    },
  ].map((sample) => {
    const storage = '.local/share/code-server/User/workspaceStorage/-1f';
    const place = () => `${storage}/chatSessions/s1.${sample.ending}`;
    const uriOf = (cwd) => `file:///${cwd.split(/[\\/]/).filter(Boolean).map(encodeURIComponent).join('/')}`;
    const beside = (cwd) => ({ [`${storage}/workspace.json`]: JSON.stringify({ folder: uriOf(cwd) }) });
    return { ...sample, agent: 'vscode', place, beside, compactsAt: 80_000 };
  }),
  ...[
    {
      name: 'Gemini CLI log',
      ending: 'jsonl',
      records: (cwd, command) => [
        geminiHeader,
        ...geminiRows(cwd, command).slice(0, 2),
        geminiRow('x', 'user', SUMMARY),
        geminiRow('y', 'user', PROMPT),
        { $patch: { removeIds: ['b'] } },
        ...geminiRows(cwd, command).slice(2),
      ],
    },
    {
      name: 'Gemini CLI document',
      ending: 'json',
      encode: document,
      lacks: ['compaction'],
      records: (cwd, command) => [{ ...geminiHeader, messages: geminiRows(cwd, command) }],
    },
  ].map((sample) => ({
    ...sample,
    agent: 'gemini',
    place: () => `.gemini/tmp/shop/chats/session-2026-03-03T09-00-s1.${sample.ending}`,
    beside: (cwd) => ({ '.gemini/tmp/shop/.project_root': cwd }),
    compactsAt: 524_288,
  })),
  {
    name: 'Copilot CLI',
    agent: 'copilot',
    place: () => '.copilot/session-state/s1/events.jsonl',
    compactsAt: 51_200,
    records: (cwd, command) => [
      copilotRow('session.start', { sessionId: 's1', context: { cwd } }),
      copilotRow('user.message', { content: PROMPT, transformedContent: INJECTED }),
      copilotRow('user.message', { content: INJECTED, source: 'skill-plans' }),
      copilotRow('user.message', { content: INJECTED }, { agentId: 'child' }),
      copilotRow('session.compaction_complete', { success: true, summaryContent: SUMMARY }),
      ...copilotTool('edit', { path: `${cwd}/cart.ts`, new_str: 'x' }, 'Updated'),
      ...copilotTool('bash', { command }, 'broken\n<exited with exit code 3>'),
      copilotRow('session.usage_record', { usage: { inputTokens: 4000, outputTokens: 10, maxPromptTokens: 64_000 } }),
      copilotRow('assistant.message', { content: REPLY, toolRequests: [] }),
    ],
  },
  {
    name: 'opencode export',
    agent: 'opencode',
    encode: document,
    place: () => '.local/share/opencode/distill-exports/s1.json',
    beside: () => ({
      '.config/opencode/opencode.jsonc':
        '{ // Limits\n"provider": {"local": {"models": {"small": {"limit": {"context": 200000, "output": 8000}}}}}}',
    }),
    compactsAt: 192_000,
    records: (cwd, command) => {
      const text = (words, more) => ({ type: 'text', text: words, ...more });
      const tool = (name, input, more) => ({
        type: 'tool',
        tool: name,
        state: { status: 'completed', input, ...more },
      });
      const messages = [
        opencodeMessage(
          'm1',
          { role: 'user', summary: { diffs: [] } },
          text(PROMPT),
          text(INJECTED, { synthetic: true }),
        ),
        opencodeMessage('m2', { role: 'user' }, { type: 'compaction', auto: true }),
        opencodeMessage('m3', { role: 'assistant', summary: true, tokens: { total: 9 } }, text(SUMMARY)),
        opencodeMessage(
          'm4',
          { role: 'assistant', providerID: 'local', modelID: 'small', tokens: { total: 4010 }, finish: 'stop' },
          tool('edit', { filePath: `${cwd}/cart.ts`, newString: 'x' }),
          tool('bash', { command }, { output: 'broken', metadata: { exit: 3 } }),
          text(REPLY),
        ),
        opencodeMessage('m5', { role: 'user' }, text('This prompt was undone.')),
      ];
      return [{ info: { id: 's1', directory: cwd, revert: { messageID: 'm5' } }, messages }];
    },
  },
  ...[
    { name: 'DeepSeek Harness', ending: 'jsonl' },
    { name: 'compressed DeepSeek Harness', ending: 'jsonl.zstd', encode: framedLines },
  ].map((sample) => ({
    ...sample,
    agent: 'dsh',
    records: dsh,
    place: (cwd) => `.dsh/sessions/--${dashed(cwd)}--/s1/session.${sample.ending}`,
    compactsAt: 102_400,
  })),
  {
    name: 'pi',
    agent: 'pi',
    place: (cwd) => `.pi/agent/sessions/--${dashed(cwd)}--/2026_s1.jsonl`,
    compactsAt: 170_000,
    records: (cwd, command) => [
      { type: 'session', id: 's1', timestamp, cwd },
      piMessage('user', { content: `<skill name="plans">${INJECTED}</skill>\n\n${PROMPT}` }),
      { type: 'compaction', summary: SUMMARY, tokensBefore: 170_000 },
      piMessage('assistant', {
        stopReason: 'toolUse',
        content: [
          { type: 'toolCall', id: 'a', name: 'edit', arguments: { path: `${cwd}/cart.ts`, newText: 'x' } },
          { type: 'toolCall', id: 'b', name: 'bash', arguments: { command } },
        ],
      }),
      piMessage('toolResult', { toolCallId: 'a', content: 'Replaced' }),
      piMessage('toolResult', { toolCallId: 'b', isError: true, content: 'broken\n\nCommand exited with code 3' }),
      piMessage('assistant', { content: [{ text: REPLY }], usage: { input: 1000, cacheRead: 3000, output: 10 } }),
    ],
  },
  {
    name: 'Cursor',
    agent: 'cursor',
    place: (cwd) => `.cursor/projects/${dashed(cwd)}/agent-transcripts/s1/s1.jsonl`,
    lacks: ['compaction', 'results'],
    records: (cwd, command) =>
      [
        ['user', { type: 'text', text: `<rules>${INJECTED}</rules>\n<user_query>\n${PROMPT}\n</user_query>` }],
        ['assistant', { type: 'tool_use', name: 'StrReplace', input: { path: `${cwd}/cart.ts`, new_string: 'x' } }],
        ['assistant', { type: 'tool_use', name: 'Shell', input: { command } }],
        ['assistant', { type: 'text', text: `${REPLY}\n\n[REDACTED]` }],
      ].map(([role, block]) => ({ role, message: { content: [block] } })),
  },
].map((sample) => ({ encode: jsonLines, lacks: [], beside: () => ({}), ...sample }));
