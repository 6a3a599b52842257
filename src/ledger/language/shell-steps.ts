import { isAbsolute, resolvePath } from '../paths';
import { withoutHereDocuments } from './here-documents';

/** One program call. A word that the shell would expand is undefined. */
export interface ShellStep {
  words: (string | undefined)[];
  /** The files that its output is sent to. */
  outputs: (string | undefined)[];
  /** Where it runs. After a `cd` to a place that the command does not name plainly, `isLost` is set. */
  folder?: string;
  isLost?: boolean;
}

/** A command is kept up to 1,000 characters, and less where a secret was taken out. */
const READ_LENGTH = 900;
const HERE_STRING = /@(["'])\n(?:[^]*?\n\1@|[^]*)/g;
/** The end of a here-document with an unusual word, such as `END-OF-FILE`, is not found, so all after it may be text. */
const UNREAD_BODY = /((?<!<)<<(?!<).*\n)[^]*/;
const TOKEN =
  /[ \t]*(?:#.*|(&&|\|\||[\d&]?>>?&?|[;&|<()\n])|((?:"(?:[^"\\]|\\[^])*"|'[^']*'|`[^`]*`|\$\([^()]*\)|\\[ "';()]|[^\s"'`;&|<>()])+))/gy;
const PART = /"((?:[^"\\]|\\[^])*)"|'([^']*)'|\\([ "';()])/g;
const PREFIX = /^(?:do|then|else|time|sudo|\{|\w+=.*)$/;

/** The steps of a command that run whenever it goes well, in order. It starts in `folder`. */
export function stepsOf(command: string, folder: string | undefined): ShellStep[] {
  const text = withoutHereDocuments(command.slice(0, READ_LENGTH))
    .replace(HERE_STRING, "''")
    .replace(UNREAD_BODY, '$1');
  // A step that is cut short, or whose quotation is not closed, never ends, and so names no wrong file.
  const whole = text.replaceAll('\\\n', ' ') + (command.length < READ_LENGTH ? '\n' : '');
  const steps: ShellStep[] = [];
  const outer: Pick<ShellStep, 'folder' | 'isLost'>[] = [];
  let step: ShellStep = { words: [], outputs: [], folder };
  let [before, redirection, branches] = ['', '', 0];
  for (const [, sign, word] of whole.matchAll(TOKEN)) {
    if (word) {
      if (!redirection && (step.words.length > 0 || !PREFIX.test(word))) step.words.push(valueOf(word));
      if (/^>>?$/.test(redirection)) step.outputs.push(valueOf(word));
      redirection = '';
    } else if (sign && /[<>]/.test(sign)) redirection = sign;
    else if (sign) {
      const [program = ''] = step.words;
      // Whether a function is ever called, and where it ends, is more than this reads.
      if (program === 'function' || (before === '(' && sign === ')' && step.words.length === 0)) break;
      if (program === 'if' || program === 'case') branches++;
      const isSure = branches === 0 && before !== '||';
      if (program === 'fi' || program === 'esac') branches--;
      if (isSure) steps.push(sign === '(' ? { ...step, words: [...step.words, undefined] } : step);
      let place = placeAfter(step, isSure);
      if (sign === '(') outer.push(place);
      if (sign === ')') place = outer.pop() ?? place;
      if (step.words.length > 0 || before !== '||') before = sign;
      step = { ...place, words: [], outputs: [] };
    }
  }
  return steps.map(withGitFolder);
}

/** Undefined where the path is relative to a folder that is unknown. */
export function pathIn({ folder, isLost }: ShellStep, path: string | undefined): string | undefined {
  return path && (!isLost || isAbsolute(path)) ? resolvePath(path, folder) : undefined;
}

function placeAfter(step: ShellStep, isSure: boolean): Pick<ShellStep, 'folder' | 'isLost'> {
  const [program = '', target] = step.words;
  if (!/^(?:cd|pushd|popd)$/.test(program)) return { folder: step.folder, isLost: step.isLost };
  const folder = isSure && !target?.startsWith('-') ? pathIn(step, target) : undefined;
  return { folder, isLost: !folder };
}

/** `git -C FOLDER rm` is read as `git rm` in that folder. */
function withGitFolder(step: ShellStep): ShellStep {
  const [program, flag, value, ...rest] = step.words;
  if (program !== 'git' || (flag !== '-C' && flag !== '-c')) return step;
  const folder = pathIn(step, value);
  const outputs = step.outputs.map((path) => pathIn(step, path));
  return withGitFolder({
    ...step,
    ...(flag === '-C' && { folder, isLost: !folder }),
    outputs,
    words: [program, ...rest],
  });
}

function valueOf(word: string): string | undefined {
  const expands = /[$`]/.test(word.replace(/'[^']*'/g, '')) || /[*?]|\{.*,/.test(word.replace(PART, ''));
  return expands ? undefined : word.replace(PART, '$1$2$3');
}
