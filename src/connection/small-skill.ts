import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Connector } from '../agents/connector';
import { code } from '../checkpoint/markdown';
import { launcherPath, shellWord } from './launcher';
import template from './small-skill.md';

const MARK = '  installed-by: session-distiller\n';

/** The name says what it is for, because some agents list skills without their descriptions. */
export function skillPath(connector: Connector): string {
  return join(connector.skillFolder(), 'distill-save-or-wrap-up-session', 'SKILL.md');
}

export function skillText(): string {
  return withChecksum(template.replace('LAUNCHER_PATH', () => code(shellWord(launcherPath()))));
}

/** True for the skill as any version wrote it, and false once a person has edited it. */
export function isUneditedSkill(text: string): boolean {
  const plain = text.replaceAll('\r\n', '\n');
  return plain.includes(MARK) && plain === withChecksum(plain.replace(/^ {2}checksum: .*\n/m, ''));
}

function withChecksum(text: string): string {
  const checksum = createHash('sha256').update(text).digest('hex').slice(0, 12);
  return text.replace(MARK, `${MARK}  checksum: sha256-${checksum}\n`);
}
