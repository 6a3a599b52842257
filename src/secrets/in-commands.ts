import type { Phrase } from './phrase';
import { isLiteral, isNoWord, looksTyped } from './values';

const ARGUMENT = String.raw`(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'\x60;|-][^\s"'\x60]{0,200}))`;
const OTHER_ARGUMENTS = String.raw`[\w-]{0,8} (?:(?:[^\n|;&]|(?<=\\\r?)\n){0,200}?\s)??`;
const AFTER_USER = String.raw`[ =]?["']?[\w.@+\\-]{1,80}[:%]([^\s"'\x60]{3,200})`;
/** `docker run --name mysql -p3306:3306` names a client's program too. */
const PORTS = /^[\d.]+(?::\d+){1,2}$/;
const kind = 'password in a command';

/** The programs that take a password after each flag. */
const PROGRAMS_BY_FLAG = {
  '-p': ['mysql', 'mariadb', '7z'],
  '-p ?': [
    'sshpass',
    'mongo',
    'twine upload',
    '-keychain',
    ...['docker', 'podman', 'az', 'oc', 'registry'].map((program) => `${program} login`),
  ],
  '-P ': ['sqlcmd', 'zip', 'mosquitto_', 'ipmitool'],
  '-a ': ['redis-cli', 'valkey-cli'],
  '-[kK] ': ['openssl enc'],
  '-w ': ['ldap', 'add-generic-password'],
  '-[NP] ': ['ssh-keygen'],
  '(?:-b|--body) ': ['secret set'],
  '/p:': ['freerdp'],
  '/user:\\S{1,80} ': ['net use'],
};

/** Passwords on command lines. */
export const IN_COMMANDS: Phrase[] = [
  ...Object.entries(PROGRAMS_BY_FLAG).map(([flag, cues]) => ({
    kind,
    cues,
    follows: new RegExp(OTHER_ARGUMENTS + flag + ARGUMENT),
    accepts: (value: string) => !PORTS.test(value),
  })),
  {
    kind,
    cues: [' -u '],
    // MySQL's clients take the word after a lone `-p` for a database.
    follows: new RegExp(String.raw`\w[\w.@-]{0,80}(?:,| -[pP] (?<!(?:mysql|mariadb)[^\n]{0,200}))${ARGUMENT}`),
    accepts: looksTyped,
  },
  {
    kind,
    cues: ['htpasswd'],
    follows: new RegExp(String.raw` -[A-Za-z]{0,4}b[A-Za-z]{0,4} \S{1,200} \S{1,60} ${ARGUMENT}`),
  },
  { kind, cues: ['-pass'], follows: new RegExp(`(?:in|out)? pass:${ARGUMENT}`) },
  {
    kind,
    cues: ['vault login', 'cargo login', 'convertto-securestring', 'requirepass', 'masterauth'],
    follows: new RegExp(`(?: -String)? ${ARGUMENT}`),
    accepts: isNoWord,
  },
  {
    kind,
    cues: ['add_user', 'net user', 'change_password'],
    follows: new RegExp(` [\\w.-]{1,60} ${ARGUMENT}`),
    accepts: isNoWord,
  },
  { kind, cues: ['auth '], follows: /(?<=(?:^|\n|> )AUTH )(?:\w{1,40} )?(\S{6,200})(?![^\r\n])/, accepts: isNoWord },
  {
    kind,
    cues: ['--user', '--proxy-user', '--auth'],
    follows: new RegExp(AFTER_USER),
    accepts: (value) => isLiteral(value) && !/^[\d]{1,5}$|^(?:root|node)$/.test(value),
  },
  {
    kind,
    cues: ['curl', 'smbclient', 'http '],
    follows: new RegExp(String.raw`(?:[^\n]|\\\r?\n){0,1000}?(?<=\s)-(?:[a-zA-Z]{0,3}u|[Ua])${AFTER_USER}`),
    accepts: (value) => !/^\d{1,5}$/.test(value),
  },
  {
    kind,
    cues: ['echo '],
    follows: new RegExp(
      String.raw`(?:-n )?${ARGUMENT} ?\|[^\n|]{0,200}(?:sudo -S|--password-stdin|--with-token|chpasswd| secret (?:put|set|create) )`,
    ),
  },
  { kind, cues: ['sqlplus', 'oracle:thin:'], follows: /(?: (?:-\w )?)?\w{1,40}\/([^\s@"'`]{3,100})/ },
];
