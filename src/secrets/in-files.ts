import { basename } from 'node:path';
import type { Finding } from './finding';
import { findKnown } from './fingerprints';
import { findSecrets } from './redact';
import { isDressedUp, isLiteral, isPlaceholder, isStockPassword, looksChosen, looksRandom } from './values';

const HOLDS_SECRETS =
  /^(?!.*(?:example|sample|template))(?:\.env(?:[._-]|$)|.*\.env$|credentials$|\.dev\.vars|\.(?:netrc|npmrc|pgpass|pypirc|git-credentials)$)/i;
const TEST_OR_EXAMPLE =
  /(?:^|[/._-])(?:tests?|testdata|conftest|specs?|e2e|cypress|fixtures?|mocks?|stories|examples?|samples?)(?:$|[/._-])|Tests?[./]|\.template$/;
const PROGRAM =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kt|scala|swift|dart|cs|c|cc|cpp|h|hpp|exs?|lua|sol)$/;
/** The start of a line that ends within a string or a comment. */
const OPENS_TEXT = /^(?:"[^"]*"|'[^']*'|`[^`]*`|[^"'`])*?(?:"[^"]*$|'[^']*$|`[^`]*$|\/[/*]|#)|^\s*\*/;
const METHOD_CALL = /^[a-z_]\w*(?:\.[a-z_]\w*)+\(/i;
const SETTINGS =
  /\.(?:ini|cfg|conf|cnf|config|properties|toml|ya?ml|json[c5]?|xml|tf|tfvars|envrc|service|(?:ba|z)?sh)$|(?:^|\/)(?:Docker|Make)file$/;
const SETTINGS_PROGRAM = /(?:^|[/._-])(?:config|settings|database|db|secrets|credentials)[/.]/;
/** Where the value of "password" is the word for it in some language. */
const TRANSLATIONS =
  /(?:^|[/._-])(?:i18n|l10n|intl|nls|locali[sz]ations?|locales?|langs?|languages?|translations?|messages|strings|labels)[/._-]|(?:^|[/._])(?!db|ci|qa)[a-z]{2}(?:[-_][a-z]{2})?\.(?:json|ya?ml|properties)$/i;
/** `update_password: always` says what to do with one. */
const SETS_PASSWORD =
  /(?<!(?:update|allow|require|use|show|hide|ask|forgot|reset|change|confirm|empty)[_-]?)(?:pass(?:word|wd|phrase)?|pwd)["']?(?: *(?:=>|[:=]) *["']?|>)$/i;
const SETS_CONSTANT = /(?:DB|DATABASE|SQL|POSTGRES|REDIS|SMTP|MAIL|HOST|FTP|SSH|ADMIN)_PASS(?:WORD)?["']? *[:=] *["']$/;
/** Redaction passes over most bare words, since it cannot tell a configuration file from a program or from prose. */
const BARE_WORD =
  /(?<=(?:pass(?:word|wd|phrase)|(?:db|default|admin|root|smtp)_pass)(?: {0,8}[:=] {0,8}|>))[a-z]{5,64}(?= {0,8}(?:\r?$| #|<\/))/gim;
const ONE_WORD = /^[\p{L}\w!@#$%^&*+~?.=-]{5,64}$/u;
/** A variable, a tag, a colour or a switch. */
const REFERS = /^[$%@!*&~^]|^#[\da-f]+$|^(?:en|dis)abled$/i;
/** The name of the place where a password is kept, such as `db_pass` or `vaultSecret`, as against `compass`. */
const NAMES_PLACE =
  /^(?=[A-Za-z_.-]+\d?$).*(?:(?:^|[_.-]|db)(?:pass|secrets?)(?![a-z])|(?:Pass|Secrets?)(?![a-z])|[Pp]assw|[Pp]wd|PASS|PWD|SECRET)/;
/** A throwaway service's password is the name of its stage, its user or its database. */
const STAGE = /^(?:development|testing|docker)$/i;
const NAMES_ACCOUNT =
  /(?:user(?:name)?|db|database|image)["']? {0,8}[:=] {0,8}["']?(?:[\w.-]{1,64}\/){0,3}([\w-]{1,64})/gi;
const AT_REMOTE_HOST = /^@(?![\w.-]*(?:example|localhost)|127\.|0\.|host\.)[\w-]+\.\w/;
const IN_URL = 'password in a URL';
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
  let accounts: Set<string | undefined> | undefined;
  const isThrowaway = (one: Finding): boolean => {
    accounts ??= new Set([...text.matchAll(NAMES_ACCOUNT)].map(([, name]) => name));
    return one.kind !== IN_URL && (STAGE.test(valueOf(one)) || accounts.has(valueOf(one)));
  };
  const isPassword = (one: Finding): boolean =>
    one.kind.includes('pass') && (isChosen(one) || (isSetAsPassword(text, one, path) && !isThrowaway(one)));
  const isLocalStock = (one: Finding): boolean =>
    one.kind === IN_URL && isStockPassword(valueOf(one)) && !looksRandom(valueOf(one)) && !isAtRemoteHost(text, one);
  const holdsSecrets = HOLDS_SECRETS.test(basename(path));
  const repeated: Finding[] = [];
  findKnown(text, known, repeated);
  const found = findSecrets(text);
  return [
    ...[...found, ...bareWordsIn(text, path, found)].filter(
      (one) => holdsSecrets || (one.certain && !isLocalStock(one)) || isPassword(one),
    ),
    ...repeated.filter((one) => looksRandom(valueOf(one)) || isChosen(one)),
  ].filter((one) => !(METHOD_CALL.test(valueOf(one)) && isCode(one)));
}

function bareWordsIn(text: string, path: string, found: Finding[]): Finding[] {
  if (!SETTINGS.test(path) || !/pass/i.test(text)) return [];
  const starts = new Set(found.map(({ start }) => start));
  return [...text.matchAll(BARE_WORD)].flatMap(({ 0: word, index: start }) =>
    starts.has(start) || isPlaceholder(word)
      ? []
      : { kind: 'password', start, end: start + word.length, certain: false },
  );
}

/** A plain word is a password only by its place. Its own line decides, because a commit is scanned by its added lines. */
function isSetAsPassword(text: string, { kind, start, end }: Finding, path: string): boolean {
  const value = text.slice(start, end);
  if (!ONE_WORD.test(value) || !/\p{L}/u.test(value) || !isLiteral(value) || REFERS.test(value)) return false;
  if (isStockPassword(value) || (NAMES_PLACE.test(value) && !isDressedUp(value))) return false;
  if (TEST_OR_EXAMPLE.test(path) || TRANSLATIONS.test(path)) return false;
  const before = text.slice(Math.max(0, start - LONGEST_LINE), start);
  if (kind === IN_URL) return (SETTINGS.test(path) || SETTINGS_PROGRAM.test(path)) && isAtRemoteHost(text, { end });
  // `RABBITMQ_DEFAULT_PASS: rabbitmq` gives nothing away.
  if (before.slice(before.lastIndexOf('\n') + 1).includes(`${value.toUpperCase()}_`)) return false;
  if (!PROGRAM.test(path)) return SETTINGS.test(path) && SETS_PASSWORD.test(before);
  return (
    SETS_CONSTANT.test(before) || (SETTINGS_PROGRAM.test(path) && SETS_PASSWORD.test(before) && /["']$/.test(before))
  );
}

function isAtRemoteHost(text: string, { end }: Pick<Finding, 'end'>): boolean {
  return AT_REMOTE_HOST.test(text.slice(end, end + LONGEST_LINE));
}
