import type { Run } from '../ledger';
import { isCheck } from './check-tools';
import { pathIn, stepsOf, type ShellStep } from './shell-steps';

/** `made` is for a path that a step may have brought into being. */
export interface ShellChange {
  path: string;
  action: 'edited' | 'deleted' | 'made';
}

/** `moved` is for what may be a folder, or may have gone into one, so that its files' new paths are unknown. */
interface NamedChange {
  path: string | undefined;
  action: ShellChange['action'] | 'moved';
}

const MAY_CHANGE = /(?:^|[\s;&])>|\b(?:tee |sed -i|(?:rm|mv|cp|ln|mkdir|touch|submodule|clone|restore|checkout) )/;
const MAKES = /^(?:mkdir|touch|cp|ln|git (?:submodule|clone))$/;
const CHANGES_NOTHING = /^(?:--cached|--dry-run|-\w?n|-t)$/;
const FILE_NAME = /[^/.]\.\w{1,8}$/;
/** Git expands these itself, and the shell's quotation marks do not stop it. */
const PATTERN = /[*?]|^:/;

/** The folder that a `cd` at the start of a command goes to, where it names one plainly. */
export function folderEnteredBy(command: string): string | undefined {
  return /^cd (?:"([^"$`]+)"|'([^']+)'|([^\s"'$`;&-][^\s"'$`;&]*)) *(?:&&|[;\n]|$)/
    .exec(command)
    ?.slice(1)
    .find(Boolean);
}

/** Where a command's first check runs, if a `cd` after its start decides that. It starts in `folder`. */
export function folderCheckedIn(command: string, folder: string | undefined): string | undefined {
  if (!/[\s(](?:cd|pushd) |^pushd /.test(command)) return undefined;
  return stepsOf(command, folder).find(({ words }) => isCheck(words.join(' ')))?.folder;
}

/** The files that a command plainly writes, moves or removes, in order. It starts in `folder`. */
export function changesMadeBy(command: string, folder: string | undefined): ShellChange[] {
  return (MAY_CHANGE.test(command) ? stepsOf(command, folder) : []).flatMap((step) =>
    changesOf(step).flatMap(({ path: named, action }) => {
      const path = pathIn(step, named);
      return path && action !== 'moved' ? { path, action } : [];
    }),
  );
}

/** The files and folders that `git mv` or `git rm` took off the disk. A path is relative where its folder is unknown. */
export function removedByGit(run: Run): string[] {
  return gitStepsOf(run).flatMap((step) =>
    changesOf(step).flatMap(({ path, action }) =>
      path && (action === 'deleted' || action === 'moved') ? (pathIn(step, path) ?? path) : [],
    ),
  );
}

export function foldersCommittedIn(run: Run): string[] {
  return gitStepsOf(run).flatMap(({ words, folder }) => (words[1] === 'commit' && folder) || []);
}

function gitStepsOf({ source: { quote }, cwd }: Run): ShellStep[] {
  // A run's folder is already the one that its opening `cd` went to.
  const command = folderEnteredBy(quote) ? quote.slice('cd '.length) : quote;
  return quote.includes('git ') ? stepsOf(command, cwd).filter(({ words }) => words[0] === 'git') : [];
}

function changesOf({ words, outputs }: ShellStep): NamedChange[] {
  const length = words[0] === 'git' ? 2 : 1;
  const [program, rest] = [words.slice(0, length).join(' '), words.slice(length)];
  return [
    ...outputs.flatMap(writeTo),
    ...changesByProgram(program, rest).filter(({ path }) => !PATTERN.test(path ?? '')),
  ];
}

function changesByProgram(program: string, words: ShellStep['words']): NamedChange[] {
  const has = (flag: RegExp): boolean => words.some((word) => flag.test(word ?? ''));
  const paths = words.filter((word) => !word?.startsWith('-'));
  if (program === 'tee') return paths.flatMap(writeTo);
  if (program === 'sed') return has(/^-i/) ? editedBySed(words).flatMap(writeTo) : [];
  if (has(CHANGES_NOTHING)) return [];
  if (/^(?:git )?rm$/.test(program)) return paths.map((path) => ({ path, action: 'deleted' }));
  if (/^git (?:restore|checkout)$/.test(program)) {
    const isIndexOnly = has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/);
    return isIndexOnly ? [] : restoredBy(program, words);
  }
  const last = paths.pop();
  const made: NamedChange = { path: last, action: 'made' };
  if (/^(?:git )?mv$/.test(program)) return [...paths.flatMap((from) => moveOf(from, last)), made];
  return MAKES.test(program) && (program !== 'git submodule' || paths[0] === 'add') ? [made] : [];
}

function writeTo(path: string | undefined): NamedChange[] {
  const isFile = path && (path.startsWith('/') ? !path.startsWith('/dev/') : FILE_NAME.test(`x${path}`));
  return isFile ? [{ path, action: 'edited' }] : [];
}

/** The script is the first operand, unless flags give it. macOS takes an empty suffix as a word of its own. */
function editedBySed(words: ShellStep['words']): ShellStep['words'] {
  const isScript = (at: number): boolean => /^-\w*[ef]$/.test(words[at - 1] ?? '');
  const operands = words.filter((word, at) => word !== '' && !word?.startsWith('-') && !isScript(at));
  return words.some((_, at) => isScript(at)) ? operands : operands.slice(1);
}

/** Without `--`, what `git checkout` is given first may be a branch or a tag, such as `v1.2`. */
function restoredBy(program: string, words: ShellStep['words']): NamedChange[] {
  const end = words.indexOf('--');
  const isFlag = (at: number): boolean => !!words[at]?.startsWith('-') || /^(?:-s|--source)$/.test(words[at - 1] ?? '');
  const isSure = end >= 0 || program === 'git restore';
  return words
    .filter((_, at) => at > end && !isFlag(at))
    .map((path) => ({ path, action: isSure && FILE_NAME.test(path ?? '') ? 'edited' : 'made' }));
}

/** Only the names tell a file from a folder. */
function moveOf(from: string | undefined, to = ''): NamedChange[] {
  const intoFolder = /\/$|(?:^|\/)\.\.?$/.test(to);
  if (!from || !FILE_NAME.test(from) || !(intoFolder || FILE_NAME.test(to))) return [{ path: from, action: 'moved' }];
  const path = intoFolder ? `${to.replace(/\/$/, '')}/${from.split('/').at(-1)}` : to;
  return [
    { path: from, action: 'deleted' },
    { path, action: 'edited' },
  ];
}
