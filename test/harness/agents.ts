import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const KEY = 'dummy-key-for-a-scripted-model';

/**
 * Sets a pinned agent up in a temporary home, against the scripted model at `url`. Returns the full path of its
 * program and the variables that it needs. Only `npm run test:agents` installs the agents.
 */
export function prepareAgent(id, { home, project, url }) {
  const write = (name, content) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
  };
  return { program: JSON.parse(process.env.AGENT_PROGRAMS)[id], env: setUps[id]({ write, project, url }) };
}

const setUps = {
  claude({ write, project, url }) {
    write('.claude.json', {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    });
    write('.claude/settings.json', { model: 'claude-sonnet-4-6' });
    return {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    };
  },
  codex({ write, project, url }) {
    write(
      '.codex/config.toml',
      `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    );
    return { SCRIPTED_KEY: KEY };
  },
  gemini({ write, url }) {
    write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    return { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
  },
  copilot({ url }) {
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'gpt-4.1',
      COPILOT_AUTO_UPDATE: 'false',
    };
  },
  opencode({ write, url }) {
    write('.config/opencode/opencode.json', {
      model: 'scripted/model',
      autoupdate: false,
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { model: { limit: { context: 200_000, output: 8000 } } },
        },
      },
    });
    // opencode installs a package for plugins at start-up, and would otherwise wait for the network.
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' };
  },
};
