import { homedir } from 'node:os';
import { DistillError } from '../errors';
import { withoutControls } from '../ledger/text';
import { findSecrets, redact } from '../secrets/redact';

const START = String.raw`(?:file:\/\/|(?<![\w.~/\\>$})\]-]))`;
const PART = String.raw`[^\s/\\"'\x60<>|:;,()[\]]`;
const HOME = new RegExp(
  String.raw`${START}(?:(?:[A-Za-z]:|\/mnt\/[a-z]|\/[a-z])[\\/]{1,2}[Uu]sers|\/Users|\/home)[\\/]{1,2}${PART}+|${START}\/root(?=\/)`,
  'g',
);
const LOCAL = new RegExp(
  String.raw`${START}(?:[A-Za-z]:(?=[\\/]\w)|\/(?:private|var\/folders|mnt|media|Volumes|workspaces?)(?=\/)|(?:\/var)?\/tmp(?=\/${PART}+\/))(?:[\\/]{1,2}${PART}+)+`,
  'g',
);

/** The text with no secret and no path of one machine. Paths under `roots` become relative. */
export function portable(text: string, roots: string[]): string {
  let result = redact(withoutControls(text));
  const folders = roots.filter((root) => root.length > 3 && root !== homedir());
  for (const root of folders.toSorted((one, other) => other.length - one.length)) {
    result = result.replace(folderPattern(root), (_path, slash?: string) => (slash ? './' : '.'));
  }
  if (homedir().length > 3) result = result.replace(folderPattern(homedir()), (_path, slash = '') => `~${slash}`);
  return (
    result
      .replace(HOME, '~')
      .replace(LOCAL, (path) => `<path>/${path.split(/[\\/]/).at(-1)}`)
      // An agent may run a code span or a fence that has an exclamation mark, as soon as it loads the skill.
      .replace(/(?<!\S)!`/g, '! `')
      .replaceAll('```!', '```')
  );
}

/** For text that a person wrote, which is refused rather than changed. Lines that `before` has are let through. */
export function assertPortable(text: string, roots: string[], before = '', name = 'the skill'): void {
  const known = new Set(before.split(/\r?\n/));
  const lines = text.split(/\r?\n/).map((line) => (known.has(line) ? '' : line));
  const added = lines.join('\n');
  const [secret] = findSecrets(added);
  if (secret) {
    const line = added.slice(0, secret.start).split('\n').length;
    throw new DistillError('bad-input', `Line ${line} of ${name} holds a secret; take it out first.`);
  }
  const patterns = [HOME, LOCAL, ...[...roots, homedir()].filter((root) => root.length > 3).map(folderPattern)];
  const at = lines.findIndex((line) => patterns.some((pattern) => line.search(pattern) >= 0));
  if (at >= 0) {
    throw new DistillError('bad-input', `Line ${at + 1} of ${name} holds a path of one machine; make it relative.`);
  }
}

function folderPattern(folder: string): RegExp {
  const parts = folder.replace(/[\\/]$/, '').split(/[\\/]/);
  const path = parts.map((part) => part.replace(/[$()*+.?[\]^{|}]/g, '\\$&')).join(String.raw`[\\/]{1,2}`);
  return new RegExp(String.raw`${START}${path}(?:([\\/])|(?![\w-]|\.\w))`, /^[a-z]:/i.test(folder) ? 'gi' : 'g');
}
