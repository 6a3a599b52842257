import { join } from 'node:path';
import type { HeadlessRoute } from '../headless';
import { numberOf, objectOf, parseObject, stringOf } from '../json';

const SETTINGS = { hooksConfig: { enabled: false }, skills: { enabled: false }, tools: { core: [] } };
const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

/** It always saves its session, but under the scratch folder's name, where discovery ignores it. */
export const headless: HeadlessRoute = {
  // Without a model's name it would first make a second request to choose one.
  invocation: ({ instructions, input }, folder, model = 'flash') => ({
    args: [`--model=${model}`, '-e', 'none', '--policy', 'deny.toml', '-o', 'json', '-p', 'Answer as instructed.'],
    stdin: input,
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_SYSTEM_MD: join(folder, 'instructions.md') },
    files: {
      'instructions.md': instructions,
      'deny.toml': DENY_ALL,
      '.gemini/settings.json': JSON.stringify(SETTINGS),
    },
  }),

  read(stdout) {
    const result = parseObject(stdout) ?? {};
    if (result.error) return { error: stringOf(objectOf(result.error).message) ?? '' };
    const models = Object.values(objectOf(objectOf(result.stats).models));
    return {
      text: stringOf(result.response) ?? '',
      tokens: models.reduce<number>((sum, model) => sum + (numberOf(objectOf(objectOf(model).tokens).total) ?? 0), 0),
    };
  },
};
