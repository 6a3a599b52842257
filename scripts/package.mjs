// Builds the extension and packs it as a .vsix.
// usage: npm run package -- [FILE]
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installDependencies } from './setup.mjs';

const SIZE_LIMIT = 1_500_000;

installDependencies();
const { buildProduct, root } = await import('../esbuild.config.mjs');
const { createVSIX } = await import('@vscode/vsce');

const packagePath = resolve(process.argv[2] ?? join(root, 'session-distiller.vsix'));
await buildProduct();
// With no repository address to point at, the README's relative links stay as they are.
await createVSIX({
  cwd: root,
  packagePath,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
if (statSync(packagePath).size > SIZE_LIMIT) {
  console.error(`${packagePath} is larger than 1.5 MB.`);
  process.exitCode = 1;
}
