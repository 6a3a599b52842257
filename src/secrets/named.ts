import type { Rule } from './cues';
import type { Finding } from './finding';
import { alphabetOf } from './runs';
import {
  isErrorCode,
  isExpression,
  isLocation,
  isLookUp,
  isName,
  isPlaceholder,
  looksLikePassword,
  looksRandom,
  looksTyped,
  namesPlace,
  QUANTITY,
} from './values';

const NEXT_FIELD = String.raw`[,\r\n][\s+-]{0,40}["']?`;
const FIELD_IS = String.raw`["']? {0,20}[:=] ?`;
/** Leads from a record's `name` to its `value`, also past its type and over a diff's signs. */
const VALUE_FIELD =
  String.raw`(?=[,\r\n])(?<=(?:name|key)${FIELD_IS}["']?[\w./:-]{1,200}["']?)` +
  String.raw`(?:${NEXT_FIELD}type${FIELD_IS}["']?\w{1,20}["']?)?${NEXT_FIELD}(?:parameter)?value${FIELD_IS}`;

/** The end of a secret's name, then what joins it to a value: `=`, `:`, a type and `=`, a tag's end or a space. */
const NAME_END = new RegExp(
  String.raw`(pass(?:word|wd|phrase|code)?|pwd|(?:_|bind|root)pw|secret|token|key|credentials?|[_-]auth|_pat|psk|salt)((?:[_-][a-z\d]{1,12}){0,2}|\d)(?:\\?["'\x60]\]?|\](?= =>)|\*\*)?` +
    String.raw`([ \t]{0,40}(?::[ \t]?&?(?:str|string)[ \t]?=|:=|=>|[=:：])(?:\*\*(?= ))?[ \t]{0,40}|>| value=(?=")| --(?:value|secret-string)[ =]| (?:\|\||\?\?) (?=["'])|[ \t]|${VALUE_FIELD}|["'],[ \t]?|",\s{1,40}"value": ?|\r?\n[ \t]{1,40}value: )`,
  'iy',
);

const valueOf = (longest: number): RegExp =>
  new RegExp(
    String.raw`(\\?["'\x60])([^\n]{1,4096}?)(?<!\\)\1|["'\x60]?((?:[^\s"'\x60\\]|\\(?![nrt"'])){1,${longest}})`,
    'y',
  );
/** A bare value is judged by its start, so that a long line of names is not read again for each of them. */
const VALUE_START = valueOf(100);
const WHOLE_VALUE = valueOf(4096);
const IN_NAME = alphabetOf(/[\w-]/);
const ABOUT_A_SECRET =
  /[_-](?:file|path|dir|url|uri|endpoint|id|ids|name|names|type|kind|count|limit|len|length|size|min|max|ttl|expir\w*|timeout|header|field|prefix|suffix|env|var|enabled|required|policy|regex|pattern|label|usage|budget|stdin|format|mode|version|arn|ref|rate|source|store|helper|error|message|reset|at|method|provider|algorithm)(?![a-z])/i;
const SECRET_KEY =
  /(?:api|access|secret|private|auth|account|client|encryption|signing|master|license|service|subscription|app|admin|role|session|shared|deploy)[_.-]?$/i;
export const HARMLESS_KEYS =
  '(?:cache|primary|foreign|public|pub|publishable|sort|partition|idempotency|storage|query|row)';
const HARMLESS_KEY = new RegExp(`${HARMLESS_KEYS}[_-]?$`, 'i');
/** The key of a stored item, as in `session:user:12` or `uploads/2024/a.csv`, or the file of an SSH key. */
const NAMES_ITEM = /^(?:[a-z_-]+[:/][a-z\d_-]+[:/][a-z\d_:/.-]+$|id_(?:rsa|ed25519|ecdsa))/;

/** A bare `pass` is a test's result far more often than a password, and a bare `key` is seldom a secret. */
type Subject = 'password' | 'pass' | 'secret' | 'key';

interface Assignment {
  subject: Subject;
  /** `variable` is `NAME=`, and `spaced` a name and a value with only a space between them. */
  form: 'variable' | 'flag' | 'tight' | 'pair' | 'spaced';
  /** The word of the name that makes it a secret's, such as `TOKEN`. */
  word: string;
  quoted: boolean;
  value: string;
  /** The few characters after the value. */
  next: string;
}

/** The values given to a secret's name: in variables, flags, code, JSON, YAML, XML and query strings. */
export const NAMED: Rule = {
  cues: [
    'pass',
    'pwd',
    '_pw',
    'bindpw',
    'rootpw',
    'secret',
    'token',
    'key',
    'credential',
    '_auth',
    '-auth',
    '_pat',
    'psk',
    'salt',
  ],
  find: findNamed,
};

function findNamed(text: string, at: number): Finding | undefined {
  NAME_END.lastIndex = at;
  const match = NAME_END.exec(text);
  if (!match) return undefined;
  const [, word = '', suffix = '', joint = ''] = match;
  const before = nameBefore(text, at);
  const lead = text.charAt(at - before.length - 1);
  const subject = subjectOf(lead, before, word, suffix);
  if (!subject) return undefined;
  const form = formOf(before + word + suffix, joint);
  const stop = stopOf(form, lead, joint);
  const judged = valueAt(text, NAME_END.lastIndex, VALUE_START, stop);
  // A name such as `TOKEN_LIFETIME` is about a secret when its value is an amount.
  if (!judged || (suffix.length > 1 && QUANTITY.test(judged.value))) return undefined;
  const after = judged.start + judged.value.length;
  const next = text.slice(after, after + 4);
  if (!isSecret({ subject, form, quoted: judged.quoted, value: judged.value, next, word })) return undefined;
  const { start, value } = valueAt(text, NAME_END.lastIndex, WHOLE_VALUE, stop) ?? judged;
  const end = start + value.length;
  if (joint === '>' && !text.startsWith('</', end)) return undefined;
  const certain = looksRandom(value);
  const memorable = certain || looksLikePassword(value);
  return { kind: subject.startsWith('pass') ? 'password' : 'named secret', start, end, certain, memorable };
}

function nameBefore(text: string, end: number): string {
  let start = end;
  while (end - start < 60 && IN_NAME[text.charCodeAt(start - 1)]) start--;
  return text.slice(start, end);
}

function subjectOf(lead: string, before: string, word: string, suffix: string): Subject | undefined {
  if (ABOUT_A_SECRET.test(suffix)) return undefined;
  const lower = word.toLowerCase();
  if (lower === 'key') return SECRET_KEY.test(before) ? 'secret' : HARMLESS_KEY.test(before) ? undefined : 'key';
  if (lower === '-auth') return /^x$/i.test(before) ? 'secret' : undefined;
  if (lower === 'salt' || (lower === 'psk' && suffix)) return 'key';
  if (lower === 'pwd')
    return before === 'OLD' || (before === '' && word === 'PWD' && lead !== ';') ? 'key' : 'password';
  if (lower === 'pass')
    return /^--$|(?:db|user|admin|root|smtp|mail|ssh|sql|redis|ftp|store|key|auth)[_-]?$/i.test(before) ||
      /^[A-Z\d_]+_$/.test(before)
      ? 'password'
      : suffix === '' && (word === 'Pass' || /(?:^|[_-])$/.test(before))
        ? 'pass'
        : undefined;
  return /^pass|pw$/.test(lower) ? 'password' : 'secret';
}

function formOf(name: string, joint: string): Assignment['form'] {
  if (name.startsWith('--') && (joint === '=' || joint === ' ')) return 'flag';
  if (/^(?:[ \t]|["'],[ \t]?)$/.test(joint)) return 'spaced';
  if (joint !== '=') return 'pair';
  return name === name.toUpperCase() ? 'variable' : 'tight';
}

/** What ends a bare value before white space does. `lead` is the character before the name. */
function stopOf(form: Assignment['form'], lead: string, joint: string): RegExp {
  if (lead === ';') return /;/;
  if (lead === '?' || lead === '&') return /[&#)]/;
  if (joint === '>') return /<\//;
  return form === 'variable' ? /&&|;$/ : /&&|;|&\w+=/;
}

function valueAt(
  text: string,
  at: number,
  pattern: RegExp,
  stop: RegExp,
): { start: number; value: string; quoted: boolean } | undefined {
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [whole, quote = '', inQuotes, bare = ''] = match;
  if (inQuotes !== undefined) {
    const closesAnotherString = /^[\s"'`,)]/.test(inQuotes);
    return closesAnotherString ? undefined : { start: at + quote.length, value: inQuotes, quoted: true };
  }
  const cut = bare.search(stop);
  let end = cut < 0 ? bare.length : cut;
  while (end > 0 && ',.;:)}'.includes(bare.charAt(end - 1))) end--;
  return { start: at + whole.length - bare.length, value: bare.slice(0, end), quoted: false };
}

function isSecret(assignment: Assignment): boolean {
  const { form, quoted, value } = assignment;
  if (value.length < 3 || !suitsItsName(assignment)) return false;
  if (isPlaceholder(value) || isLocation(value) || value.includes('](')) return false;
  if (form === 'pair' && !quoted && isErrorCode(value)) return false;
  return quoted || !(form === 'variable' || form === 'flag' ? isLookUp(value) : isCode(value));
}

function suitsItsName({ subject, form, quoted, value, next, word }: Assignment): boolean {
  const isCapitalised = word === word.toUpperCase();
  if (quoted && isCapitalised && isKeyOfAnySigns(value)) return true;
  if (subject === 'pass') return (form !== 'spaced' || quoted) && looksTyped(value);
  if (subject === 'key') {
    if (form === 'variable')
      return value.length >= 12 && looksLikePassword(value) && (looksRandom(value) || !NAMES_ITEM.test(value));
    return isMixedCaseToken(value) || (isCapitalised && /^[\da-f]{32,}$/.test(value) && looksRandom(value));
  }
  if (form === 'spaced') {
    const isLastArgument = quoted && isCapitalised && /^["'] ?\)/.test(next);
    if (subject === 'password' && isLastArgument && isPlainWord(value, 6)) return true;
    if (subject === 'password') return looksLikePassword(value) && !/\s/.test(value);
    return isMixedCaseToken(value) || (isCapitalised && looksRandom(value));
  }
  if (form === 'variable') return subject === 'password' || (value.length >= 6 && !/^\d{1,9}$/.test(value));
  if (looksRandom(value)) return true;
  if (/\s/.test(value)) return subject === 'password' && !/[Pp]assw|^\p{Lu}|[${]/u.test(value);
  if (form === 'flag')
    return !/^-|^[A-Z_]+$/.test(value) && (quoted || subject === 'password' || !/^[a-z]+$/.test(value));
  const endsLine = /^(?:[\r\n<]|$| +#)/.test(next);
  if (/^secret$/i.test(word) && (quoted || endsLine) && isPlainWord(value, 12)) return true;
  if (subject === 'secret') return looksLikePassword(value) || (quoted && isPhrase(value));
  if (!isName(value)) return /^\d+$/.test(value) ? value.length >= 4 : quoted || looksLikePassword(value);
  if (namesPlace(value) && (!quoted || /^[A-Z_]+$|[.]|-password$/.test(value))) return false;
  return quoted || (/^[a-z-]{5,}$/.test(value) && (form === 'tight' ? !/^[,)]/.test(next) : endsLine));
}

function isPlainWord(value: string, shortest: number): boolean {
  return value.length >= shortest && /^[a-z]+$/.test(value) && !namesPlace(value);
}

function isCode(value: string): boolean {
  return (
    isExpression(value) ||
    /^[A-Za-z_.]{1,60}[(<]|^[\w.-]{1,60},[A-Za-z_.]{1,40}[:(=]|^\w{1,60}\[[a-z]{1,20}[+-]\d\]$|^0x[\da-f]{1,8}$/i.test(
      value,
    )
  );
}

/** Hashes and UUIDs have one case only. */
function isMixedCaseToken(value: string): boolean {
  return /^[\w+/=.~-]{20,}$/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value) && looksRandom(value);
}

/** Drawn from the whole keyboard, spaces included, as WordPress's keys and salts are. */
function isKeyOfAnySigns(value: string): boolean {
  const signs = new Set(value.match(/[!#%&*;<>?@^|~{}]/g));
  return value.length >= 32 && signs.size >= 3 && !/\$\{\w+\}|\\/.test(value) && looksRandom(value.replace(/\W/g, ''));
}

/** Words made up as a secret, as against the name of a setting or a header that holds one. */
function isPhrase(value: string): boolean {
  return /^[a-z-]{16,}$/.test(value) && !/token|key|test|mock|fake/.test(value);
}
