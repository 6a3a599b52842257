import { homedir } from 'node:os';
import { SECTION, type BlockLine } from '../checkpoint/block/format';

/** Access and saved assets never go into a repository, unless a person typed them into the shared file. */
export function isWithheld({ section, byHand }: BlockLine, wasShared: boolean): boolean {
  return (section === SECTION.access || section === SECTION.assets) && !(byHand && wasShared);
}

/** Paths as they hold in any clone: relative to the repository, or else to the home folder. */
export function portable(text: string, root: string): string {
  const relative = text.replace(pathPattern(root), (_whole, separator?: string) => (separator ? '' : '.'));
  return relative.replace(pathPattern(homedir()), (_whole, separator?: string) => `~${separator ?? ''}`);
}

function pathPattern(folder: string): RegExp {
  const literal = folder.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(
    `(?<![\\w./-])${literal}(?:([\\\\/])(?=[^\\s\`'"])|(?![\\w-]|\\.\\w))`,
    /^[a-z]:/i.test(folder) ? 'gi' : 'g',
  );
}
