import { execFile, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pidtree from 'pidtree';
import { chromium } from 'playwright-core';
import { root } from '../sandbox';
import { until, WAIT_LIMIT } from './until';

const { DISTILL_TEST_NODE: node, DISTILL_TEST_CODE_SERVER: entry, DISTILL_TEST_CHROMIUM: executablePath } = process.env;
const run = promisify(execFile);
const folderFlags = (profile) => ['--user-data-dir', profile.userData, '--extensions-dir', profile.extensions];

/** Starts code-server and a browser with one empty page. `stop` ends every process of both. */
export async function startCodeServer(profile, { env = {}, untrusted = false, viewport } = {}) {
  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  flags.push('--disable-proxy', ...(untrusted ? [] : ['--disable-workspace-trust']));
  const server = spawn(node, [entry, ...folderFlags(profile), ...flags], {
    cwd: profile.project,
    env: { ...process.env, HOME: profile.home, EXTENSIONS_GALLERY: '{}', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  process.once('exit', () => server.kill());
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (data) => (output += data));

  let browser;
  const stop = async () => {
    const pids = server.exitCode === null ? await pidtree(server.pid, { root: true }).catch(() => [server.pid]) : [];
    for (const pid of pids) end(pid);
    await browser?.close();
  };
  try {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'], timeout: WAIT_LIMIT });
    const context = await browser.newContext({
      viewport: viewport ?? { width: 1400, height: 1500 },
      permissions: ['clipboard-read', 'clipboard-write'],
      locale: 'en-US',
      serviceWorkers: 'allow',
    });
    context.setDefaultTimeout(WAIT_LIMIT);
    const page = await context.newPage();
    page.on('console', (message) => (output += `[browser] ${message.text()}\n`));
    const host = await until('code-server to listen', () => /listening on http:\/\/([\d.:]+)/.exec(output)?.[1]);
    return { page, host, stop, keepEvidence: (name) => keepEvidence(name, profile, page, output) };
  } catch (error) {
    await stop();
    throw new Error(`The editor did not start: ${error.message}\n${output}`);
  }
}

export async function installPackage(profile) {
  const vsix = join(profile.folder, 'extension.vsix');
  await run(process.execPath, [join(root, 'scripts/package.mjs'), vsix]);
  await run(node, [entry, ...folderFlags(profile), '--install-extension', vsix]);
}

/** The editor deletes the files only at a later start, which is done here at once. */
export async function uninstallPackage(profile) {
  await run(node, [entry, ...folderFlags(profile), '--uninstall-extension', 'session-distiller.session-distiller']);
  const left = readdirSync(profile.extensions).filter((name) => name.startsWith('session-distiller.'));
  for (const name of left) rmSync(join(profile.extensions, name), { recursive: true });
}

/** The extension's log and the extension host's, of every window. */
export function logsOf(profile) {
  const logs = join(profile.userData, 'logs');
  return (existsSync(logs) ? readdirSync(logs, { recursive: true }) : [])
    .filter((name) => /Session Distiller\.log$|remoteexthost\.log$/.test(name))
    .map((name) => ({ name, text: readFileSync(join(logs, name), 'utf8') }));
}

/** A copy, so that a build in the checkout cannot change a running editor. */
export function installBuild(profile) {
  for (const name of ['package.json', 'dist', 'media']) {
    cpSync(join(root, name), join(profile.extensions, 'session-distiller', name), { recursive: true });
  }
}

function end(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Prints the end of the extension's log too, since a CI run often keeps nothing but its output. */
async function keepEvidence(name, profile, page, output) {
  const folder = join(root, 'out/failures', name.replace(/\W+/g, '-').slice(0, 80));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'editor.log'), output);
  for (const log of logsOf(profile)) {
    writeFileSync(join(folder, log.name.replace(/[\\/]/g, '-')), log.text);
    if (log.name.includes('Distiller')) console.log(log.text.slice(-3000));
  }
  await page.screenshot({ path: join(folder, 'screen.png') }).catch((error) => console.log(error.message));
  console.log(`A screenshot and the logs are in ${folder}`);
}
