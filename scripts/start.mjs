// Builds the extension and opens an editor with it: the installed VS Code, else code-server on loopback.
// usage: npm start -- [FOLDER]
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { codeServer, desktopEditor, installDependencies, toolsFolder } from './setup.mjs';

/** The sample gets no other variables, so none can lead it to a real agent's folder. */
const SAMPLE_VARIABLES =
  /^(?:PATH|LANG|SHELL|USER|TMPDIR|TEMP|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot|ComSpec)$/i;
const SAMPLE_SETTINGS = {
  'workbench.startupEditor': 'readme',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

const ownFolder = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
if (ownFolder && !statSync(ownFolder, { throwIfNoEntry: false })?.isDirectory()) {
  console.error(`${ownFolder} is not a folder.`);
  process.exit(2);
}

installDependencies();
const { build } = await import('esbuild');
const { buildProduct, bundling, root } = await import('../esbuild.config.mjs');
await buildProduct();

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'distill-start-')));
try {
  const window = ownFolder ? { folder: ownFolder, env: process.env } : await sampleWindow();
  const desktop = desktopEditor();
  const editor = desktop ? openDesktop(desktop, window) : serve(window);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => editor.kill());
  process.exitCode = (await once(editor, 'exit'))[0] ?? 0;
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}

/** The sample has a home folder, an editor profile and a git remote of its own, all deleted at the end. */
async function sampleWindow() {
  const [folder, home, profile, outfile] = ['tide-table', 'home', 'profile', 'sample.cjs'].map((it) =>
    join(scratch, it),
  );
  const define = { PROJECT_ROOT: JSON.stringify(root) };
  await build({ ...bundling, entryPoints: ['test/harness/sample.ts'], define, outfile });
  createRequire(import.meta.url)(outfile).writeSample(folder, home);

  mkdirSync(join(profile, 'User'), { recursive: true });
  writeFileSync(join(profile, 'User/settings.json'), JSON.stringify(SAMPLE_SETTINGS));
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Sample\nemail = sample@example.invalid\n');
  const kept = Object.entries(process.env).filter(([name]) => SAMPLE_VARIABLES.test(name));
  const env = { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home };
  const git = (...args) => spawnSync('git', args, { cwd: folder, env });
  git('init', '--bare', '../remote.git');
  git('init', '--initial-branch=main');
  git('remote', 'add', 'origin', join(scratch, 'remote.git'));
  git('add', 'README.md', 'package.json');
  git('commit', '--message', 'Start the tide table');
  git('push', '--set-upstream', 'origin', 'main');
  return { folder, env, profile };
}

function openDesktop(program, { folder, env, profile }) {
  const { ELECTRON_RUN_AS_NODE: _, ...rest } = env;
  const apart = [`--user-data-dir=${profile}`, `--extensions-dir=${join(scratch, 'extensions')}`];
  const flags = profile ? [...apart, '--disable-workspace-trust', '--use-inmemory-secretstorage'] : [];
  console.log(`Opening ${folder} in VS Code.`);
  return spawn(program, [`--extensionDevelopmentPath=${root}`, '--new-window', ...flags, folder], {
    env: rest,
    stdio: 'ignore',
  });
}

function serve({ folder, env, profile }) {
  const { node, entry } = codeServer();
  const extensions = join(scratch, 'extensions');
  for (const name of ['package.json', 'dist', 'media']) {
    cpSync(join(root, name), join(extensions, 'session-distiller', name), { recursive: true });
  }
  const password = randomBytes(12).toString('hex');
  const config = join(scratch, 'code-server.yaml');
  writeFileSync(config, `bind-addr: 127.0.0.1:0\nauth: password\npassword: "${password}"\n`, { mode: 0o600 });
  const flags = [
    '--config',
    config,
    '--user-data-dir',
    profile ?? join(toolsFolder, 'profile'),
    '--extensions-dir',
    extensions,
  ];
  flags.push('--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened');
  if (profile) flags.push('--disable-workspace-trust');

  // code-server would let these override the address and the password.
  const { PASSWORD: _p, HASHED_PASSWORD: _h, CODE_SERVER_HOST: _c, VSCODE_IPC_HOOK_CLI: _v, ...rest } = env;
  const server = spawn(node, [entry, ...flags, folder], { env: rest, stdio: ['ignore', 'pipe', 'inherit'] });
  createInterface({ input: server.stdout }).on('line', (line) => {
    const address = /HTTP server listening on (http\S+)/.exec(line)?.[1];
    if (address) console.log(`\nOpen ${address}\nPassword: ${password}\nPress Ctrl+C to stop.`);
    else if (/\] error /.test(line)) console.error(line);
  });
  return server;
}
