import type { Phrase } from './phrase';
import { isLiteral, isName, isNoWord, looksLikePassword, looksRandom } from './values';

const isCredential = (value: string): boolean => looksRandom(value) || (!isName(value) && !/^[a-z_]+=$/.test(value));

/** Secrets in URLs, headers, files of credentials, SQL and calls. */
export const IN_PLACES: Phrase[] = [
  {
    kind: 'password in a URL',
    cues: ['://'],
    follows: /[^\s/:@"'`]{0,100}:(?!\d{1,5}[/?,])([^\s/"'`]{1,256}|[^\s@"'`]{1,100})@[\w[$]/,
    isCertain: looksLikePassword,
  },
  { kind: 'password in a URL', cues: ['@tcp(', '@unix('], follows: /(?<=\w:([^\s:"'`]{3,100})@\w{3,4}\()/ },
  { kind: 'token in a URL', cues: ['://'], follows: /([\w-]{20,256})(?::[\w-]{0,20})?@/, accepts: looksRandom },
  {
    kind: 'token in a URL',
    cues: ['alchemy.com/v2/', 'infura.io/v3/', '/incomingwebhook/', '?key=', '&key=', '?code=', '&code=', 'appid='],
    follows: /([\w%=-]{20,256})/,
    accepts: looksRandom,
  },
  { kind: 'signature in a URL', cues: ['sig'], follows: /(?<=[?&-]sig)(?:nature)?=([\w%+/=-]{20,1024})/i },
  { kind: 'Bearer token', cues: ['bearer'], follows: /[ \t]{1,4}([\w.~+/=|:-]{7,8192}[\w=])/, accepts: isCredential },
  {
    kind: 'Authorization header',
    cues: ['authorization'],
    follows:
      /\\?["']?[:=,] ?\\?["']?(?:(?:basic|token|bearer|bot|api-?key) ([\w.~+/=:-]{8,8192})|(?:[a-z-]{2,20} )?([\w.~+/=-]{20,8192}))/i,
    accepts: (value) => isCredential(value) || /^[A-Za-z]{12,}$/.test(value),
  },
  {
    kind: 'cookie',
    cues: ['cookie', ' -b'],
    follows: /["']?:? ["']?((?:[\w.-]{1,60}=[^\s;"'`]{1,4096}(?:; ?(?=[\w.-]{1,60}=))?){1,30})/,
    accepts: (value) => /=[^\s;=]{16}/.test(value),
  },
  { kind: 'cookie', cues: ['jsessionid=', 'phpsessid=', 'connect.sid='], follows: /([\w%.-]{16,256})/ },
  { kind: 'registry log-in', cues: ['"auth":', 'key-data:'], follows: / ?"?([A-Za-z\d+/=]{16,8192})(?=["\s]|$)/ },
  { kind: 'AWS secret key', cues: ['akia'], follows: /[A-Z\d]{16}["',:;|\s]{1,6}([A-Za-z\d+/]{40})(?![\w+/])/ },
  { kind: 'private key', cues: ['private-lines:'], follows: / \d{1,3}\s{1,2}([A-Za-z\d+/=\s]{20,8192})\nPrivate-MAC/ },
  { kind: 'private key', cues: ['"d":'], follows: / ?"([\w-]{43,1400})"/, accepts: looksRandom },
  {
    kind: 'default of a variable',
    cues: ['variable "'],
    follows: /[\w-]{0,60}(?:password|secret|token|api_key)" \{[^{}]{0,400}?\sdefault {1,20}= "([^"\n]{6,200})"/,
    accepts: isNoWord,
  },
  { kind: 'masked value', cues: ['::add-mask::'], follows: /([^\s"'`]{6,4096})/, accepts: isNoWord },
  {
    kind: 'changed secret',
    cues: ['" -> "'],
    follows: /(?<=(?:password|secret|token|api_key)"? {0,40}= "[^"\n]{0,200}" -> ")([^"\n]{6,200})"/i,
    accepts: isNoWord,
  },
  { kind: 'password in SQL', cues: ['identified '], follows: /(?:with \w{1,40} )?by '([^'\n]{3,200})'/i },
  {
    kind: 'password in SQL',
    cues: ['identified by '],
    follows: /(?<=\buser \S{1,80} identified by )"?([^\s;'"`]{6,200})/i,
    accepts: isNoWord,
  },
  { kind: 'password in SQL', cues: ['password'], follows: /(?: | ?= ?N| FOR \S{1,100} = )'([^'\n]{3,200})'/ },
  { kind: 'password', cues: ['machine '], follows: /\S{1,200}\s{1,20}login \S{1,80}\s{1,20}password (\S{3,200})/ },
  { kind: 'password', cues: [':5432:'], follows: /[\w*-]{1,63}:[\w*.-]{1,63}:([^\s"'`]{3,200})/, accepts: isLiteral },
  {
    kind: 'password in a call',
    cues: ['auth', 'login', 'signin', 'credential', 'getconnection'],
    follows: /\w{0,8}(?: ?= ?)?\((?:[^\s,()]{1,200}, ?){1,2}["']([^\s"']{6,200})["']\)/,
    accepts: isNoWord,
  },
  {
    kind: 'password in a call',
    cues: ['mysqli', 'new pdo'],
    follows: /(?:_connect)?\((?:[^\s,()]{1,200}, ?){2}["']([^\s"']{6,200})["']/,
    accepts: isNoWord,
  },
  {
    kind: 'signing key in a call',
    cues: ['jwt.'],
    follows: /(?:sign|verify|encode|decode)\([^\n]{1,200}?, ?["']([^\s"']{8,200})["'][,)]/,
    accepts: isNoWord,
  },
];
