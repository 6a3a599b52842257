// Lists the lines shown as standing rules in a folder of transcripts, for labelling.
// usage: npm run bench -- rules FOLDER
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ledgerOf } from '../../src/ledger';
import { readSession } from '../../src/sessions/read';

async function listRules(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\/.*\.(?:jsonl?|zstd)$/.test(name));
  for (const name of names.sort()) {
    const { rules } = ledgerOf((await readSession({ path: join(folder, name) })).journal);
    for (const { text, source } of rules.filter(({ status }) => status === 'active'))
      console.log(`${name} L${source.line}: ${text}`);
  }
}

if (process.argv[2]) listRules(process.argv[2]);
else console.log('Name a folder of transcripts: npm run bench -- rules FOLDER');
