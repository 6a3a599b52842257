import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent, CompactionPoint } from '../agent';
import { compressed } from '../compressed';
import { codexHome, findRollouts } from './find';
import { rollout } from './rollout';

/** Codex reports 95% of the model's window, and compacts at 90% of the whole. */
const SHARE_OF_REPORTED_WINDOW = 90 / 95;

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  formats: [compressed(rollout), rollout],
  roots: () => [join(codexHome(), 'sessions')],
  find: findRollouts,
  compactionPoint: (_session, { window }) => compactionPointOf(window),
  caller: (env) => (env.CODEX_THREAD_ID ? { session: env.CODEX_THREAD_ID } : undefined),
  terminal: { program: 'codex', promptArguments: (prompt) => [prompt], compact: '/compact', clear: '/clear' },
  skillFolders: { project: ['.agents/skills', '.codex/skills'], user: ['.agents/skills', '.codex/skills'] },
};

function compactionPointOf(window: number | undefined): CompactionPoint | undefined {
  const usual = window ? Math.round(window * SHARE_OF_REPORTED_WINDOW) : Infinity;
  const configured = configuredLimit();
  if (configured && configured < usual) {
    return { tokens: configured, window, basis: 'model_auto_compact_token_limit in config.toml' };
  }
  return window ? { tokens: usual, window, basis: "90% of the model's full window" } : undefined;
}

function configuredLimit(): number | undefined {
  const path = join(codexHome(), 'config.toml');
  if (!existsSync(path)) return undefined;
  // Keys after the first table's header belong to that table, such as a profile that may not be in use.
  const [topLevel = ''] = readFileSync(path, 'utf8').split(/^[ \t]*\[/m, 1);
  const digits = /^[ \t\ufeff]*model_auto_compact_token_limit[ \t]*=[ \t]*([\d_]+)/m.exec(topLevel)?.[1];
  return digits ? Number(digits.replaceAll('_', '')) : undefined;
}
