// Bundles test files and runs them with mocha, isolated from the machine.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundling, root } from '../esbuild.config.mjs';
import { isolate } from './isolate.mjs';

export function testFilesIn(folder) {
  return readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith('.test.ts'))
    .sort()
    .map((name) => join(root, folder, name));
}

export async function bundleFiles(files, outfile) {
  await build({
    ...bundling,
    stdin: { contents: files.map((file) => `require(${JSON.stringify(resolve(file))});`).join('\n'), resolveDir: root },
    external: [...bundling.external, 'mocha', 'playwright-core', 'esbuild'],
    define: { PROJECT_ROOT: JSON.stringify(root) },
    sourcemap: 'inline',
    outfile,
  });
}

/** Resolves to mocha's exit code. */
export async function runMocha(files, { args = [], env } = {}) {
  mkdirSync(join(root, 'out'), { recursive: true });
  const folder = mkdtempSync(join(root, 'out', 'tests-'));
  const bundle = join(folder, 'tests.js');
  try {
    await bundleFiles(files, bundle);
    const mocha = join(root, 'node_modules/mocha/bin/mocha.js');
    const flags = ['--timeout', '120000', '--exit', '--forbid-only', '--forbid-pending', '--fail-zero'];
    return await isolate(process.execPath, ['--enable-source-maps', mocha, ...flags, ...args, bundle], {
      env,
      scratchFolder: true,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
