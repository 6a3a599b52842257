const bash = (command) => ({ tool: 'bash', input: { command, description: 'Run it' } });

/**
 * How each agent's text interface is driven. `dialogs` are answered at start-up, `full` is a context use at which it
 * compacts by itself, and `keepsPrompts` is set where a compaction carries the newest prompts over word for word.
 * `requestsBeforeRestoring` go out after an automatic compaction before any hook fires.
 */
export const profiles = {
  claude: {
    args: ['--permission-mode', 'default', '--allowedTools', 'Bash'],
    ready: /Claude Code v[^]*❯/,
    compact: '/compact',
    compacted: /Compacted/,
    summariser: /create a detailed summary of the conversation/,
    takesSummaryInstructions: true,
    full: 170_000,
    clear: '/clear',
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    subagent: (prompt) => ({ tool: 'Agent', input: { description: 'Look around', prompt } }),
  },
  codex: {
    args: ['--no-daemon', '--model', 'gpt-5.5'],
    ready: /gpt-5\.5.* · /i,
    dialogs: [
      [/Trust all and continue/, ['Down', 'Enter']],
      [/Use existing model/, ['Down', 'Enter']],
    ],
    compact: '/compact',
    compacted: /Context compacted/,
    summariser: /CONTEXT CHECKPOINT COMPACTION/,
    keepsPrompts: true,
    full: 250_000,
    clear: '/clear',
    needsToken: true,
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    subagent: (message) => ({ tool: 'spawn_agent', namespace: 'multi_agent_v1', input: { message } }),
  },
  gemini: {
    args: ['--model', 'gemini-2.5-flash', '--yolo'],
    ready: /Type your message/,
    compact: '/compress ',
    compacted: /history compressed/i,
    summariser: /(?:new|the) <state_snapshot>/,
    summaryTag: 'state_snapshot',
    full: 600_000,
    requestsBeforeRestoring: 1,
    clear: '/clear ',
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  },
  copilot: {
    args: ['--allow-all-tools'],
    ready: /\/ commands/,
    dialogs: [[/Do you trust/, ['Enter']]],
    compact: '/compact',
    compacted: /Compaction completed/,
    summariser: /create a detailed summary of the conversation/,
    keepsEveryPrompt: true,
    full: 53_000,
    compactsInBackground: true,
    clear: '/clear',
    shell: bash,
    subagent: (prompt) => ({
      tool: 'task',
      input: { name: 'look', description: 'Look around', agent_type: 'explore', prompt },
    }),
  },
  opencode: {
    args: [],
    ready: /Ask anything/,
    compact: '/compact',
    compacted: /Compaction · .* · /,
    summariser: /context summarization agent/,
    takesSummaryInstructions: true,
    full: 195_000,
    clear: '/new',
    needsToken: true,
    shell: bash,
    subagent: (prompt) => ({ tool: 'task', input: { description: 'Look around', subagent_type: 'general', prompt } }),
  },
};
