import { PROGRAM, SETTINGS, SETTINGS_PROGRAM, TEST_OR_EXAMPLE, TRANSLATIONS } from './file-kinds';
import type { Finding } from './finding';
import { isDressedUp, isLiteral, isPlaceholder, isStockPassword, looksRandom, namesPlace } from './values';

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
/** A throwaway service's password is the name of its stage, its user or its database. */
const STAGE = /^(?:development|testing|docker)$/i;
const NAMES_ACCOUNT =
  /(?:user(?:name)?|db|database|image)["']? {0,8}[:=] {0,8}["']?(?:[\w.-]{1,64}\/){0,3}([\w-]{1,64})/gi;
const AT_REMOTE_HOST = /^@(?![\w.-]*(?:example|localhost)|127\.|0\.|host\.)[\w-]+\.\w/;
const IN_URL = 'password in a URL';
const LONGEST_LINE = 400;

/** Makes a test of whether a setting in this file gives a finding as the password of a real service. */
export function passwordSettingsIn(text: string, path: string): (finding: Finding) => boolean {
  let accounts: Set<string | undefined> | undefined;
  const isThrowaway = ({ kind, start, end }: Finding): boolean => {
    const value = text.slice(start, end);
    accounts ??= new Set([...text.matchAll(NAMES_ACCOUNT)].map(([, name]) => name));
    return kind !== IN_URL && (STAGE.test(value) || accounts.has(value));
  };
  return (finding) => isSetAsPassword(text, finding, path) && !isThrowaway(finding);
}

/** A stock password in the URL of a local service. */
export function isLocalStock(text: string, { kind, start, end }: Finding): boolean {
  const value = text.slice(start, end);
  return kind === IN_URL && isStockPassword(value) && !looksRandom(value) && !isAtRemoteHost(text, end);
}

export function bareWordsIn(text: string, path: string, found: Finding[]): Finding[] {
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
  if (isStockPassword(value) || (namesPlace(value) && !isDressedUp(value))) return false;
  if (TEST_OR_EXAMPLE.test(path) || TRANSLATIONS.test(path)) return false;
  const before = text.slice(Math.max(0, start - LONGEST_LINE), start);
  if (kind === IN_URL) return (SETTINGS.test(path) || SETTINGS_PROGRAM.test(path)) && isAtRemoteHost(text, end);
  // `RABBITMQ_DEFAULT_PASS: rabbitmq` gives nothing away.
  if (before.slice(before.lastIndexOf('\n') + 1).includes(`${value.toUpperCase()}_`)) return false;
  if (!PROGRAM.test(path)) return SETTINGS.test(path) && SETS_PASSWORD.test(before);
  return (
    SETS_CONSTANT.test(before) || (SETTINGS_PROGRAM.test(path) && SETS_PASSWORD.test(before) && /["']$/.test(before))
  );
}

function isAtRemoteHost(text: string, end: number): boolean {
  return AT_REMOTE_HOST.test(text.slice(end, end + LONGEST_LINE));
}
