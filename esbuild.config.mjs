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

/** esbuild copies the whole `vscode` namespace for each file that imports it, which was half of the extension's load. */
const vscodeOnce = {
  name: 'vscode-once',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^vscode$/, namespace: 'file' }, ({ path }) => ({ path, namespace: 'once' }));
    onLoad({ filter: /^vscode$/, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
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
  await Promise.all([
    build({ ...bundling, plugins: [buildId, vscodeOnce], entryPoints, outdir: 'dist', minify: true }),
    buildCommandLine(),
  ]);
}

/** Agents wait for these on every turn. Each is built alone, since code shared with other commands comes in many files. */
const QUICK_COMMANDS = ['hook', 'status'];

async function buildCommandLine() {
  const programs = await Promise.all([undefined, ...QUICK_COMMANDS].map(programOf));
  rmSync(join(root, 'dist/chunks'), { recursive: true, force: true });
  rmSync(join(root, 'dist/cli.js'), { force: true });
  for (const { path, code } of programs.flat()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  }
  const define = { QUICK_COMMANDS: JSON.stringify(QUICK_COMMANDS) };
  await build({ ...bundling, entryPoints: ['src/cli/start.ts'], outfile: 'dist/cli.js', minify: true, define });
}

/**
 * The command line's files, with every command or only the one named. Each `import()` becomes a file, so that a
 * command loads only what it needs. esbuild splits only ES modules, which Node is slower to start, so each file is
 * then turned into CommonJS.
 */
async function programOf(command) {
  const withoutOtherCommands = {
    name: 'without-other-commands',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
        command && path !== `./commands/${command}` ? { external: true } : undefined,
      ),
  };
  const { outputFiles } = await build({
    ...bundling,
    plugins: [...bundling.plugins, withoutOtherCommands],
    entryPoints: ['src/cli/main.ts'],
    format: 'esm',
    splitting: true,
    outdir: `dist/chunks/${command ?? 'all'}`,
    write: false,
  });
  const options = { format: 'cjs', platform: 'node', minify: true, supported: { 'dynamic-import': false } };
  return Promise.all(
    outputFiles.map(async ({ path, text }) => ({ path, code: (await transform(text, options)).code })),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildProduct();
