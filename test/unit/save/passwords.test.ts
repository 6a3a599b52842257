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
      'stack.yml': '- POSTGRES_DB=myshop\n- POSTGRES_PASSWORD=myshop',
    };
    writeAll(files);
    box.safe('--yes');
    assert.deepEqual(box.committed(), Object.keys(files));
  });

  it('is not pushed in a commit that the session made', () => {
    box.clean();
    const before = box.remoteTip();
    commitFiles(box.project, { 'db.js': `const password = '${PASSWORD}';\n` }, 'Connect');
    box.unsafe(/The push was held back: commit \w+ holds a secret \(password\) in db\.js/, '--yes');
    assert.equal(box.remoteTip(), before);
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
