// Counts what redaction takes out of a folder of transcripts, and how fast it reads them.
// usage: npm run bench -- redaction FOLDER [--list]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findSecrets } from '../../src/secrets/redact';

const folder = process.argv.slice(2).find((word) => !word.startsWith('--'));
if (folder) measure(folder);
else console.log('redaction: name a folder of transcripts to measure.');

function measure(folder) {
  const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(?:jsonl?|md)$/.test(entry.name))
    .flatMap((entry) => textsOf(join(entry.parentPath, entry.name)));
  const started = performance.now();
  const found = texts.flatMap((text) => findSecrets(text).map((finding) => ({ text, ...finding })));
  const seconds = (performance.now() - started) / 1000;
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  const redacted = found.reduce((sum, { start, end }) => sum + end - start, 0);
  const distinct = new Map(found.map((finding) => [finding.text.slice(finding.start, finding.end), finding]));
  if (process.argv.includes('--list')) {
    for (const [value, { text, kind, start }] of distinct) {
      console.log(kind, JSON.stringify(text.slice(Math.max(0, start - 40), start)), JSON.stringify(value.slice(0, 60)));
    }
  }
  console.log(
    `${(characters / 1e6).toFixed(1)} million characters, ${(characters / 1e6 / seconds).toFixed(0)} million a second`,
  );
  console.log(
    `${found.length} redactions of ${distinct.size} distinct values: ${((100 * redacted) / characters).toFixed(4)}% of the text`,
  );
}

function textsOf(path) {
  const content = readFileSync(path, 'utf8');
  return (path.endsWith('.jsonl') ? content.split('\n') : [content]).flatMap((record) => {
    try {
      return stringsOf(JSON.parse(record));
    } catch {
      return [record];
    }
  });
}

function stringsOf(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsOf) : [];
}
