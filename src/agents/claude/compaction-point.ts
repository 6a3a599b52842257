import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../../errors';
import type { Compaction, ContextUse, SessionFacts } from '../../ledger/ledger';
import type { CompactionPoint } from '../agent';
import { numberOf, objectOf, parseObject } from '../json';
import { claudeHome } from './home';

const [SMALL_WINDOW, LARGE_WINDOW] = [200_000, 1_000_000];
/** Claude Code keeps this much of its compaction window free, for the reply and for the summary. */
const RESERVE = 33_000;
const USUAL_COMPACTION_WINDOW = 400_000;

const SMALL_MODEL = /claude-3|(?:opus|sonnet|haiku)-4(?:-[0-6])?(?:-\d{8}|[^-\d]|-v\d|$)/;
const LARGE_MODEL = /opus-4-[7-9]|(?:opus|sonnet|haiku|fable)-5/;
/** Current versions compact these only once the API refuses a request. */
const UNMANAGED_MODEL = /(?:sonnet|haiku)-4-5/;

export function compactionPoint(session: SessionFacts, context: ContextUse, past: Compaction[]): CompactionPoint {
  const setting = settingsOf(session.cwd);
  const model = session.model ?? '';
  const seen = past.findLast((compaction) => compaction.trigger === 'auto')?.before;
  const isSmall = model === '' || SMALL_MODEL.test(model) || setting('CLAUDE_CODE_DISABLE_1M_CONTEXT') === 1;
  const window = context.window ?? (isSmall && context.used <= SMALL_WINDOW ? SMALL_WINDOW : LARGE_WINDOW);

  const chosen = setting('CLAUDE_CODE_AUTO_COMPACT_WINDOW') ?? setting('autoCompactWindow');
  if (chosen && chosen > RESERVE) {
    return { tokens: Math.min(chosen, window) - RESERVE, window, basis: "Claude Code's auto-compact window setting" };
  }
  const tokens = usualPoint(session, window, context.used);
  // A compaction comes a little after the point, so one near it confirms it. One that the session has outgrown is stale.
  if (seen && Math.abs(seen - tokens) > tokens * 0.05 && seen <= window && context.used < seen * 1.1) {
    return { tokens: seen, window, basis: "this session's last automatic compaction" };
  }
  return { tokens, window, basis: `Claude Code's default for ${model || 'a window of 200,000 tokens'}` };
}

function usualPoint({ model = '', version = '' }: SessionFacts, window: number, used: number): number {
  const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
  const isCurrent = major * 1e6 + minor * 1e3 + patch >= 2_001_358;
  if (window === SMALL_WINDOW && isCurrent && UNMANAGED_MODEL.test(model)) return window;
  const isCapped = LARGE_MODEL.test(model) && used <= USUAL_COMPACTION_WINDOW;
  return (isCapped ? Math.min(window, USUAL_COMPACTION_WINDOW) : window) - RESERVE;
}

/** Looks a number up in the environment, then in the project's settings, then in the user's. */
function settingsOf(cwd: string | undefined): (name: string) => number | undefined {
  const local = cwd ? ['settings.local.json', 'settings.json'].map((name) => join(cwd, '.claude', name)) : [];
  const files = [...local, join(claudeHome(), 'settings.json')].map(readSettings);
  const sources = [process.env, ...files.flatMap((settings) => [objectOf(settings.env), settings])];
  return (name) => numberOf(Number(sources.find((source) => source[name])?.[name]));
}

function readSettings(path: string): Record<string, unknown> {
  try {
    return parseObject(readFileSync(path, 'utf8').trimStart()) ?? {};
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE')) return {};
    throw error;
  }
}
