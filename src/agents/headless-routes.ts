import { headless as claude } from './claude/headless';
import { headless as codex } from './codex/headless';
import { headless as copilot } from './copilot/headless';
import { headless as gemini } from './gemini/headless';
import type { HeadlessRoute } from './headless';
import { headless as opencode } from './opencode/headless';

/** By agent id. An agent that cannot run without its tools has none. */
export const headlessRoutes = new Map<string, HeadlessRoute>(
  Object.entries({ claude, codex, gemini, copilot, opencode }),
);
