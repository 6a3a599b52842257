// For the files in test/ui, which drive a real editor from outside.
import { spawnSync } from 'node:child_process';
import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { cli, root } from '../sandbox';
import { apiOver } from './api';
import { installBuild, installPackage, logsOf, startCodeServer, uninstallPackage } from './code-server';
import { createProfile } from './profile';
import { TEST_LIMIT, until } from './until';
import { workbenchOf } from './workbench';

export { eventually, until } from './until';

/**
 * Call inside `describe`: its tests share one editor, which has the members of `api.ts` and `workbench.ts`.
 * The options are those of `startEditor`.
 */
export function useEditor(options = {}) {
  const editor = {};
  let home;
  before(async function () {
    this.timeout(2 * TEST_LIMIT);
    home = process.env.HOME;
    await startEditor(options, editor);
  });
  beforeEach(function () {
    this.currentTest.timeout(TEST_LIMIT);
  });
  afterEach(async function () {
    if (this.currentTest.state === 'failed') await editor.keepEvidence(this.currentTest.title);
  });
  after(async () => {
    await editor.stop?.();
    process.env.HOME = home;
  });
  return editor;
}

/**
 * Opens `editor.project` in a new editor, and makes `editor.home` this process's HOME too.
 * `prepare(editor)` writes files before the start. `settings` are the user's, by whole name. `env` is an object or a
 * function of the editor. `extensions` are folders of more extensions. `vsix` installs the packaged extension.
 */
export async function startEditor({ prepare, settings, env, extensions = [], vsix, untrusted, viewport }, editor = {}) {
  const profile = createProfile(settings);
  process.env.HOME = profile.home;
  Object.assign(editor, profile, {
    distill: (args, more) =>
      spawnSync(process.execPath, [cli, ...args], { cwd: profile.project, encoding: 'utf8', ...more }),
  });
  await prepare?.(editor);
  for (const [at, folder] of [join(root, 'test/harness/editor/bridge'), ...extensions].entries()) {
    cpSync(folder, join(profile.extensions, `test-extension-${at}`), { recursive: true });
  }
  await (vsix ? installPackage(profile) : installBuild(profile));

  const socket = join(profile.folder, 'bridge');
  const variables = { ...(typeof env === 'function' ? env(editor) : env), DISTILL_TEST_BRIDGE: socket };
  const { page, host, stop, keepEvidence } = await startCodeServer(profile, { env: variables, untrusted, viewport });
  const api = apiOver(socket);
  async function load(page) {
    rmSync(socket, { force: true });
    await page.goto(`http://${host}/?${new URLSearchParams({ folder: editor.project })}`);
    await until('the extension host', () => api.evaluate(() => true));
  }
  const activate = () =>
    api.evaluate(async (vscode) => {
      await vscode.extensions.getExtension('session-distiller.session-distiller').activate();
    });
  Object.assign(editor, api, workbenchOf(page, api), {
    page,
    keepEvidence,
    load: () => load(page),
    uninstall: () => uninstallPackage(profile),
    /** Loads the window anew, with a new extension host, and waits for the extension to start. */
    async reload() {
      await load(page);
      await activate();
    },
    /** Another window on the project, with an extension host of its own. Each host makes its socket in one place. */
    async openWindow() {
      const [aside, own, second] = [`${socket}-first`, `${socket}-second`, await page.context().newPage()];
      renameSync(socket, aside);
      await load(second);
      await activate();
      renameSync(socket, own);
      renameSync(aside, socket);
      return { page: second, ...apiOver(own), ...workbenchOf(second, apiOver(own)) };
    },
    logLines: () =>
      logsOf(profile)
        .filter(({ name }) => name.includes('Distiller'))
        .flatMap(({ text }) => text.split('\n')),
    async stop() {
      await stop();
      rmSync(profile.folder, { recursive: true, force: true, maxRetries: 10 });
    },
  });
  await editor.reload().catch(async (error) => {
    await keepEvidence('editor start');
    throw error;
  });
  return editor;
}
