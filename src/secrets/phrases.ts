import type { Finding } from './finding';
import { isExpression, isLocation, isName, isPlaceholder, looksLikePassword, looksRandom } from './values';

interface Phrase {
  kind: string;
  /** A cheap test of the text, made first. */
  cue: RegExp;
  /** The first group that took part is the secret. Every repetition is bounded. */
  pattern: RegExp;
  accepts?(value: string): boolean;
}

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60;|-][^\s"'\x60]{0,200}))`;
const QUOTED = String.raw`["'\x60“‘«「]([^"'\x60”’»」\n]{3,200})["'\x60”’»」]`;
const WORD = String.raw`\*{0,2}([^\s"'\x60，。]{3,200}[^\s"'\x60，。.,;:)*?])`;
const PASSWORD = String.raw`(?:pass(?:word|phrase|code|wort)|\bpwd?|(?:\bmy|card) pin|\bpin code|contraseña|mot de passe|senha|wachtwoord|пароль|密码|密碼|パスワード|비밀번호)`;
const WHOSE = String.raw`(?: (?:for|of|to|on|at|für|de|para|от)(?: [^\s]{1,60}){1,4}?)?`;
const IS = String.raw`(?:(?: (?:is|was|should be|will be|ist|lautet|es|est|é|to|[-–—])|'s)(?: now| still| just| set to)?:? | ?[是为は는:：] ?)`;
const PASSWORD_CUE = new RegExp(PASSWORD, 'i');
const PROGRAM_CUE = /sql|maria|sshpass|redis-cli|login|mongo|zip|pass:|secret set|htpasswd/;

const isLiteral = (value: string): boolean => !isLocation(value) && !isExpression(value) && !value.includes('](');
const isNoWord = (value: string): boolean => isLiteral(value) && (looksLikePassword(value) || /^\d{4,}$/.test(value));
const isCredential = (value: string): boolean => looksRandom(value) || (!isName(value) && !/^[a-z_]+=$/.test(value));
const afterCommand = (command: string): RegExp => new RegExp(command + ARGUMENT, 'dg');

const PHRASES: Phrase[] = [
  {
    kind: 'password in a URL',
    cue: /@/,
    pattern: /:\/\/[^\s/:@"'`]{0,100}:(?!\d{1,5}[/?,])([^\s/"'`]{1,256}|[^\s@"'`]{1,100})@[\w[$]/dg,
  },
  { kind: 'token in a URL', cue: /@/, pattern: /:\/\/([\w-]{20,256})(?::[\w-]{0,20})?@/dg, accepts: looksRandom },
  { kind: 'signature in a URL', cue: /[Ss]ig(?:nature)?=/, pattern: /[?&-](?:sig|signature)=([\w%+/=-]{20,1024})/dgi },
  {
    kind: 'Bearer token',
    cue: /bearer/i,
    pattern: /bearer[ \t]{1,4}([\w.~+/=|:-]{7,8192}[\w=])/dgi,
    accepts: isCredential,
  },
  {
    kind: 'Authorization header',
    cue: /authorization/i,
    pattern:
      /authorization\\?["']?[:=,] ?\\?["']?(?:(?:basic|token|bearer|bot|api-?key) ([\w.~+/=:-]{8,8192})|([\w.~+/=-]{20,8192}))/dgi,
    accepts: (value) => isCredential(value) || /^[A-Za-z]{12,}$/.test(value),
  },
  {
    kind: 'cookie',
    cue: /cookie/i,
    pattern: /cookie["']?:? ["']?((?:[\w.-]{1,60}=[^\s;"'`]{1,4096}(?:; ?(?=[\w.-]{1,60}=))?){1,30})/dgi,
    accepts: (value) => /=[^\s;=]{16}/.test(value),
  },
  { kind: 'registry log-in', cue: /"auth"|key-data/, pattern: /(?:"auth": ?"|key-data: )([A-Za-z\d+/=]{16,8192})/dg },
  ...[
    String.raw`\b(?:mysql|mariadb)[\w-]{0,8} (?:[^\n|;&]{0,200}? )?-p`,
    String.raw`\b(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&]{0,200}? )??-p ?`,
    String.raw`\b(?:sqlcmd|zip|unzip) (?:[^\n|;&]{0,200}? )?-P `,
    String.raw`\bredis-cli (?:[^\n|;&]{0,200}? )?-a `,
    String.raw`\bhtpasswd -[A-Za-z]{0,4}b[A-Za-z]{0,4} \S{1,200} \S{1,60} `,
    String.raw` -pass(?:in|out)? pass:`,
    String.raw`\bsecret set \w{1,80} (?:-b|--body) `,
  ].map((command) => ({ kind: 'password in a command', cue: PROGRAM_CUE, pattern: afterCommand(command) })),
  {
    kind: 'password in a command',
    cue: /curl/,
    pattern: /\s(?:-[a-zA-Z]{0,3}u|--user|--proxy-user)[ =]?["']?[\w.@+-]{1,80}:([^\s"'`]{3,200})/dg,
    accepts: (value) => !/^\d{1,5}$/.test(value),
  },
  {
    kind: 'password in a command',
    cue: /sudo -S|-stdin|with-token/,
    pattern: new RegExp(
      String.raw`echo (?:-n )?${ARGUMENT} ?\|[^\n|]{0,200}(?:sudo -S|--password-stdin|--with-token)`,
      'dg',
    ),
  },
  {
    kind: 'password in SQL',
    cue: /identified|password '/i,
    pattern: /(?:identified (?:with \w{1,40} )?by|password) '([^'\n]{3,200})'/dgi,
  },
  { kind: 'password', cue: /machine /, pattern: /\blogin \S{1,80}\s{1,20}password (\S{3,200})/dg },
  {
    kind: 'password',
    cue: PASSWORD_CUE,
    pattern: new RegExp(`${PASSWORD}${WHOSE}(?!:)${IS}${QUOTED}`, 'dgi'),
    accepts: (value) => isLiteral(value) && !/[Pp]assw|^[A-Z_]+$/.test(value),
  },
  { kind: 'password', cue: PASSWORD_CUE, pattern: new RegExp(PASSWORD + WHOSE + IS + WORD, 'dgi'), accepts: isNoWord },
  {
    kind: 'password',
    cue: PASSWORD_CUE,
    pattern: /(?<=[\s"'`])([^\s"'`]{4,100})["'`]? (?:as|is) (?:the|my|our) (?:\w{1,20} )?password\b/dgi,
    accepts: isNoWord,
  },
  {
    kind: 'stated password',
    cue: PASSWORD_CUE,
    pattern: new RegExp(
      String.raw`pass(?:word|phrase)${WHOSE} is:? ([a-z][a-z-]{4,60})(?=[.,;!)](?:\s|$)| and |\r?\n|$)`,
      'dgi',
    ),
    accepts: (value) => !/(?:ed|ing|ly|[ai]ble|ive|ous|less|where)$/.test(value),
  },
  {
    kind: 'stated secret',
    cue: /(?:key|token|secret|credentials?) /i,
    pattern: new RegExp(
      String.raw`(?:(?:api|access|secret|license) key|token|secret)${WHOSE} (?:is|was|to)(?: now)?:? ["'\x60]?${WORD}`,
      'dgi',
    ),
    accepts: (value) => isLiteral(value) && value.length >= 8 && (looksRandom(value) || looksLikePassword(value)),
  },
  {
    kind: 'stated log-in',
    cue: /cred|log ?in|sign ?in/i,
    pattern: new RegExp(
      String.raw`(?:credentials|creds|log ?in|sign ?in)(?: are| is| with| as)?:? [\w.@+-]{2,60}(?: / |:| with )${WORD}`,
      'dgi',
    ),
    accepts: (value) => isLiteral(value) && looksLikePassword(value) && !value.includes('/'),
  },
];

/** Adds the secrets that only their place gives away: in a URL, a header, a command or a sentence. */
export function findInPhrases(text: string, findings: Finding[]): void {
  let lastCue: RegExp | undefined;
  let cued = false;
  for (const phrase of PHRASES) {
    if (phrase.cue !== lastCue) [lastCue, cued] = [phrase.cue, phrase.cue.test(text)];
    if (!cued) continue;
    const { kind, pattern } = phrase;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const [start, end] = match.indices?.slice(1).find((group) => group !== undefined) ?? [0, 0];
      const value = text.slice(start, end);
      if (isPlaceholder(value) || phrase.accepts?.(value) === false) continue;
      const memorable =
        looksRandom(value) || looksLikePassword(value) || (kind === 'stated password' && value.length >= 8);
      const certain = looksRandom(value) || (kind === 'password in a URL' && memorable);
      findings.push({ kind, start, end, certain, memorable });
    }
  }
}
