import { HARMLESS_KEYS } from './named';
import type { Phrase } from './phrase';
import { ERROR_CODE, isErrorCode, isLiteral, isNoWord, looksLikePassword, looksRandom, looksTyped } from './values';

const FOREIGN_PASSWORD =
  'passwort,kennwort,contraseña,la clave,mot de passe,mdp ,senha,wachtwoord,lösenord,hasło,şifre,Şifre,mật khẩu,пароль,密码,密碼,パスワード,비밀번호'.split(
    ',',
  );
const PASSWORD = [
  ...['password', 'passphrase', 'passcode', 'pw', 'my pin', 'card pin', 'pin code', 'wifi key'],
  ...FOREIGN_PASSWORD,
];
const SECRET_KEYS = ['api', 'access', 'secret', 'license', 'private', 'my'].map((owner) => `${owner} key`);

/** Completes "pwd", and keeps "pw" from matching at the end of another word. */
const WORD_ENDS = String.raw`(?<!\wpw)(?:(?<=pw)d)?`;
const QUOTED = String.raw`["'\x60“‘«「]([^"'\x60”’»」\n]{3,200})["'\x60”’»」]`;
/** Chinese, Japanese and Korean go on after a value without a space, but a password can be a name and digits. */
const PAST_WORD = String.raw`\s"'\x60\u3000-\ud7af！（），．：；？`;
const WORD = String.raw`\*{0,2}((?:[A-Za-z]{0,20}[\u3040-\ud7af]{1,4}(?=\d))?[^${PAST_WORD}]{3,200}[^${PAST_WORD}.,;:)*?])`;
const WHOSE = String.raw`(?: (?:for|of|to|on|at|I|we|für|de|para|от|для)(?: [^\s]{1,60}){1,4}?)?`;
const IS = String.raw`(?:(?: (?:is|was|should be|will be|ist|lautet|es|est|é|è|to|[-–—])|'s)(?: now| still| just| actually| set to)?:? | ?[是为は는:：] ?)`;

/** What stands between a label and its value in a table, a form, a call, markup or a prompt, or on the next line. */
const GAP =
  String.raw`(?: is| \d:| (?:for|of)(?: [\w.-]{1,30}){1,3}:| ?[([][\w ]{1,20}[)\]])?` +
  String.raw`(?:[\s"'\x60:=|>*(){,@-]|<<<|\b(?:value|default|string|b)\b|\.(?:fill|type|send_?[kK]eys)|</key|<string){1,24}`;
const LONG_WORD = String.raw`(\w[\w+/=.~-]{18,1024}[\w=])(?![\w(+/-])`;

const isRandomLiteral = (value: string): boolean => isLiteral(value) && looksRandom(value);

/** The rest of a package's name, as in `password-validator@5.3.0`. */
const RELEASE = /^[a-z-]+@\d+\.\d+\.\d{1,3}$/;
const ANY_WORD = /(?:ed|ing|ly|[ai]ble|ive|ous|less|where)$/;
const SMALL_WORD =
  /\b(?:a|an|the|in|on|at|to|of|for|by|as|is|it|not|and|or|you|your|that|what|when|with|from|too|only)\b/;

/** Secrets that a sentence or a label gives away. */
export const IN_SENTENCES: Phrase[] = [
  {
    kind: 'password',
    cues: PASSWORD,
    follows: new RegExp(`${WORD_ENDS}${WHOSE}(?!:)${IS}${QUOTED}`, 'i'),
    accepts: (value) => isLiteral(value) && !/[Pp]assw|^[A-Z_]+$/.test(value),
  },
  {
    kind: 'password',
    cues: PASSWORD,
    follows: new RegExp(`${WORD_ENDS}(?:${WHOSE}(?!: ?${ERROR_CODE})${IS}|(?<=[ -]pw) )${WORD}`, 'i'),
    accepts: isNoWord,
  },
  {
    kind: 'password',
    cues: FOREIGN_PASSWORD,
    // No grammar is known here, so the first word of the clause that has a digit or a sign is judged.
    follows: new RegExp(
      String.raw`[\p{L} :：'’]{0,40}(?<![A-Za-z])(?=[A-Za-z]{0,40}[\d_!@#$%^&*])(?=[!-~])${WORD}`,
      'u',
    ),
    accepts: looksTyped,
  },
  {
    kind: 'password',
    cues: ['pass is ', 'wifi pass ', 'password as '],
    follows: new RegExp(String.raw`(?<!\wpass is )["'\x60]?${WORD}`, 'i'),
    accepts: looksTyped,
  },
  {
    kind: 'password',
    cues: ['password'],
    follows:
      /(?: is| was)?(?: generated)? (?:for|to)(?: [\w@.'-]{1,60}){1,5}(?: \([^\n)]{1,100}\))?:\s{1,8}(?![\w.-]{1,60}\/)(\S{8,200})(?![^\r\n])/,
    accepts: (value) => !isErrorCode(value) && (isRandomLiteral(value) || (isNoWord(value) && /[A-Z]/.test(value))),
  },
  {
    kind: 'password',
    cues: ['password'],
    follows:
      /\b(?<=[\s"'`]([^\s"'`]{4,100})["'`]? (?:as|is|(?<=\buse \S{1,100} )for) (?:(?:the|my|our) (?:\w{1,20} )?|(?<= as ))password)/i,
    accepts: isNoWord,
  },
  {
    kind: 'stated secret',
    cues: [...SECRET_KEYS, 'token', 'secret'],
    follows:
      /(?=[.,;!)\r\n]|$| (?:for|in|on|and|but) )(?<=(?:^|[\s"'`])([^\s"'`]{16,200})["'`]? (?:as|is) (?:the|my|our) (?:(?!that|for|with|of )\w{1,20} ){0,3}(?:key|token|secret))/i,
    accepts: isRandomLiteral,
  },
  {
    kind: 'stated secret',
    cues: [' key:'],
    follows:
      /(?<=\b(?:my|our|here(?:'s| is) the) (?:[\w-]{1,20} ){1,2}key:)(?<!(?:cache|public|primary|idempotency) key:)[\s"'`]{1,8}([\w+/=.~-]{19,1024}[\w=])/i,
    accepts: isRandomLiteral,
  },
  {
    kind: 'password',
    cues: ['password', 'passphrase'],
    follows: new RegExp(String.raw`${GAP}([^\s"'\x60|<>(){}[\],;=:/\\]{8,100})(?=["'\x60<]| \||\r?\n|$)`),
    accepts: (value) =>
      isNoWord(value) &&
      /\d/.test(value) &&
      /[A-Z!@#$%^&*]/.test(value) &&
      !/passw/i.test(value) &&
      !RELEASE.test(value) &&
      !isErrorCode(value),
  },
  {
    kind: 'password',
    cues: ['user'],
    follows: /(?:name)?[:=]? ?[\w.@-]{2,60}[\s,/]{1,12}pass[:= ] ?([^\s"'`]{6,100})/i,
    accepts: isNoWord,
  },
  {
    kind: 'stated password',
    cues: ['password', 'passphrase'],
    follows: new RegExp(String.raw`${WHOSE} is:? ([a-z][a-z-]{4,60})(?=[.,;!)](?:\s|$)| and |\r?\n|$)`, 'i'),
    accepts: (value) => !ANY_WORD.test(value),
    isMemorable: (value) => value.length >= 8,
  },
  {
    kind: 'passphrase',
    cues: ['passphrase'],
    follows: /(?: is:?|:) ((?:[a-z]{3,12} ){3,9}[a-z]{3,12})(?=[.,;]|\r?\n|$)/,
    accepts: (value) => !SMALL_WORD.test(value),
  },
  {
    kind: 'passphrase',
    cues: ['mnemonic', 'seed phrase', 'seed_phrase', 'recovery phrase'],
    follows: new RegExp(`${GAP}((?:[a-z]{3,8} ){11,23}[a-z]{3,8})`),
    accepts: (value) => !SMALL_WORD.test(value),
  },
  { kind: 'password', cues: ['password'], follows: /(?:=|: | is )((?:[a-z]{4} ){3}[a-z]{4})(?=\.?(?:\r?\n|$))/ },
  {
    kind: 'stated secret',
    cues: [...SECRET_KEYS, 'token', 'secret'],
    follows: new RegExp(String.raw`${WHOSE} (?:is|was|to|ist|lautet|es|est|é|è)(?: now)?:? ["'\x60]?${WORD}`, 'i'),
    accepts: (value) => isLiteral(value) && value.length >= 8 && (looksRandom(value) || looksLikePassword(value)),
  },
  {
    kind: 'stated secret',
    cues: [...SECRET_KEYS, 'api_key', 'apikey', 'token', 'secret', 'unseal key', 'basicauth', 'sonar.login'],
    follows: new RegExp(String.raw`${GAP}${LONG_WORD}`),
    accepts: isRandomLiteral,
  },
  {
    kind: 'stated secret',
    cues: [' key is', ' key for '],
    follows: new RegExp(
      String.raw`(?<!${HARMLESS_KEYS} key (?:is|for ))(?:(?<=for )(?:[\w.-]{1,30} ){1,3}is|(?<=is))${GAP}${LONG_WORD}`,
      'i',
    ),
    accepts: isRandomLiteral,
  },
  {
    kind: 'stated secret',
    cues: ['密钥', '令牌', 'トークン', 'キー', '토큰', 'токен', 'ключ', 'schlüssel', 'clave', 'clé'],
    follows: new RegExp(String.raw`(?:${IS}| )["'\x60]?([\w+/=.~-]{19,1024}[\w=])`, 'i'),
    accepts: isRandomLiteral,
  },
  {
    kind: 'stated log-in',
    cues: [' / '],
    follows: new RegExp(String.raw`(?<=\w@[\w-]{1,60}\.[a-z.]{2,30} / )${WORD}`),
    accepts: looksTyped,
  },
  {
    kind: 'stated log-in',
    cues: ['credentials', 'creds', 'log in', 'login', 'sign in', 'signin'],
    follows: new RegExp(
      String.raw`(?:(?:(?<=creds|credentials)${WHOSE}(?: are|:)|(?: are| is| with| as)?:?) [\w.@+-]{2,60}(?: / |:| with )|(?<=creds|credentials): \w{2,30}/)${WORD}`,
      'i',
    ),
    accepts: (value) => isLiteral(value) && looksLikePassword(value) && !value.includes('/'),
  },
];
