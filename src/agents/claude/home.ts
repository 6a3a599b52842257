import { homedir } from 'node:os';
import { join } from 'node:path';

/** The folder in which Claude Code keeps its settings and sessions. */
export function claudeHome(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude');
}
