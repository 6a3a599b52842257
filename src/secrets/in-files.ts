import { basename } from 'node:path';
import { HOLDS_SECRETS, PROGRAM, TEST_OR_EXAMPLE } from './file-kinds';
import type { Finding } from './finding';
import { findKnown } from './fingerprints';
import { bareWordsIn, isLocalStock, passwordSettingsIn } from './in-settings';
import { findSecrets } from './redact';
import { looksChosen, looksRandom } from './values';

/** The start of a line that ends within a string or a comment. */
const OPENS_TEXT = /^(?:"[^"]*"|'[^']*'|`[^`]*`|[^"'`])*?(?:"[^"]*$|'[^']*$|`[^`]*$|\/[/*]|#)|^\s*\*/;
const METHOD_CALL = /^[a-z_]\w*(?:\.[a-z_]\w*)+\(/i;
const LONGEST_LINE = 400;

/**
 * The secrets for which a file is not committed. Source code is full of `password = …`, so a mere likeness counts only
 * in a file that exists to hold secrets. Elsewhere a password, or one of the session's `known` secrets, must look
 * random or, outside tests and examples, chosen, unless a setting gives it away.
 */
export function findInFile(text: string, path: string, known: readonly string[]): Finding[] {
  const valueOf = ({ start, end }: Finding): string => text.slice(start, end);
  const isCode = ({ start }: Finding): boolean => {
    const before = text.slice(Math.max(0, start - LONGEST_LINE), start);
    return PROGRAM.test(path) && !/["'`]$/.test(before) && !OPENS_TEXT.test(before.slice(before.lastIndexOf('\n') + 1));
  };
  const isChosen = (one: Finding): boolean => looksChosen(valueOf(one)) && !TEST_OR_EXAMPLE.test(path) && !isCode(one);
  const isSetting = passwordSettingsIn(text, path);
  const isPassword = (one: Finding): boolean => one.kind.includes('pass') && (isChosen(one) || isSetting(one));
  const holdsSecrets = HOLDS_SECRETS.test(basename(path));
  const repeated: Finding[] = [];
  findKnown(text, known, repeated);
  const found = findSecrets(text);
  return [
    ...[...found, ...bareWordsIn(text, path, found)].filter(
      (one) => holdsSecrets || (one.certain && !isLocalStock(text, one)) || isPassword(one),
    ),
    ...repeated.filter((one) => looksRandom(valueOf(one)) || isChosen(one)),
  ].filter((one) => !(METHOD_CALL.test(valueOf(one)) && isCode(one)));
}
