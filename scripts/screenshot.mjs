// Takes the README's screenshot, and one in a light theme, of the sample session in a real editor.
import { join } from 'node:path';
import { editorEnvironment, installDependencies } from './setup.mjs';

installDependencies();
const { buildProduct, root } = await import('../esbuild.config.mjs');
const { isolate } = await import('./isolate.mjs');
const { bundleFiles } = await import('./mocha.mjs');

const bundle = join(root, 'out/screenshot.js');
await buildProduct();
await bundleFiles([join(root, 'test/harness/editor/screenshot.ts')], bundle);
process.exitCode = await isolate(process.execPath, [bundle], { env: editorEnvironment() });
