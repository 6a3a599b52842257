// usage: npm test -- [unit | editor | ui | FILE...] [--grep TEXT] [--desktop] [--once]
// --desktop runs the in-host suites in a desktop VS Code, downloaded if need be. --once gives nothing a second try.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { parseArgs } from 'node:util';
import { desktopEditor, editorEnvironment, installDependencies, installNetworkTools, toolsFolder } from './setup.mjs';

const GROUPS = ['unit', 'editor', 'ui'];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string' }, desktop: { type: 'boolean' }, once: { type: 'boolean' } },
});

installDependencies();
installNetworkTools();
const { buildProduct, root } = await import('../esbuild.config.mjs');
const { isolate } = await import('./isolate.mjs');
const { bundleFiles, runMocha, testFilesIn } = await import('./mocha.mjs');

const files = (positionals.length > 0 ? positionals : GROUPS).flatMap((word) =>
  GROUPS.includes(word) ? testFilesIn(`test/${word}`) : [resolve(word)],
);
const isIn = (group, file) => file.startsWith(join(root, 'test', group) + sep);
const editorFiles = files.filter((file) => isIn('editor', file) || isIn('ui', file));
const unitFiles = files.filter((file) => !editorFiles.includes(file));

await buildProduct();
mkdirSync(join(root, 'out'), { recursive: true });
const scratch = mkdtempSync(join(root, 'out', 'run-'));
const results = [];
const secondTries = [];
try {
  if (unitFiles.length > 0) results.push(await triedTwice('The unit run', (env) => runInMocha(unitFiles, env)));
  for (const file of editorFiles) results.push(await runEditorFile(file));
} finally {
  rmSync(scratch, { recursive: true });
}

const total = (key) => results.reduce((sum, result) => sum + result[key], 0);
for (const name of secondTries)
  console.log(`${name} failed once and got a second try; its first failure is printed above.`);
console.log(`${total('passed')} passed, ${total('failed')} failed`);
process.exitCode = total('failed') > 0 ? 1 : 0;

/** Each file gets an editor of its own, so that it behaves the same alone and in the whole run. */
function runEditorFile(file) {
  const run = isIn('editor', file)
    ? (env) => runInHost(file, env)
    : (env) => runInMocha([file], { ...env, ...editorEnvironment() }, ['--bail']);
  return triedTwice(relative(root, file), run);
}

/** Tests drive real processes, which a busy machine can starve. A second try is always reported. */
async function triedTwice(name, run) {
  const first = await counted(run);
  if (first.failed === 0 || values.once) return first;
  secondTries.push(name);
  console.log(`Second try: ${name}`);
  return counted(run);
}

function runInMocha(paths, env, flags = []) {
  const grep = values.grep ? ['--grep', values.grep] : [];
  return runMocha(paths, { args: ['--reporter', join(root, 'scripts/reporter.mjs'), ...grep, ...flags], env });
}

async function runInHost(file, env) {
  const [suite, entry, driver] = ['suite.js', 'entry.js', 'driver.js'].map((name) => join(scratch, name));
  await bundleFiles([file], suite);
  await bundleFiles([join(root, 'test/harness/editor/in-host-entry.ts')], entry);
  await bundleFiles([join(root, 'test/harness/editor/in-host-driver.ts')], driver);
  const desktop = desktopEditor() ?? (values.desktop ? await downloadDesktopEditor() : undefined);
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR } = process.env;
  const host = desktop
    ? { DISTILL_TEST_DESKTOP: desktop, DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR }
    : editorEnvironment();
  return isolate(process.execPath, [driver, entry], {
    env: { ...env, ...host, DISTILL_TEST_SUITE: suite, DISTILL_TEST_GREP: values.grep },
  });
}

async function downloadDesktopEditor() {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  return downloadAndUnzipVSCode({ cachePath: join(toolsFolder, 'vscode') });
}

/** A run that dies before it reports counts as one failure. */
async function counted(run) {
  const path = join(scratch, 'totals.json');
  rmSync(path, { force: true });
  const code = await run({ DISTILL_TEST_TOTALS: path });
  const { passed, failed } = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : { passed: 0, failed: 1 };
  return { passed, failed: code === 0 ? failed : Math.max(failed, 1) };
}
