import type { Finding } from './finding';
import { findInTable } from './in-tables';
import { alphabetOf, endOfRun, nextRun } from './runs';
import { isPlaceholder } from './values';

/** Secrets that their own shape gives away. No pattern has a capturing group, and each holds a run of 16 word characters. */
const SHAPES: Record<string, RegExp> = {
  'Anthropic key': /sk-ant-[\w-]{20,}/,
  'OpenRouter key': /sk-or-v1-\w{32,}/,
  'OpenAI key': /sk-(?:proj|svcacct|admin)-[\w-]{20,}/,
  'API key': /sk-(?<![a-z]sk-)[\w-]{20,}|sk_(?<![a-z]sk_)[a-f\d]{32,}/,
  'Stripe key': /[sr]k_(?:live|test|prod)_\w{16,}/,
  'webhook secret': /whsec_[\w+/=]{24,}/,
  'GitHub token': /gh[pousr]_\w{30,}|github_pat_\w{30,}/,
  'GitLab token': /gl(?:pat|ptt|rt|dt|cbt|oas|agent)-[\w.-]{19,}\w/,
  'AWS access key': /A[KS]IA(?<![A-Z\d]{5})[A-Z\d]{16}\b/,
  'Amazon Bedrock key': /ABSK[A-Za-z\d+/]{100,}=*/,
  'Google key': /AIza[\w-]{30,}/,
  'Google OAuth token': /ya29\.[\w.-]{30,}|1\/\/0[\w-]{40,}/,
  'Google client secret': /GOCSPX-[\w-]{20,}/,
  'Slack token': /xox[abeoprs]-[\w-]{16,}|xapp-\d-[\w-]{16,}/,
  'Slack webhook': /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{30,}/,
  'Discord webhook': /discord(?:app)?\.com\/api\/webhooks\/\d{10,24}\/[\w-]{40,}/,
  'Discord token': /\b[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
  'Telegram token': /\d{8,10}:AA[\w-]{30,}/,
  JWT: /eyJ(?<![\w-]{4})[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){1,3}/,
  'npm token': /npm_[A-Za-z\d]{30,}/,
  'PyPI token': /pypi-Ag[\w-]{30,}/,
  'RubyGems key': /rubygems_[a-f\d]{40,}/,
  'NuGet key': /\boy2[a-z\d]{43}\b/,
  'Docker token': /dckr_[po]at_[\w-]{20,}/,
  'Hugging Face token': /hf_[A-Za-z\d]{30,}/,
  'Groq key': /gsk_[A-Za-z\d]{40,}/,
  'xAI key': /xai-[A-Za-z\d]{40,}/,
  'Perplexity key': /pplx-[A-Za-z\d]{40,}/,
  'Replicate token': /r8_[A-Za-z\d]{30,}/,
  'NVIDIA key': /nvapi-[\w-]{40,}/,
  'LangSmith key': /lsv2_(?:pt|sk)_\w{30,}/,
  'Pinecone key': /pcsk_\w{40,}/,
  'Tavily key': /tvly-[\w-]{24,}/,
  'SendGrid key': /SG\.[\w-]{16,32}\.[\w-]{30,}/,
  'Mailgun key': /\bkey-[a-f\d]{32}\b/,
  'Mailchimp key': /\b[a-f\d]{32}-us\d{1,2}\b/,
  'Brevo key': /xkeysib-[\w-]{60,}/,
  'Resend key': /\bre_[A-Za-z\d]{8}_[A-Za-z\d]{24}\b/,
  'Twilio key': /\bSK[a-f\d]{32}\b/,
  'Shopify token': /shp(?:at|ca|pa|ss)_[A-Fa-f\d]{32,}/,
  'Square token': /sq0(?:atp|csp)-[\w-]{22,}/,
  'DigitalOcean token': /do[opr]_v1_[a-f\d]{60,}/,
  'Databricks token': /dapi[a-f\d]{32,}/,
  'Vault token': /hv[sbr]\.[\w-]{24,}/,
  'Terraform token': /\b[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/,
  'Doppler token': /dp\.(?:pt|st|sa|ct)\.[\w.-]{40,}/,
  'Pulumi token': /pul-[a-f\d]{40}/,
  'Linear key': /lin_(?:api|oauth)_\w{32,}/,
  'Notion token': /(?:ntn_|secret_)[A-Za-z\d]{40,}/,
  'Atlassian token': /AT[AC]TT3[\w=-]{40,}/,
  'Figma token': /figd_[\w-]{36,}/,
  'Postman key': /PMAK-[a-f\d]{24}-[a-f\d]{34}/,
  'Sentry token': /sntry[su]_[\w+/=]{40,}/,
  'Grafana token': /gl(?:sa|c)_[\w+/=]{32,}/,
  'New Relic key': /NRAK-[A-Z\d]{27}/,
  'Supabase key': /sbp_[a-f\d]{40}|sb_secret_[\w-]{20,}/,
  'PlanetScale token': /pscale_(?:tkn|pw|oauth)_[\w-]{30,}/,
  'Netlify token': /nfp_[A-Za-z\d]{30,}/,
  'Fly.io token': /fo1_[\w-]{40,}|fm2_[\w+/=]{60,}/,
  'Heroku key': /HRKU-[\w-]{30,}/,
  'Tailscale key': /tskey-[\w-]{24,}/,
  'Azure client secret': /[\w.~]{3}\dQ~[\w.~-]{31,}/,
  'Azure key': /(?<![\w+/])[A-Za-z\d+/]{76}(?:\+ASt|ACDb)[A-Za-z\d+/]{6}==/,
  '1Password token': /ops_eyJ[\w+/=]{60,}/,
  'Mapbox token': /sk\.eyJ[\w-]{40,}\.[\w-]{20,}/,
  'Airtable token': /\bpat[A-Za-z\d]{14}\.[a-f\d]{64}/,
  'Meta token': /\bEAA[A-Z][A-Za-z\d]{100,400}(?![\w+/=])/,
  'X token': /\bA{21}[\w%]{70,110}(?![\w+/=])/,
  'HubSpot token': /pat-(?:na|eu)\d-[a-f\d-]{36}/,
  'Dropbox token': /\bsl\.(?:u\.)?[\w-]{130,}/,
  'crates.io token': /\bcio[A-Za-z\d]{32}\b/,
  'Artifactory key': /\bAKCp[A-Za-z\d]{69}\b/,
  'Bitbucket password': /\bATBB[A-Za-z\d]{32}\b/,
  'CI token': /(?:sq[uap]|bkua)_[a-f\d]{40}|CCIPAT_\w{40,}|GR1348941[\w-]{20,}/,
  'hosting token': /\brnd_[A-Za-z\d]{28}\b|vercel_blob_rw_\w{30,}/,
  'database password': /\bnpg_[A-Za-z\d]{12,}|AVNS_[\w-]{16,}/,
  'PostHog key': /phx_[A-Za-z\d]{40,}/,
  'Firecrawl key': /\bfc-[a-f\d]{32}\b/,
  'Cerebras key': /\bcsk-[A-Za-z\d]{40,}/,
  'Dynatrace token': /dt0c01\.[A-Z\d]{24}\.[A-Z\d]{64}/,
  'password hash': /\$2[aby]\$\d\d\$[\w./]{53}|\$(?:[156y]|apr1|argon2id?)\$[\w./$=,+]{30,}/,
  'encoded private key': /LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI)[A-Za-z\d+/]{40,}=*/,
  'encoded database URL':
    /\b(?:cG9zdGdyZX(?:M6Ly|NxbDov)|bXlzcWw6Ly|bW9uZ29kY(?:jov|itzcnY6)|cmVkaX(?:M6Ly|NzOi8v))[A-Za-z\d+/]{16,}=*/,
  'age key': /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
};

const KINDS = Object.keys(SHAPES);
const ANY_SHAPE = new RegExp(
  Object.values(SHAPES)
    .map(({ source }) => `(${source})`)
    .join('|'),
  'g',
);

const IN_RUN = alphabetOf(/[\w-]/);
const IN_WORD = alphabetOf(/[!#-~]/);
const IN_BASE64 = alphabetOf(/[\w+/-]/);
const SHORTEST_RUN = 16;
const SHORTEST_ENCODED = 24;
const LONGEST_PREFIX = 80;

/** Names and slugs are long too, but have neither a digit nor capitals close together. */
const RANDOM_PART = /\d|[A-Z][a-z]?[A-Z]|[a-z]{20}/;

/** Adds providers' tokens, plain or encoded, and those in tables. Only the word around a long run is searched. */
export function findTokens(text: string, findings: Finding[]): void {
  for (let start, scanned = 0, end = 0; (start = nextRun(text, end, IN_RUN, SHORTEST_RUN)) >= 0;) {
    end = endOfRun(text, start, IN_RUN);
    if (!RANDOM_PART.test(text.slice(start, end))) continue;
    const earliest = Math.max(scanned, start - LONGEST_PREFIX);
    while (start > earliest && IN_WORD[text.charCodeAt(start - 1)]) start--;
    scanned = end = endOfRun(text, end, IN_WORD);
    const word = withoutEscapes(text.slice(start, end));
    findInWord(word, start, findings);
    findEncoded(word, start, findings);
    findInTable(text, start, end, findings);
  }
}

function findInWord(word: string, offset: number, findings: Finding[]): void {
  ANY_SHAPE.lastIndex = 0;
  for (let match = ANY_SHAPE.exec(word); match; match = ANY_SHAPE.exec(word)) {
    const [token] = match;
    if (isPlaceholder(token) || isSlug(token)) continue;
    const kind = KINDS[match.indexOf(token, 1) - 1] ?? 'token';
    // Test data is full of password hashes and database URLs, which should not hold a commit back.
    const certain = kind !== 'password hash' && kind !== 'encoded database URL' && !/EXAMPLE|(\w)\1{9}/.test(token);
    findings.push({ kind, start: offset + match.index, end: offset + ANY_SHAPE.lastIndex, certain });
  }
}

/** Adds each run of Base64 that is text with a token in it. Each decoding is a quarter shorter, so time stays linear. */
function findEncoded(word: string, offset: number, findings: Finding[]): void {
  for (let start, end = 0; (start = nextRun(word, end, IN_BASE64, SHORTEST_ENCODED)) >= 0;) {
    end = endOfRun(word, start, IN_BASE64);
    // Images, hashes and names end here, before more than their start is decoded.
    if (/[^\t\n\r -~]/.test(decoded(word.slice(start, start + SHORTEST_ENCODED)))) continue;
    const inside: Finding[] = [];
    findTokens(decoded(word.slice(start, end)), inside);
    const token = inside.find(({ certain }) => certain) ?? inside[0];
    while (word[end] === '=') end++;
    if (token) findings.push({ ...token, kind: `${token.kind} in Base64`, start: offset + start, end: offset + end });
  }
}

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64').toString('latin1');
}

/** An escaped line break would hide the boundary that a short prefix needs. */
function withoutEscapes(word: string): string {
  return word.replace(/\\[nrt]|%(?:20|3D)/g, (escape) => ' '.repeat(escape.length));
}

/** Short lower-case words, such as the class name `sk-fading-circle-item-12`. */
function isSlug(token: string): boolean {
  return token.split(/[-_]/).every((part) => /^(?:[a-z]{0,14}|\d{1,4})$/.test(part));
}
