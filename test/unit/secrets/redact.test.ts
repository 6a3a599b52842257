import assert from 'node:assert/strict';
import fc from 'fast-check';
import { findSecrets, learnSecrets, redact, redactedPart } from '../../../src/secrets/redact';
import { madeUpSecrets } from '../../harness/secrets';

const secrets = madeUpSecrets();
const byKind = (kind) => secrets.find((secret) => secret.kind === kind);

describe('redaction', () => {
  it('takes out every kind of secret and keeps the words around it', () => {
    for (let seed = 1; seed <= 40; seed++) {
      for (const { kind, text, value } of madeUpSecrets(seed)) {
        const redacted = redact(`Before ${text} after.`);
        assert.ok(!redacted.includes(value.slice(-8)), `${kind}: ${redacted}`);
        assert.match(redacted, /^Before .*\[REDACTED\].* after\.$/, kind);
      }
    }
  });

  for (const [text, expected] of [
    ['The password is swordfish.', 'The password is #.'],
    ['my wifi password is `open sesame now`, thanks', 'my wifi password is `#`, thanks'],
    ['I changed the password to Tr0ub4dor&3.', 'I changed the password to #.'],
    ['use password hunter22 for it', 'use password # for it'],
    ['log in with admin / S3cret!pw', 'log in with admin / #'],
    ['Das Passwort ist geheim123', 'Das Passwort ist #'],
    ['密码是abc12345。', '密码是#。'],
    ['密码是张三123456。', '密码是#。'],
    ['密码是Hello世界2024', '密码是#'],
    ['the password is p＠rrot99', 'the password is #'],
    ['DB_PASSWORD=anna@12.05.1990', 'DB_PASSWORD=#'],
    ['the password is Anna@1.2.3', 'the password is #'],
    ['STRIPE_KEY=live:d3f4g5:h6j7k8l9', 'STRIPE_KEY=#'],
    ['密码是abc12345请连接', '密码是#请连接'],
    ['the api key is 9f8e7d6c5b4a39281706', 'the api key is #'],
    ['DB_PASSWORD=ERROR1045', 'DB_PASSWORD=#'],
    ['the password is ERROR1045', 'the password is #'],
    ['password: Error1045', 'password: #'],
    ['Enter password: Error1045!', 'Enter password: #'],
    ['Password for admin: @/x8Kd02LmQx7Vb3NwTz5Yc', 'Password for admin: #'],
    ['Password for admin: Tr0ub\\4dor', 'Password for admin: #'],
    ['PGPASSWORD=swordfish psql', 'PGPASSWORD=# psql'],
    ['API_TOKEN=abcdefgh make', 'API_TOKEN=# make'],
    ['DB_PASSWORD=Winter.Is.Coming', 'DB_PASSWORD=#'],
    ['use `hunter22` as the password', 'use `#` as the password'],
    ['ENV API_TOKEN a1b2c3d4e5f6a7b8c9d0', 'ENV API_TOKEN #'],
    ['DB_PASS=$uper5ecret!', 'DB_PASS=#'],
    ['password: swordfish\r\nuser: shop', 'password: #\r\nuser: shop'],
    ['password: compassrose', 'password: #'],
    ['password: mysecretgarden', 'password: #'],
    ['password: "COMPASSROSE"', 'password: "#"'],
    ['**Password:** hunter22', '**Password:** #'],
    ['{\\"password\\":\\"hunter22\\"}', '{\\"password\\":\\"#\\"}'],
    ['Server=db;Password=hunter22;Pooling=true', 'Server=db;Password=#;Pooling=true'],
    ['redis://:pa/w0rd@cache:6379', 'redis://:#@cache:6379'],
    ['amqp://shop:p@ssw0rd@queue', 'amqp://shop:#@queue'],
    ['echo hunter22 | sudo -S ls', 'echo # | sudo -S ls'],
    ['sshpass -p hunter22 ssh -p 2222 host', 'sshpass -p # ssh -p 2222 host'],
    ['- name: DB_PASSWORD\n  value: hunter22', '- name: DB_PASSWORD\n  value: #'],
    ['\u001b[31mPASSWORD\u001b[m=hunter22', 'PASSWORD=#'],
  ]) {
    it(`redacts ${JSON.stringify(text)}`, () => assert.equal(redact(text), expected.replace('#', '[REDACTED]')));
  }

  it('leaves hashes, UUIDs, placeholders, ordinary code and talk about passwords whole', () => {
    for (const text of [
      'commit 3f786850e387550fdab836ed7e6dc881de23001b',
      'key: "123e4567-e89b-12d3-a456-426614174000"',
      'cache_key=3f786850e387550fdab836ed7e6dc881de23001b',
      'const token = await readToken(request);',
      'password: string;',
      'password: dbpass\npassword: newpassword\npassword: shop-db-secret\npassword: "DB_PASS"',
      'connect(user=user, password=password, token=self.token)',
      'const apiKey = process.env.API_KEY ?? config.apiKey;',
      'SECRET_KEY = os.environ["SECRET_KEY"]',
      'token: ${{ secrets.GITHUB_TOKEN }}',
      'API_KEY=$OPENAI_API_KEY TOKEN=$(cat token) PASSWORD=<password> SECRET=your-secret-here',
      'MAX_TOKENS=4096 TOKEN_FILE=/run/token PWD=/srv/app',
      'Authorization: Bearer $TOKEN, or Bearer authentication',
      'postgres://user:${PASSWORD}@db and http://localhost:3000/@scope/name',
      'git@github.com:example/shop.git',
      'The password is wrong. The password is stored in the vault. The password is hashed.',
      'docker login --password-stdin; mkdir -p build; mysql -u root -p shop',
      'task-runner-configuration-file-2024 sk-fading-circle-item-number-12',
      'first pass: 1200.5ms, bypass: Cache2024, the second pass is 3-way-merge',
      'the password is argon2id hashed, and the token is base64-encoded',
      'PASSWORD_ROUNDS=100 TOKEN_LIFETIME=15minutes password-validator@5.3.0',
      'REDIS_KEY=session:user:1234 SSH_KEY=id_ed25519_work',
      'the primary key is 123e4567-e89b-12d3-a456-426614174000',
      'docker run --name mysql -p3306:3306 mysql; mysql -u root -p shop_dev2',
      'パスワードは8文字以上です。密码是用AES256加密的',
      '[token]: #token\nthe columns identified by "order2"',
      'render pass: shadowMap2048, pass: 1024x768, compiler_pass = ConstantFold2',
      'la clave primaria es user_id_2024, a senha fica em DB_PASS_2',
      'next_token = tokens[i+1]',
      'PASS: 12 tests, pass=12 fail=0',
      '{ password: "Enter your password" }',
      'The passphrase is stored in the vault.',
      'docker run --user 1000:1000 -p 5432:5432 postgres; 7z a site.7z public',
      'login(user, password); setPassword(event.target.value)',
      '| Password | Required |',
      'Password\nConfirm',
      'the token for the commit 3f786850e387550fdab836ed7e6dc881de23001b was stale',
      '3f786850e387550fdab836ed7e6dc881de23001b is the token refresh fix',
      '3f786850e387550fdab836ed7e6dc881de23001b is the commit that broke the token.',
      'my cache key: 3f786850e387550fdab836ed7e6dc881de23001b',
      '| token | commit |\n|---|---|\n| none | 3f786850e387550fdab836ed7e6dc881de23001b |',
      'Add a password to the form:\nsrc/components/Login.tsx:12',
      'Add password to the form: `src/Forms/Login2.vue`',
      'Add password to the form: /Users/me/App2/Form.vue',
      'Add password to the form:\nsrc\\Forms\\Login2.cs',
      'Add password to the form: @/components/Login2',
      'Add password to the form: Login2.vue:12',
      'Enter password:\nERROR1045',
      'Enter password: ERROR1045 (28000): Access denied',
      'Password for user shop:\nERROR1045',
      'Password: ORA-01017: invalid username',
      `data: ${btoa('The cart of order 3f786850e387550fdab836ed7e6dc881de23001b is empty.')}`,
      'login to docker with node:20-alpine',
      "{ label: 'Reset password', value: 'forgot' }",
      'echo "::add-mask::$TOKEN"',
      'variable "db_password" {\n  type = string\n}\nvariable "size" {\n  default = "db.t3.micro"\n}',
    ]) {
      assert.equal(redact(text), text);
    }
  });

  it("takes out a provider's token in Base64, whatever stands before it", () => {
    for (let seed = 1; seed <= 40; seed++) {
      for (const { text } of madeUpSecrets(seed).filter(({ kind }) => /^(?:GitHub|Anthropic)/.test(kind))) {
        for (const plain of [text, `me:${text}`, `shop:${text}\n`, `{"a":"${text}"}`, btoa(text)]) {
          assert.equal(redact(`data: ${btoa(plain)}\nnext`), 'data: [REDACTED]\nnext');
          assert.equal(redact(`?state=${Buffer.from(plain).toString('base64url')}&a=1`), '?state=[REDACTED]&a=1');
        }
      }
    }
    assert.deepEqual(
      findSecrets(btoa(byKind('GitHub').text)).map(({ kind, certain }) => [kind, certain]),
      [['GitHub token in Base64', true]],
    );
  });

  it('takes out a private key that lacks its first or its last line', () => {
    const { text, value } = byKind('RSA key');
    const lines = text.split('\n');
    assert.equal(redact(`${lines.slice(0, -1).join('\n')}\nThat is all.`), '[REDACTED]\nThat is all.');
    assert.equal(redact(`It ends so:\n${lines.slice(1).join('\n')}`), 'It ends so:\n[REDACTED]');
    assert.ok(!redact(lines.map((line, at) => `   ${at + 1}→${line}`).join('\r\n')).includes(value));
  });

  it('lets no piece of a secret out, wherever the text is cut', () => {
    for (const { kind, text, value } of secrets) {
      const whole = `${'word '.repeat(200)}${text} ${'word '.repeat(200)}`;
      for (let length = 1000; length < 1002 + text.length; length += 3) {
        assert.ok(!redactedPart(whole, length, 'head').includes(value.slice(0, 5)), kind);
        assert.ok(!redactedPart(whole, length, 'tail').includes(value.slice(-5)), kind);
        assert.ok(redactedPart(whole, length, 'tail').length <= length);
      }
    }
  });

  it('does not show the edge of the margin when the secrets before it shrink', () => {
    const { text, value } = byKind('Anthropic');
    for (const end of ['head', 'tail']) {
      const part = redactedPart(`${text} `.repeat(100), 900, end);
      assert.match(part, /^(?:\[REDACTED\]| )+$/, value);
    }
  });

  it('redacts a bare repeat of a secret that was named earlier, and keeps no copy of it', () => {
    const known = [];
    learnSecrets('The password is Tr0ub4dor&3, and POSTGRES_PASSWORD=postgres', known);
    assert.equal(redact('Tried Tr0ub4dor&3 on postgres.', known), 'Tried [REDACTED] on postgres.');
    assert.doesNotMatch(JSON.stringify(known), /Tr0ub/);
    assert.equal(redact('hunter22 it is: PASSWORD=hunter22'), '[REDACTED] it is: PASSWORD=[REDACTED]');
  });

  it('remembers a bounded number of secrets, the first and the newest among them', () => {
    const known = [];
    for (let at = 0; at < 2000; at++) learnSecrets(`PASSWORD=hunter${at}x`, known);
    assert.equal(known.length, 512);
    assert.equal(redact('hunter0x hunter1999x', known), '[REDACTED] [REDACTED]');
  });

  it("is certain of a provider's token, and not of a test's password", () => {
    assert.deepEqual(
      findSecrets(`password: "hunter22"\n${byKind('GitHub').text}`).map(({ kind, certain }) => [kind, certain]),
      [
        ['password', false],
        ['GitHub token', true],
      ],
    );
  });

  it('changes nothing the second time', () => {
    const pieces = [
      ...secrets.map(({ text }) => text),
      ' ',
      '\n',
      '"',
      "'",
      '=',
      ':',
      '@',
      'password',
      ' is ',
      'abc123',
    ];
    fc.assert(
      fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), (parts) => {
        const once = redact(parts.join(''));
        assert.equal(redact(once), once);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  it('gets through long odd lines', () => {
    const edge = '-----BEGIN PRIVATE' + ' KEY-----';
    for (const piece of [
      'a',
      'eyJ1',
      'Vm0wd2Qy',
      'sk-',
      'key=',
      'token="',
      'password is ',
      '://a:',
      'mysql ',
      'mysql \\\n',
      ' -u a -p ',
      'senha ',
      'bearer ',
      edge,
    ]) {
      assert.ok(
        redact(`${piece.repeat(200_000 / piece.length)} ${byKind('GitHub').text}`).endsWith('[REDACTED]'),
        piece,
      );
    }
  });
});
