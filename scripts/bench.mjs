// Runs the benchmarks in test/bench, each isolated from the machine.
// usage: npm run bench -- [NAME [ARGUMENT...]]
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { editorEnvironment, installDependencies } from './setup.mjs';

installDependencies();
const { buildProduct, root } = await import('../esbuild.config.mjs');
const { isolate } = await import('./isolate.mjs');
const { bundleFiles } = await import('./mocha.mjs');

const SUFFIX = '.bench.ts';
const known = readdirSync(join(root, 'test/bench'))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const [wanted, ...args] = process.argv.slice(2);
if (wanted && !known.includes(wanted)) {
  console.error(`There is no benchmark "${wanted}"; choose from ${known.join(', ')}.`);
  process.exit(2);
}

await buildProduct();
mkdirSync(join(root, 'out'), { recursive: true });
const scratch = mkdtempSync(join(root, 'out', 'bench-'));
try {
  for (const name of wanted ? [wanted] : known) {
    console.log(`\n# ${name}`);
    const bundle = join(scratch, `${name}.js`);
    await bundleFiles([join(root, 'test/bench', name + SUFFIX)], bundle);
    const env = name === 'editor' ? editorEnvironment() : {};
    if ((await isolate(process.execPath, [bundle, ...args], { env })) !== 0) process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
