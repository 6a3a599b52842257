// Writes the editor's part of package.json from each feature's manifest.json and the settings schema.
// With --check it only says whether package.json is up to date.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../esbuild.config.mjs';

const read = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

function merge(left, right) {
  if (Array.isArray(left)) return [...left, ...right];
  if (typeof left !== 'object') return right;
  const keys = Object.keys({ ...left, ...right });
  return Object.fromEntries(keys.map((key) => [key, key in right ? merge(left[key], right[key]) : left[key]]));
}

// The shallowest manifest comes first, so that its views lead the sidebar.
const manifests = readdirSync(join(root, 'src/editor'), { recursive: true })
  .filter((name) => name.endsWith('manifest.json'))
  .sort((a, b) => a.split(/[\\/]/).length - b.split(/[\\/]/).length || (a < b ? -1 : 1))
  .map((name) => read(join('src/editor', name)));
const settings = Object.entries(read('src/store/settings.schema.json'));
const configuration = {
  title: 'Session Distiller',
  properties: Object.fromEntries(settings.map(([name, setting]) => [`distill.${name}`, setting])),
};
const restrictedConfigurations = settings.filter(([, it]) => it.restricted).map(([name]) => `distill.${name}`);
const generated = manifests.reduce(merge, {
  capabilities: { untrustedWorkspaces: { restrictedConfigurations } },
  contributes: { configuration },
});

const path = join(root, 'package.json');
const text = `${JSON.stringify({ ...read('package.json'), ...generated }, null, 2)}\n`;
if (!process.argv.includes('--check')) writeFileSync(path, text);
else if (readFileSync(path, 'utf8') !== text) {
  console.error('package.json is out of date: run `npm run manifest`.');
  process.exitCode = 1;
}
