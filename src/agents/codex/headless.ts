import { eventsIn, type HeadlessRoute, wholePrompt } from '../headless';
import { numberOf, objectOf, stringOf } from '../json';

const FEATURES = ['hooks', 'shell_tool', 'unified_exec', 'view_image', 'goals', 'apps', 'plugins', 'sleep_tool'];
const OVERRIDES = [
  'web_search="disabled"',
  'agents.enabled=false',
  'skills.include_instructions=false',
  'project_doc_max_bytes=0',
];

/** Its patch tool cannot be turned off, so it runs in its read-only sandbox. */
export const headless: HeadlessRoute = {
  invocation: (prompt, _folder, model) => ({
    args: [
      ...'exec --ephemeral --skip-git-repo-check -s read-only --output-schema schema.json --json'.split(' '),
      ...FEATURES.flatMap((feature) => ['--disable', feature]),
      ...OVERRIDES.flatMap((override) => ['-c', override]),
      ...(model ? [`--model=${model}`] : []),
      '-',
    ],
    stdin: wholePrompt(prompt),
    files: { 'schema.json': JSON.stringify(prompt.jsonSchema) },
  }),

  read(stdout) {
    const events = eventsIn(stdout);
    const failure = events.find(({ type }) => type === 'turn.failed');
    if (failure) return { error: stringOf(objectOf(failure.error).message) ?? '' };
    const message = events.map(({ item }) => objectOf(item)).findLast(({ type }) => type === 'agent_message');
    const usage = objectOf(events.find(({ type }) => type === 'turn.completed')?.usage);
    return {
      text: stringOf(message?.text) ?? '',
      tokens: (numberOf(usage.input_tokens) ?? 0) + (numberOf(usage.output_tokens) ?? 0),
    };
  },
};
