const STAND_IN =
  /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_][A-Za-z_]*|\d|env:\w+)(?:$|[\s/:.\\-])|[<[].*[>\]]$|<[a-z -]+$|\{|#\{|%(?:\w+%$|[sdv(]$|\()|\\?\[REDA|(?:your|insert|enter|replace)[-_ ](?:[a-z]+[-_ ]?){1,5}$|op:\/\/)/;
const FILLER =
  /REDACTED|\*{3}|\.{3}|…|•|x{5}|X{5}|placeholder|(?:[-_]here|^[a-z-]{2,10}-)$|(?:^|[-_])(?:your|YOUR)[-_]/;

/** Words that stand where a value would, in code and in sentences about passwords. */
const NO_VALUE = new Set(
  `true false null nil none undefined yes no on off empty unset set string str text number int bool boolean any unknown
  object bytes varchar optional required default auto include omit same-origin await new function async this self
  password passwd pass pwd secret token key value example changeme todo test dummy fake env write read inherit bearer
  basic wrong correct incorrect invalid valid weak strong short long blank hidden visible present absent secure insecure
  safe unsafe fine ok okay right bad good different same there here not now also still just only the that what too
  mandatory necessary unnecessary available unavailable sent known given shown written kept lost gone stale plain
  plaintext sensitive private public below above unique random temporary active inactive old ready reset done field
  input hash prompt auth authentication login manager file stdin and or with for from via when then`.split(/\s+/),
);

/** How a secret is hashed or encoded, which stands where its value would: "the password is argon2id hashed". */
const ALGORITHM =
  /^(?:(?:argon2(?:id?|d)?|pbkdf2|scram|hmac|md5|(?:sha|aes|[her]s)-?(?:1|128|256|384|512)|base(?:32|58|64)|utf-?8)(?:[-_]|$)){1,3}(?:[a-z]{2,10}ed)?$/i;

/** What the passwords of examples and of local set-ups, and the names of hash functions, are put together from. */
const STOCK_WORDS =
  /p[a@4][s$5]{2}(?:w[o0]?r?d)?|pwd?|db|pg|s[e3]cr[e3]ts?|token|key|access|str[o0]ng|s[e3]cur[e3]|super|your|my(?:sql)?|new|old|test|admin|user|root|guest|demo|dev|local|example|sample|dummy|fake|change(?:me|it)|letmein|qwerty|abc|foo|bar|postgres(?:ql)?|mariadb|redis|mongo(?:db)?|minio|argon(?:2id?)?|pbkdf|scram|sha|[bs]?crypt/gi;

export const QUANTITY = /^\d{1,3}$|^\d[\d.]{0,8}(?:[mnµ]?s|[mhd]|(?:sec|second|min|minute|hour|day)s?)$/;

/** A name with a number in snake, kebab or camel case, a size, an address, or a variant of an algorithm. */
const TERM =
  /^[a-z\d]+(?:[_-][a-z\d]+)+$|^[A-Z\d]+(?:_[A-Z\d]+)+$|^[a-z]{2,}(?:[A-Z][a-z]{2,})+\d+$|^[A-Za-z][a-z]+(?:[A-Z][a-z]+)*\d$|^\d+x\d+$|@\w+\.[a-z]|PBKDF|SHA\d/;

/** A variable, a template's blank, a masked value, or a word that describes one. */
export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, 200);
  if (NO_VALUE.has(start.toLowerCase()) || ALGORITHM.test(start)) return true;
  return STAND_IN.test(start) || FILLER.test(start) || !/[\p{L}\d]/u.test(start);
}

/** A call, a member, an index, a generic type or a pattern. */
export function isExpression(value: string): boolean {
  return (
    /^[!&*@]{0,2}[A-Za-z_$]\w{0,60}(?:(?:\??\.|::|->)(?:[A-Z][A-Z\d]{0,20}_[A-Z\d_]{1,60}|[A-Za-z_$][A-Za-z_]{0,60}\d{0,3})){1,8}(?:$|[([!?])/.test(
      value,
    ) ||
    /^(?:[!&*]{0,2}[A-Za-z_]{1,60}\d{0,3}!?(?:[([<](?:$|[A-Za-z_{[(.$]{1,60}(?:$|[\]>)(.[])|(?:\d{0,4}|\+*[a-z]\+*)[\])])|\[\])|[([=>|\\^]|[&*!][A-Za-z_]+$)/.test(
      value,
    )
  );
}

/** The expressions that stand after `NAME=` in a program, where most of what looks like one is a password. */
export function isLookUp(value: string): boolean {
  return /^(?:[A-Za-z_.]{2,60}[([](?:$|[A-Za-z_.]{0,60}$)|(?:process|os|import|env|self|this|config|settings|secrets|args|var)\.)/.test(
    value,
  );
}

export function isLocation(value: string): boolean {
  return /^(?:~?\/[a-z._][\w.-]{0,40}(?:\/|$)|\.{1,2}\/|[A-Z]:\\|[a-z]{2,12}:\/\/)|\.(?:json|pem|txt|ya?ml|env|key|[jt]sx?|py|md|go|rs)$/.test(
    value,
  );
}

/** A path as people write one in a sentence: also quoted, from an alias, on Windows or with a line number. */
function isPath(value: string): boolean {
  const path = /^["'`*]{0,2}([\w@~.:/\\()[\]-]+?)["'`*]{0,2}[.,]?$/.exec(value)?.[1];
  if (!path || path.split(/[\\/]/).some(looksRandom)) return false;
  return /^(?:[~@]|[A-Z]:|\/[A-Z][a-z]+)\/|[\\/][^\\/]+\.[a-z]{1,6}$|\.[a-z]{1,6}(?::\d+){1,2}$/.test(path);
}

/** A prompt does not echo the password, so what follows it is often the program's complaint. */
export const ERROR_CODE = String.raw`(?:ERR(?:OR|NO)?|ORA|SQLSTATE|HTTP)[-_]?\d{3,5}:?(?!\S)`;
const WHOLE_ERROR_CODE = new RegExp(`^${ERROR_CODE}$`);

export function isErrorCode(value: string): boolean {
  return WHOLE_ERROR_CODE.test(value);
}

/** Letters joined as names are, with at most a version or a width such as `v2` or `base64`. */
export function isName(value: string): boolean {
  return /^[A-Za-z_.:/-]+$/.test(
    value.replace(/(?<![a-z])[vV]\d|(?:ase|ha|nt|tf|SHA|[uif])(?:8|32|64|256)(?!\d)|uth2|2[fF][aA]/g, '_'),
  );
}

/** The name of the place where a password is kept, such as `db_pass` or `vaultSecret`, as against `compass`. */
export function namesPlace(value: string): boolean {
  return (
    /^[A-Za-z_.:/-]+\d?$/.test(value) &&
    (/(?:^|[_.:/-]|db|pg)(?:pass|secrets?)(?![a-z])|pass(?:w(?:or)?d|phrase)|pwd/i.test(value) ||
      /(?:Pass|Secrets?)(?![a-z])|^(?:pass|secrets?)[A-Z]/.test(value))
  );
}

/** Long, and changing between digits, capitals and small letters more often than words do. */
export function looksRandom(value: string): boolean {
  if (value.length < 16 || /\s/.test(value)) return false;
  const start = value.slice(0, 40);
  const changes = start.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))/g)?.length ?? 0;
  return changes >= start.length / 8;
}

/** Has the digits or signs that people put in a password and not in a word. */
export function looksLikePassword(value: string): boolean {
  return value.length >= 6 && /\p{L}/u.test(value) && /[\d!@#$%^&*+~]/.test(value) && !isName(value);
}

/** Letters and digits that somebody chose, as against a word, a colour, code or a stock password such as `admin123`. */
export function looksChosen(value: string): boolean {
  if (!/^(?=.*\d)[\p{L}\w!@#$%^&*+~?.=-]{8,64}$/u.test(value) || /^#[\da-f]+$/i.test(value)) return false;
  return !hasFewOwnLetters(value) && looksLikePassword(value) && isLiteral(value);
}

/** Enough to take a word out where its surroundings only hint at a password. */
export function looksTyped(value: string): boolean {
  return /^[\w!@#$%^&*+~?.-]{8,64}=*$/.test(value) && !QUANTITY.test(value) && !TERM.test(value) && isNoWord(value);
}

/** A password of examples and local set-ups, such as `postgres`, `admin123` or `P@ssw0rd`. */
export function isStockPassword(value: string): boolean {
  return value.search(STOCK_WORDS) >= 0 && hasFewOwnLetters(value) && !isDressedUp(value);
}

/** Letters that run on from a stock word make another word of it, as in `bypass` or `devil`. */
function hasFewOwnLetters(value: string): boolean {
  const own = value.replace(STOCK_WORDS, ' ');
  return (own.match(/\p{L}/gu)?.length ?? 0) < 3 && !/\p{L} | \p{Ll}/u.test(own);
}

/** Several stock words with the capitals and the digit or sign that a real service demands, and none that says "example". */
export function isDressedUp(value: string): boolean {
  const isMixed = [/[a-z]/, /[A-Z]/, /[\d!@#$%^&*]/].every((kind) => kind.test(value));
  return (
    isMixed && (value.match(STOCK_WORDS)?.length ?? 0) > 1 && !/your|ample|dummy|fake|change|test|demo/i.test(value)
  );
}

/** A value that is written out, as against a path, a link or code that would fetch one. */
export function isLiteral(value: string): boolean {
  return !isLocation(value) && !isPath(value) && !isExpression(value) && !value.includes('](');
}

export function isNoWord(value: string): boolean {
  return (looksLikePassword(value) || /^\d{4,}$/.test(value)) && isLiteral(value);
}
