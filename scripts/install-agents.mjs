// Installs the pinned agent CLIs that `npm run test:agents` drives, each in a folder of its own.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const system = `${process.platform}-${process.arch}`;
const AGENTS = {
  claude: ['@anthropic-ai/claude-code', '2.1.358', `@anthropic-ai/claude-code-${system}/claude`],
  codex: ['@openai/codex', '0.177.3', '.bin/codex'],
  gemini: ['@google/gemini-cli', '0.72.0', '.bin/gemini'],
  copilot: ['@github/copilot', '1.0.102', '.bin/copilot'],
  opencode: ['opencode-ai', '1.19.5', `opencode-${system}/bin/opencode`],
};

const tools = process.env.DISTILL_TEST_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url));

/** Returns the full path of each agent's program, by its id. */
export function installAgents() {
  return Object.fromEntries(Object.entries(AGENTS).map(([id, pin]) => [id, install(id, ...pin)]));
}

function install(id, name, version, program) {
  const folder = join(tools, `${id}-${version}`);
  const finished = join(folder, 'installed');
  if (!existsSync(finished)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
    // An install script may run the agent, which must not meet the real home folder.
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, `${name}@${version}`], { cwd: folder, stdio: 'inherit' });
    writeFileSync(finished, '');
  }
  return join(folder, 'node_modules', program);
}
