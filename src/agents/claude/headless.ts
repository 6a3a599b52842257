import type { HeadlessRoute } from '../headless';
import { numberOf, objectOf, parseObject, stringOf } from '../json';

const COUNTED = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens'];

export const headless: HeadlessRoute = {
  invocation: ({ instructions, input, jsonSchema }, _folder, model) => ({
    args: [
      ...'-p --safe-mode --no-session-persistence --output-format json --system-prompt-file instructions.md'.split(' '),
      '--tools',
      '',
      '--json-schema',
      JSON.stringify(jsonSchema),
      ...(model ? [`--model=${model}`] : []),
    ],
    stdin: input,
    // It refuses to start inside one of its own sessions, which is where a hook or a skill calls us from.
    env: { CLAUDECODE: undefined, CLAUDE_CODE_SESSION_ID: undefined },
    files: { 'instructions.md': instructions },
  }),

  read(stdout) {
    const result = parseObject(stdout) ?? {};
    const said = stringOf(result.result) ?? '';
    if (result.is_error) return { error: said };
    const usage = objectOf(result.usage);
    return {
      text: result.structured_output ? JSON.stringify(result.structured_output) : said,
      tokens: COUNTED.reduce((sum, name) => sum + (numberOf(usage[name]) ?? 0), 0),
      dollars: numberOf(result.total_cost_usd),
    };
  },
};
