// Builds the command line, the extension and its worker into dist/.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';

export const root = fileURLToPath(new URL('.', import.meta.url));

/** Defines BUILD_ID as a digest of the source, so that no build trusts a cache that another one wrote. */
const buildId = {
  name: 'build-id',
  setup({ initialOptions }) {
    const hash = createHash('sha1');
    const names = readdirSync(join(root, 'src'), { recursive: true }).filter((name) => /\.\w+$/.test(name));
    for (const name of names.sort()) hash.update(readFileSync(join(root, 'src', name)));
    initialOptions.define = { ...initialOptions.define, BUILD_ID: JSON.stringify(hash.digest('hex')) };
  },
};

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
  plugins: [buildId],
  logLevel: 'warning',
};

export async function buildProduct() {
  const entryPoints = { extension: 'src/editor/extension.ts', worker: 'src/editor/worker/main.ts' };
  await Promise.all([build({ ...bundling, entryPoints, outdir: 'dist', minify: true }), buildCommandLine()]);
}

/**
 * Each `import()` becomes a file in dist/chunks, so that a command loads only what it needs. esbuild splits only ES
 * modules, which Node is slower to start, so each file is then turned into CommonJS.
 */
async function buildCommandLine() {
  const { outputFiles } = await build({
    ...bundling,
    entryPoints: { cli: 'src/cli/main.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    outdir: 'dist',
    write: false,
  });
  const options = { format: 'cjs', platform: 'node', minify: true, supported: { 'dynamic-import': false } };
  rmSync(join(root, 'dist/chunks'), { recursive: true, force: true });
  rmSync(join(root, 'dist/cli.js'), { force: true });
  for (const { path, text } of outputFiles) {
    const { code } = await transform(text, options);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildProduct();
