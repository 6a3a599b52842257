import type { Command } from './command';

interface Entry {
  summary: string;
  load(): Promise<{ command: Command }>;
}

/** Each command is loaded only when it runs. */
export const commands = new Map<string, Entry>(
  Object.entries({
    sessions: { summary: "List this folder's sessions.", load: () => import('./commands/sessions') },
    status: { summary: 'Say how near a session is to its compaction.', load: () => import('./commands/status') },
    checkpoint: { summary: 'Write a Context Checkpoint for a subagent.', load: () => import('./commands/checkpoint') },
    show: { summary: "Show what a checkpoint's source, such as L123, said.", load: () => import('./commands/show') },
    rules: { summary: "List, add or drop a session's standing rules.", load: () => import('./commands/rules') },
    save: {
      summary: 'Commit the work and write a resume block, before a compaction.',
      load: () => import('./commands/save'),
    },
    'wrap-up': {
      summary: 'Commit, push and write a resume block, before a clear.',
      load: () => import('./commands/wrap-up'),
    },
    resume: {
      summary: 'Print a resume block, led by what has changed since.',
      load: () => import('./commands/resume'),
    },
    search: { summary: 'Search the store.', load: () => import('./commands/search') },
    audit: { summary: "Say what the agent's own summary kept and dropped.", load: () => import('./commands/audit') },
    reflect: { summary: 'Look through a session for a skill to propose.', load: () => import('./commands/reflect') },
    skills: { summary: 'List, review and prune skills.', load: () => import('./commands/skills') },
    model: { summary: 'Show which model is used, and allow or revoke it.', load: () => import('./commands/model') },
    pointers: {
      summary: "Allow or revoke pointers in the agents' project memory.",
      load: () => import('./commands/pointers'),
    },
    connect: {
      summary: "Install an agent's hooks, so that its state comes back by itself.",
      load: () => import('./commands/connect'),
    },
    disconnect: { summary: "Remove our hooks from an agent's settings.", load: () => import('./commands/disconnect') },
    hook: { summary: "Answer an agent's hook. Agents call this, not people.", load: () => import('./commands/hook') },
    doctor: {
      summary: 'Check the set-up, and give the fix for each problem.',
      load: () => import('./commands/doctor'),
    },
  }),
);
