// Starts an editor that runs one in-host suite, and prints the suite's report.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { root } from '../sandbox';
import { startCodeServer } from './code-server';
import { createProfile } from './profile';
import { TEST_LIMIT, until } from './until';

const entry = process.argv[2];
const profile = createProfile();
const report = profile.write(join(profile.folder, 'report.txt'), '');
const env = { HOME: profile.home, DISTILL_TEST_REPORT: report };

(process.env.DISTILL_TEST_DESKTOP ? inDesktop() : inCodeServer())
  .catch((error) => (console.error(error.message), 1))
  .then((code) => process.stdout.write(readFileSync(report), () => process.exit(code)));

function inDesktop() {
  return runTests({
    vscodeExecutablePath: process.env.DISTILL_TEST_DESKTOP,
    extensionDevelopmentPath: root,
    extensionTestsPath: entry,
    extensionTestsEnv: env,
    launchArgs: [profile.project, `--user-data-dir=${profile.userData}`, `--extensions-dir=${profile.extensions}`],
  });
}

async function inCodeServer() {
  const { page, host, stop, keepEvidence } = await startCodeServer(profile, { env });
  const remote = (path) => `vscode-remote://${host}${pathToFileURL(path).pathname}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote(root.replace(/\/$/, ''))],
    ['extensionTestsPath', remote(entry)],
    ['skipWelcome', 'true'],
  ]);
  let code;
  try {
    await page.exposeFunction('codeAutomationExit', (exitCode) => (code = exitCode));
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: profile.project, payload })}`);
    await until('the suite to start', () => code !== undefined || readFileSync(report).length > 0);
    await until('the suite to end', () => code !== undefined, 2 * TEST_LIMIT);
    return code;
  } finally {
    if (code !== 0) await keepEvidence('in-host suite');
    await stop();
  }
}
