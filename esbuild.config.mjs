// Builds the command line, the extension and its worker into dist/.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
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

/** An import that ends in `?program` gives that module's bundle as text, so that any bundle can start it as a thread. */
const programs = {
  name: 'programs',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\?program$/ }, ({ path, resolveDir }) => ({
      path: relative(root, join(resolveDir, path.replace('?program', '.ts'))),
      namespace: 'program',
    }));
    onLoad({ filter: /./, namespace: 'program' }, async ({ path }) => ({
      contents: await programText(path),
      loader: 'text',
    }));
  },
};

/** The programs share one copy of the reading thread's text, which keeps the package small. */
const sharedThread = {
  name: 'shared-thread',
  setup: ({ onResolve }) =>
    onResolve({ filter: /aside-thread\?program$/ }, () => ({ path: './../thread.js', external: true })),
};

async function programText(path) {
  const { outputFiles } = await build({ ...bundling, entryPoints: [path], minify: true, write: false });
  return outputFiles[0].text;
}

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
  plugins: [buildId, programs],
  logLevel: 'warning',
};

export async function buildProduct() {
  const entryPoints = { extension: 'src/editor/extension.ts' };
  await Promise.all([
    build({ ...bundling, plugins: [...bundling.plugins, vscodeOnce], entryPoints, outdir: 'dist', minify: true }),
    buildPrograms(),
  ]);
}

/** The command line and the editor's worker run the same workflows, so one bundle holds both. */
const BOTH_FRONTS = `
  exports.runCommandLine = () => require('./src/cli/main');
  exports.runWorker = () => require('./src/editor/worker/main');`;

/** Agents wait for these on every turn, so each has a program of its own that holds no other command. */
const QUICK_COMMANDS = ['hook', 'status'];

/** dist/cli.js and dist/worker.js only start the right program. */
async function buildPrograms() {
  const whole = {
    ...bundling,
    plugins: [sharedThread, ...bundling.plugins],
    minify: true,
    supported: { 'dynamic-import': false },
  };
  const define = { QUICK_COMMANDS: JSON.stringify(QUICK_COMMANDS) };
  const quickFiles = (await Promise.all(QUICK_COMMANDS.map(quickProgramOf))).flat();
  rmSync(join(root, 'dist/chunks'), { recursive: true, force: true });
  for (const { path, code } of quickFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, code);
  }
  const thread = await programText('src/sessions/aside-thread.ts');
  writeFileSync(join(root, 'dist/chunks/thread.js'), `module.exports = ${JSON.stringify(thread)};\n`);
  await build({ ...whole, stdin: { contents: BOTH_FRONTS, resolveDir: root }, outfile: 'dist/chunks/all/main.js' });
  writeFileSync(join(root, 'dist/worker.js'), "require('./chunks/all/main.js').runWorker();\n");
  await build({ ...whole, entryPoints: ['src/cli/start.ts'], outfile: 'dist/cli.js', define });
}

/**
 * Each `import()` becomes a file, so that a call loads only what it needs. esbuild splits only ES modules, which Node
 * is slower to start, so each file is then turned into CommonJS.
 */
async function quickProgramOf(command) {
  const withoutOtherCommands = {
    name: 'without-other-commands',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
        path === `./commands/${command}` ? undefined : { external: true },
      ),
  };
  const { outputFiles } = await build({
    ...bundling,
    plugins: [sharedThread, ...bundling.plugins, withoutOtherCommands],
    entryPoints: ['src/cli/main.ts'],
    format: 'esm',
    splitting: true,
    outdir: `dist/chunks/${command}`,
    write: false,
  });
  const options = { format: 'cjs', platform: 'node', minify: true, supported: { 'dynamic-import': false } };
  return Promise.all(
    outputFiles.map(async ({ path, text }) => ({ path, code: (await transform(text, options)).code })),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildProduct();
