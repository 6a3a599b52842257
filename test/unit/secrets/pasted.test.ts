import assert from 'node:assert/strict';
import { learnSecrets, redact, redactKnownIn } from '../../../src/secrets/redact';

let state = 99;
const random = (length, alphabet = 'ABCDEFGHJKLMNPQRSTUVWYZabcdefghijkmnopqrstuvwyz0123456789') =>
  Array.from({ length }, () => alphabet[(state = (state * 48271) % 2147483647) % alphabet.length]).join('');
const hex = (length) => random(length, '0123456789abcdef');
const password = () => `Kj${random(5, 'bcdfgh')}7!${random(3)}`;
const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-');

/** Text as developers paste it, with § for the secret, and a maker of such a secret. */
const FORMS = [
  ['db.example.com:5432:shop:admin:§', password],
  ['npm config set //registry.npmjs.org/:_authToken §', uuid],
  ['//npm.corp/:_authToken=§', uuid],
  ['//npm.corp/:_password=§', () => random(22) + '=='],
  ['aws configure set aws_secret_access_key §', () => random(20) + '/' + random(19)],
  ['AKIA' + random(16, 'ABCDEFGH234567') + ',§', () => random(20) + '/' + random(19)],
  ['Secret access key: §', () => random(20) + '+' + random(19)],
  ['AWS Secret Access Key [None]: §', () => random(40)],
  ['"SessionToken": "§"', () => 'IQoJb3JpZ2lu' + random(300)],
  ['kubectl create secret generic db --from-literal=password=§', password],
  ['kubectl create secret docker-registry x --docker-password=§', password],
  ['data:\n  password: §', () => random(14) + '=='],
  ['helm install x --set auth.rootPassword=§', password],
  ['jdbc:oracle:thin:scott/§@db:1521:orcl', () => 'tig3r' + random(5)],
  ['sqlplus scott/§@orcl', () => 'tig3r' + random(5)],
  ['root:§@tcp(127.0.0.1:3306)/shop', password],
  ['jdbc:postgresql://db/shop?user=a&password=§&ssl=true', password],
  ['host=db user=shop password=§ dbname=shop', password],
  ['requests.get(u, auth=("admin", "§"))', password],
  ['HTTPBasicAuth("admin", "§")', password],
  ['smtp.login("me@example.com", "§")', password],
  ['new NetworkCredential("admin", "§")', password],
  ['DriverManager.getConnection(url, "root", "§")', password],
  ["define('DB_PASSWORD', '§');", password],
  ['os.environ["API_KEY"] = "§"', () => hex(32)],
  ['os.getenv("DB_PASSWORD", "§")', password],
  ['process.env.JWT_SECRET || "§"', password],
  ['${DB_PASSWORD:-§}', password],
  ['config.setPassword("§");', password],
  ['.password("§")', password],
  ['await page.fill("#password", "§")', password],
  ["await page.getByLabel('Password').fill('§')", password],
  ['jwt.sign(payload, "§")', () => hex(32)],
  ['$env:API_KEY = "§"', () => hex(32)],
  ['setx OPENAI_API_KEY "§"', () => hex(32)],
  ['set -gx API_TOKEN §', () => hex(32)],
  ['ConvertTo-SecureString "§" -AsPlainText -Force', password],
  ['net use \\\\srv\\c /user:admin §', password],
  ['echo "root:§" | chpasswd', password],
  ['ldapsearch -D cn=admin -w § -b dc=x', password],
  ['smbclient //srv/x -U admin%§', password],
  ['keytool -list -storepass §', password],
  ['ssh-keygen -t ed25519 -N "§"', password],
  ['gpg --batch --passphrase § -d x', password],
  ['7z a -p§ x.7z', password],
  ['vault login §', () => 's.' + random(24)],
  ['ngrok config add-authtoken §', () => random(27) + '_' + random(21)],
  ['wget --http-password=§ x', password],
  ['http -a admin:§ example.com', password],
  ['nmcli dev wifi connect Home password §', password],
  ['psk="§"', password],
  ['requirepass §', password],
  ['AUTH §', password],
  ['PrivateKey = §', () => random(43) + '='],
  ['PresharedKey = §', () => random(43) + '='],
  ['APP_KEY=base64:§', () => random(43) + '='],
  ['secret_key_base: §', () => hex(128)],
  ["SECRET_KEY = 'django-insecure-§'", () => random(10) + '(#$' + random(30)],
  ['<add key="ApiKey" value="§" />', () => hex(32)],
  ['<property name="password" value="§"/>', password],
  ['<string name="api_key">§</string>', () => hex(32)],
  ['<key>API_KEY</key>\n<string>§</string>', () => hex(32)],
  ['SENTRY_DSN=https://§@o1.ingest.sentry.io/4', () => hex(32)],
  ['https://eth-mainnet.g.alchemy.com/v2/§', () => random(32)],
  ['https://mainnet.infura.io/v3/§', () => hex(32)],
  ['https://api.openweathermap.org/data?q=x&appid=§', () => hex(32)],
  ['https://x.example.com/api?key=§', () => hex(32)],
  ['https://f.azurewebsites.net/api/x?code=§', () => random(54) + '=='],
  ['https://x.webhook.office.com/webhookb2/' + uuid() + '@' + uuid() + '/IncomingWebhook/§/' + uuid(), () => hex(32)],
  ['otpauth://totp/x?secret=§&issuer=x', () => random(32, 'ABCDEFGHJK234567')],
  ['PRIVATE_KEY=0x§', () => hex(64)],
  ['private key: 0x§', () => hex(64)],
  ['MNEMONIC="§"', () => 'abandon ability able about above absent absorb abstract absurd abuse access accident'],
  ['my seed phrase is §', () => 'abandon ability able about above absent absorb abstract absurd abuse access accident'],
  ["here's my key: §", () => hex(32)],
  ['here is the token §', () => hex(40)],
  ['use this api key §', () => hex(32)],
  ['API key:\n§', () => hex(32)],
  ['the token is:\n```\n§\n```', () => hex(40)],
  ['Password:\n§', password],
  ['user admin pass §', password],
  ['user: admin\npass: §', password],
  ['pw: §', password],
  ['creds: admin/§', password],
  ['| admin password | § |', password],
  ['| API key | `§` |', () => hex(32)],
  ['my openai key is §', () => random(32)],
  ['Client Secret\t§', () => hex(40)],
  ['token for staging: §', () => hex(32)],
  ['Password (prod): §', password],
  ['password -> §', password],
  ['GMAIL_APP_PASSWORD=§', () => 'qwer tyui opas dfgh'],
  ['DB_PASSWORD = §', password],
  ['the passphrase is §.', () => 'correct horse battery staple'],
  ['PRIVATE-TOKEN: §', () => random(20)],
  ['DD-API-KEY: §', () => hex(32)],
  ['Ocp-Apim-Subscription-Key: §', () => hex(32)],
  ['Authorization: SSWS §', () => random(42)],
  ['Authorization: Key §', () => hex(32)],
  ['curl -b "session=§" x', () => random(32)],
  ['X-Auth: §', () => hex(32)],
  ['JSESSIONID=§', () => hex(32)],
  ['admin:§', () => '$2y$10$' + random(53)],
  ['root:§:19000:0', () => '$6$' + random(16) + '$' + random(86)],
  ['tls.key: §', () => 'LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0t' + random(200)],
  ['Private-Lines: 1\n§\nPrivate-MAC', () => random(44)],
  ['{"kty":"RSA","d":"§"}', () => random(120)],
  ['SALT=§', () => hex(32)],
  ['rabbitmqctl add_user shop §', password],
  ['mysqladmin password §', password],
  ['twine upload -u me -p § dist/*', password],
  ['mosquitto_pub -u a -P §', password],
  ['password: >-\n  §', password],
  ['variable "db_password" {\n  default = "§"\n}', password],
  ['{"key":"apiKey","value":"§"}', () => hex(32)],
  ['#define WIFI_PASSWORD "§"', password],
  ['const char* password = "§";', password],
  ['var apiKey string = "§"', () => hex(32)],
  ['val token: String = "§"', () => hex(32)],
  ['password = b"§"', password],
  ['Password = @"§"', password],
  ['(pw is §)', password],
  ['sk.eyJ' + random(60) + '.§', () => random(22)],
  ['pat' + random(14) + '.§', () => hex(64)],
  ['EAAG§', () => random(150)],
  ['AAAAAAAAAAAAAAAAAAAAA§', () => random(30) + '%2B' + random(50)],
  ['pat-na1-§', uuid],
  ['sl.§', () => random(135)],
  ['cio§', () => random(32)],
  ['AKCp§', () => random(69)],
  ['squ_§', () => hex(40)],
  ['CCIPAT_§', () => random(22) + '_' + hex(40)],
  ['rnd_§', () => random(28)],
  ['phx_§', () => random(43)],
  ['fc-§', () => hex(32)],
  ['csk-§', () => random(48)],
  ['npg_§', () => random(12)],
  ['AVNS_§', () => random(19)],
  ['ATBB§', () => random(32)],
  ['sbp_§', () => hex(40)],
  ['vercel_blob_rw_§', () => random(16) + '_' + random(30)],
  ['bkua_§', () => hex(40)],
  ['GR1348941§', () => random(20)],
  ['dt0c01.' + random(24, 'ABCDEF23') + '.§', () => random(64, 'ABCDEF23')],
];

describe('a pasted secret', () => {
  it('is taken out in every form', () => {
    const leaked = FORMS.filter(([form, make]) => {
      const secret = make();
      return redact(`Before\n${form.replace('§', () => secret)}\nafter`).includes(secret.slice(-7));
    });
    assert.deepEqual(leaked, []);
  });

  it('is taken out of what was kept before it was named', () => {
    const known = [];
    const kept = { turns: [{ line: 1, text: 'Try Tr0ub4dor&3 first.' }], options: ['Tr0ub4dor&3', 'none'] };
    learnSecrets('DB_PASSWORD=Tr0ub4dor&3', known);
    redactKnownIn(kept, known);
    assert.deepEqual(kept, { turns: [{ line: 1, text: 'Try [REDACTED] first.' }], options: ['[REDACTED]', 'none'] });
  });

  it('is taken out to its end, however long', () => {
    assert.equal(redact(`API_TOKEN=${random(3000)} make`), 'API_TOKEN=[REDACTED] make');
  });
});
