import { isAbsolute, resolvePath } from '../paths';

/** `made` is for a path that a step may have brought into being. */
export interface ShellChange {
  path: string;
  action: 'edited' | 'deleted' | 'made';
}

const READ_LENGTH = 600;
const MAY_CHANGE = /(?:^|[\s;&])>|\b(?:tee |sed -i|(?:rm|mv|cp|ln|mkdir|touch|submodule|clone|restore|checkout) )/;
const PATH = String.raw`["']?([\w~./@+-]{0,200}[\w-]\.\w{1,8}|/[\w./@+-]{2,200})["']?(?=[\s|)]|$)`;
const WRITES = new RegExp(
  String.raw`(?:(?:^|\s)>>?\s*|\btee (?:-a )?|\bsed -i\S* (?:'' )?(?:-[eE] )?(?:'[^']*'|"[^"]*") )${PATH}`,
  'g',
);
const STEP = /(?:"[^"]*"|'[^']*'|[^;&])+/g;
const PLAIN_STEP = /^((?:git )?(?:submodule add|\w+)) ([^|<>$*"'`]+)$/;
const MAKES = /^(?:mkdir|touch|cp|mv|ln|git (?:submodule add|clone|restore|checkout|mv))$/;
const FILE_NAME = /[^/.]\.\w{1,8}$/;

/** The folder that a `cd` at the start of a command goes to, where it names one plainly. */
export function folderEnteredBy(command: string): string | undefined {
  return /^cd (?:"([^"$`]+)"|'([^']+)'|([^\s"'$`;&-][^\s"'$`;&]*)) *(?:&&|[;\n]|$)/
    .exec(command)
    ?.slice(1)
    .find(Boolean);
}

/** The files that a command's first line plainly writes, moves or removes, in order. It starts in `folder`. */
export function changesMadeBy(command: string, folder: string | undefined): ShellChange[] {
  const [line = ''] = command.slice(0, READ_LENGTH).split('\n', 1);
  if (!MAY_CHANGE.test(line)) return [];
  const steps = line.match(STEP)?.map((it) => it.trim()) ?? [];
  // A step that is cut short would name the wrong files.
  if (line.length === READ_LENGTH) steps.pop();
  const changes: ShellChange[] = [];
  let [here, isKnown] = [folder, true];
  for (const step of steps) {
    if (/^\(?(?:cd|pushd|popd)\b/.test(step)) {
      const entered = folderEnteredBy(step);
      isKnown = entered !== undefined && (isKnown || isAbsolute(entered));
      here = entered && resolvePath(entered, here);
    }
    for (const { path, action } of changesOfStep(step)) {
      if (isKnown || isAbsolute(path)) changes.push({ path: resolvePath(path, here), action });
    }
  }
  return changes;
}

function changesOfStep(step: string): ShellChange[] {
  // Inside an inline program, ">" compares.
  const bare = step.includes('sed -i') ? step : step.replace(/"[^"]*\s[^"]*(?:"|$)|'[^']*\s[^']*(?:'|$)/g, "''");
  const written = [...bare.matchAll(WRITES)].map(([, path = '']) => path).filter((path) => !path.startsWith('/dev/'));
  if (written.length > 0) return written.map((path) => ({ path, action: 'edited' }));

  const [, program = '', rest = ''] = PLAIN_STEP.exec(step.replace(/ 2>\S*$/, '')) ?? [];
  const words = rest.split(' ');
  if (words.some((word) => /^(?:--cached|--dry-run|-n|-t)$/.test(word))) return [];
  const paths = words.filter((word) => /^[^-]/.test(word));
  if (/^(?:git )?rm$/.test(program)) return paths.map((path) => ({ path, action: 'deleted' }));
  const last = paths.pop();
  if (!last || !MAKES.test(program)) return [];
  return [
    ...(program.endsWith('mv') ? paths.flatMap((from) => moveOf(from, last)) : []),
    { path: last, action: 'made' },
  ];
}

/** Only the names tell a file from a folder, so any other move is passed over. */
function moveOf(from: string, to: string): ShellChange[] {
  const intoFolder = /\/$|(?:^|\/)\.\.?$/.test(to);
  if (!FILE_NAME.test(from) || !(intoFolder || FILE_NAME.test(to))) return [];
  const path = intoFolder ? `${to.replace(/\/$/, '')}/${from.split('/').at(-1)}` : to;
  return [
    { path: from, action: 'deleted' },
    { path, action: 'edited' },
  ];
}
