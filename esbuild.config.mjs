// Builds the command line, the extension and its worker into dist/.
import { chmodSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const root = fileURLToPath(new URL('.', import.meta.url));

/** What the product's bundles and the tests' bundles share. */
export const bundling = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  external: ['vscode', 'node:sqlite'],
  // The package's default entry bundles, then fails on load.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  loader: { '.md': 'text', '.txt': 'text' },
  logLevel: 'warning',
};

export async function buildProduct() {
  const entryPoints = { cli: 'src/cli/main.ts', extension: 'src/editor/extension.ts' };
  await build({ ...bundling, entryPoints, outdir: 'dist', minify: true });
  chmodSync(new URL('dist/cli.js', import.meta.url), 0o755);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildProduct();
