import assert from 'node:assert/strict';
import { commitFiles } from '../../harness/git';
import { TOKEN, useSaving } from '../../harness/saving';

describe('a short password in source code', () => {
  const box = useSaving();
  const PASSWORD = 'Maple' + 'Leaf42!';
  const writeAll = (files: Record<string, string>) => {
    for (const [name, text] of Object.entries(files)) box.write(name, `${text}\n`);
  };

  it('is held back when the session or the file names it, except in tests and examples', () => {
    box.clean();
    box.transcript.human(`The staging password is ${PASSWORD} for now.`).reply('Noted.');
    writeAll({
      'bare.js': `open('${PASSWORD}');`,
      'dsn.go': `dial("host=db password=${'Cedar' + '5grove'} sslmode=off")`,
      'latest.py': `DB_PASSWORD = "${'river' + 'bank77'}"`,
      'url.yml': `url: postgres://shop:${'Tulip' + '8field'}@db.internal/shop`,
    });
    const synced = ['LoginTest.java', 'config.example.yml', 'tests/login.py'];
    for (const name of synced) box.write(name, `password = "${'river' + 'bank77'}"\n`);
    const { report } = box.unsafe(/bare\.js was held back: it holds a secret/, '--yes');
    assert.deepEqual(box.committed(), synced);
    assert.ok(!report.includes(PASSWORD));
  });

  it('is held back as a plain word where a setting gives it away', () => {
    box.dirty();
    const word = 'sun' + 'shine';
    const files = {
      'app.conf': `DB_PASSWORD=${word}`,
      'app.ini': `[db]\r\npassword = ${word}\r\n`,
      'application.properties': `spring.datasource.password=${word}`,
      'appsettings.json': `{ "Default": "Server=db;Password=${word};" }`,
      'compose.yml': `environment:\n  - POSTGRES_PASSWORD=${word}`,
      'config.json': `{ "password": "${word}" }`,
      'config/mail.js': `export default { password: '${word}' };`,
      'db.yml': `password: ${word}\nhost: db`,
      'deploy.sh': `export PGPASSWORD='${word}'`,
      Dockerfile: `ENV DB_PASS=${word}`,
      'main.py': `DB_PASSWORD = "${word}"`,
      'signs.yml': `password: ${'Xk29!' + '4738'}`,
      'short.toml': `password = "${'hunt' + 'er2'}"`,
      'site.xml': `<password>${word}</password>`,
      'url.yml': `url: postgres://shop:${word}@db.internal/shop`,
    };
    writeAll(files);
    const { report, block } = box.unsafe(/app\.conf was held back: it holds a secret \(password\)/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.ok(!(report + block).includes(word));
    box.git('add', 'app.conf');
    box.git('commit', '--message', 'Connect');
    box.unsafe(/The push was held back: commit \w+ holds a secret \(password\) in app\.conf/, '--yes');
  });

  it('is held back in a setting though it holds the word "pass", or is put together from stock words', () => {
    box.dirty();
    const [word, mixed] = ['compass' + 'rose', 'MyPass' + 'w0rd!'];
    writeAll({
      '.dev.vars': `PASSWORD=${word}`,
      '.env-prod': `PASSWORD=${word}`,
      '.pypirc': `password = ${'sun' + 'shine'}`,
      'app.conf': `DB_PASSWORD=${word}`,
      'app.ini': `password = ${word}\r`,
      'app.properties': `db.password=${mixed}`,
      'compose.yml': `POSTGRES_PASSWORD: ${mixed}`,
      'config.json': `{ "password": "${word}" }`,
      'db.yml': `password: ${word} # staging`,
      'mail.yml': `password: ${'Secre' + 'tariat'}`,
      'queue.yml': `password: ${'bypass' + '99'}`,
      'settings.py': `DB_PASSWORD = "${mixed}"`,
      'site.xml': `<password>${word}</password>`,
      'url.yml': `url: postgres://shop:${word}@db.internal/shop`,
    });
    const { report, block } = box.unsafe(/app\.conf was held back/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.ok(![word, mixed].some((it) => (report + block).includes(it)));
  });

  it('is not seen in translations, references, placeholders and local addresses', () => {
    box.clean();
    const files = {
      'README.md': 'Set `DB_PASSWORD=sunshine`.',
      'app.example.conf': 'DB_PASSWORD=sunshine',
      'app.yml': [
        'a_password: ${DB_PASSWORD}',
        'b_password: "{{ vault_db }}"',
        'c_password: changeme',
        'd_password: required',
        'e_password: *shared',
        'f_password: !vault |',
        'g_password: disabled',
        'h_password: db_password',
        'i_password: "vaultDbPassword"',
        'j_password: shop-db-secret',
        'k_password: PGPASSWORD',
        'l_password: dbpass',
        'update_password: always',
        'password_encoder: bcrypt',
        'url: postgres://shop:shopdev@localhost/shop',
      ].join('\n'),
      'config.js': 'export default { password: fromVault };',
      'form.js': "const icons = { password: 'padlock' };\nconst ICON_PASSWORD = 'padlock';",
      'locales/app.json': '{ "password": "Wachtwoord" }',
      'main.tf': 'password = var.database\nadmin_password = local.admin',
      'pt-BR.yml': 'password: Senha\nold_password: "Anterior"',
    };
    writeAll(files);
    box.safe('--yes');
    assert.deepEqual(box.committed(), Object.keys(files));
  });

  it("is not seen where it is the name of a throwaway service's user, database, program or stage", () => {
    box.clean();
    const files = {
      '.github/workflows/ci.yml': 'POSTGRES_PASSWORD: testing',
      'broker.yml': 'RABBITMQ_DEFAULT_PASS: rabbitmq',
      'compose.yml': 'MYSQL_PASSWORD: wordpress\nMYSQL_USER: wordpress',
      'docker-compose.yml': ['postgres', 'example', 'mysecretpassword', 'rootpass', 'P@ssw0rd', 'Example123', 'mariadb']
        .map((value) => `DB_PASSWORD: ${value}\n- DB_PASSWORD=${value}`)
        .join('\n'),
      'login.yml': 'image: quay.io/keycloak/keycloak:26\nKC_DB_PASSWORD: keycloak',
      'shop.yml': 'DATABASE_URL: postgres://postgres:postgres123@db:5432/shop',
      'stack.yml': '- POSTGRES_DB=myshop\n- POSTGRES_PASSWORD=myshop',
    };
    writeAll(files);
    box.safe('--yes');
    assert.deepEqual(box.committed(), Object.keys(files));
  });

  it("is pushed where a line that the commit did not change names it as a throwaway service's", () => {
    box.clean();
    commitFiles(box.project, { 'compose.yml': 'POSTGRES_DB: myshop\n' }, 'Add a database');
    box.write('compose.yml', 'POSTGRES_DB: myshop\nPOSTGRES_PASSWORD: myshop\n');
    box.safe('--yes');
    assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
  });

  it('is not pushed in a commit that the session made', () => {
    box.clean();
    const before = box.remoteTip();
    commitFiles(box.project, { 'db.js': `const password = '${PASSWORD}';\n` }, 'Connect');
    box.unsafe(/The push was held back: commit \w+ holds a secret \(password\) in db\.js/, '--yes');
    assert.equal(box.remoteTip(), before);
  });

  for (const [from, to, text, more] of [
    ['notes.txt', '.env', `API_TOKEN=${'abcd' + 'efgh'}\n`, ''],
    ['notes.txt', 'prod.env', `A=1\nB=2\nAPI_TOKEN=${'abcd' + 'efgh'}\n`, 'C=3\n'],
    ['tests/db.js', 'db.js', `const password = '${PASSWORD}';\n`, ''],
    ['wide.txt', '.env', Buffer.from(`API_TOKEN=${'abcd' + 'efgh'}\n`, 'utf16le'), ''],
  ]) {
    it(`is not pushed when a commit renames ${from} to ${to}`, () => {
      box.clean();
      const before = box.remoteTip();
      commitFiles(box.project, { [from]: text }, 'Take notes');
      box.git('mv', from, to);
      commitFiles(box.project, { [to]: more ? text + more : text }, 'Rename');
      box.unsafe(new RegExp(`The push was held back: commit \\w+ holds a secret .* in ${to}`), '--yes');
      assert.equal(box.remoteTip(), before);
    });
  }

  it('does not hold back the push of a move whose secret the remote has already', () => {
    box.clean();
    commitFiles(box.project, { 'a/key.js': `'${TOKEN}'\n`, 'a/key.txt': Buffer.from(TOKEN, 'utf16le') }, 'Connect');
    box.git('push');
    box.git('mv', 'a', 'b');
    box.git('commit', '--message', 'Move');
    box.safe('--yes');
    assert.equal(box.remoteTip(), box.git('rev-parse', 'HEAD'));
  });

  for (const folder of ['café', 'a"b', 'ä b']) {
    it(`is not pushed in the .env of a folder that git quotes, such as ${folder}`, () => {
      box.clean();
      commitFiles(box.project, { [`${folder}/.env`]: `API_TOKEN=${'abcd' + 'efgh'}\n` }, 'Connect');
      const { report } = box.unsafe(/The push was held back/, '--yes');
      assert.ok(report.includes(`in ${folder}/.env`), report);
    });
  }

  it('is not seen in words, stock passwords, colours and code', () => {
    box.clean();
    const files = {
      'compose.yml': 'POSTGRES_PASSWORD: postgres\nMYSQL_PASSWORD: admin123\nSA_PASSWORD: "YourStrong!Passw0rd"',
      'hash.js': "const schemes = { password: 'argon2id', passphrase: 'scram-sha-256' };",
      'keys.py': 'password = base64.b16encode(seed)\nsigning_key = key[:16]',
      'store.ts': 'const client = { password: db2UserWord, token: erc20Wallet, secret: Ed448Signer };',
      'theme.js': "export const colours = { token: '#d8dee9ff' };",
    };
    writeAll(files);
    for (const [name, text] of Object.entries(files)) box.transcript.create(name, text);
    box.safe('--yes');
    assert.deepEqual(box.committed(), Object.keys(files));
  });

  it('does not hold back the push of an edit to a line whose secret the remote has already', () => {
    box.clean();
    const source = (keyword) => `${keyword} password = '${PASSWORD}';\n${keyword} token = '${TOKEN}';\n`;
    commitFiles(box.project, { 'db.js': source('var') }, 'Connect');
    box.git('push');
    box.write('db.js', source('const'));
    box.safe('--yes');
    assert.deepEqual([box.committed(), box.remoteTip()], [['db.js'], box.git('rev-parse', 'HEAD')]);
  });
});
