const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWYZabcdefghijkmnopqrstuvwyz0123456789';
const HEX = '0123456789abcdef';
const CAPITALS = 'ABCDEFGHJKLMNPQRSTUVWYZ234567';

/**
 * Made-up secrets, different for each seed. `text` is what a person or a program would write, and `value` the part of
 * it that must never get out.
 */
export function madeUpSecrets(seed = 1) {
  let state = seed * 7919;
  const random = (length, alphabet = LETTERS) =>
    Array.from({ length }, () => alphabet[(state = (state * 48271) % 2147483647) % alphabet.length]).join('');
  const token = (kind, prefix, value) => ({ kind, text: prefix + value, value });
  const placed = (kind, before, after = '', value = `${random(5, 'bcdfghkmnprst')}7${random(6)}`) => ({
    kind,
    text: before + value + after,
    value,
  });
  const edge = (word, type) => `-----${word} ${type} PRIVATE` + ' KEY-----';
  const key = (type, separator) =>
    placed(
      `${type} key`,
      edge('BEGIN', type) + separator,
      separator + random(22) + separator + edge('END', type),
      random(64),
    );
  return [
    token('Anthropic', 'sk-' + 'ant-api03-', random(90)),
    token('OpenAI project', 'sk-' + 'proj-', random(64)),
    token('OpenAI', 'sk-', random(48)),
    token('OpenRouter', 'sk-' + 'or-v1-', random(64, HEX)),
    token('Stripe', 'sk_' + 'live_', random(24)),
    token('Stripe webhook', 'whsec_', random(32)),
    token('GitHub', 'ghp_', random(36)),
    token('GitHub fine-grained', 'github_' + 'pat_', `${random(22)}_${random(59)}`),
    token('GitLab', 'glpat-', random(20)),
    token('AWS access key', 'AKIA', random(16, CAPITALS)),
    token('Google', 'AIza', random(35)),
    token('Google OAuth', 'ya29.', random(60)),
    token('Google client', 'GOCSPX-', random(28)),
    token('Slack', 'xoxb-' + '2048113377-', random(24)),
    token('Slack webhook', 'https://hooks.slack.com/' + 'services/T01AB2CD3/B04EF5GH6/', random(24)),
    token('Telegram', '5512093384:' + 'AA', random(33)),
    token('JWT', `eyJ${random(17)}.eyJ${random(40)}.`, random(43)),
    token('npm', 'npm_', random(36)),
    token('PyPI', 'pypi-' + 'AgEI', random(60)),
    token('Docker', 'dckr_' + 'pat_', random(27)),
    token('Hugging Face', 'hf_', random(34)),
    token('Groq', 'gsk_', random(52)),
    token('SendGrid', `SG.${random(22)}.`, random(43)),
    token('Twilio', 'SK', random(32, HEX)),
    token('Shopify', 'shpat_', random(32, HEX)),
    token('DigitalOcean', 'dop_' + 'v1_', random(64, HEX)),
    token('Vault', 'hvs.', random(40)),
    token('Linear', 'lin_' + 'api_', random(40)),
    token('age', 'AGE-SECRET-' + 'KEY-1', random(58, CAPITALS)),
    key('RSA', '\n'),
    key('OPENSSH', '\\n'),
    placed('AWS secret key', 'aws_secret_access_key = ', '', `${random(20)}/${random(19)}`),
    placed('Azure storage', 'AccountName=shop;AccountKey=', ';EndpointSuffix=core', `${random(86)}==`),
    placed('Bearer header', 'Authorization: Bearer ', '', random(32, HEX)),
    placed('Basic header', 'Authorization: Basic ', '', `${random(22)}==`),
    placed('key header', 'X-Api-Key: ', '', random(32, HEX)),
    placed('cookie', 'Cookie: sid=', '', random(32)),
    placed('URL', 'postgres://shop:', '@db.example.com/shop'),
    placed('query string', 'https://example.com/v1?access_token=', '&page=2', random(24)),
    placed('variable', 'DB_PASSWORD='),
    placed('quoted variable', 'export SESSION_SECRET="', '"'),
    placed('JSON', '{"password": "', '"}'),
    placed('YAML', 'client_secret: '),
    placed('XML', '<password>', '</password>'),
    placed('flag', 'deploy --password '),
    placed('flag with =', 'deploy --token='),
    placed('mysql', 'mysql -u root -p', ' shop'),
    placed('curl', 'curl -u admin:', ' https://example.com'),
    placed('sshpass', 'sshpass -p ', ' ssh example.com'),
    placed('SQL', "CREATE USER shop IDENTIFIED BY '", "'"),
    placed('sentence', 'the staging password is '),
    placed('sentence with an owner', 'the password for the admin account is "', '"'),
  ];
}
