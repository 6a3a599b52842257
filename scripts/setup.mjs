// Installs what `npm start` and `npm test` need. It imports only Node's own modules, as it runs before `npm ci`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const CODE_SERVER_VERSION = '4.114.0';
const INSTALL_TRIES = 3;
const root = fileURLToPath(new URL('..', import.meta.url));

export const toolsFolder = resolve(process.env.DISTILL_TEST_TOOLS ?? join(root, '.tools'));

export function installDependencies() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  if (Object.keys(devDependencies).every((name) => existsSync(join(root, 'node_modules', name)))) return;
  if (!run('npm', ['ci', '--include=dev'], { cwd: root })) stop('`npm ci` failed.');
}

/** The variables from which the editor harness learns where its programs are. */
export function editorEnvironment() {
  const { node, entry } = codeServer();
  return { DISTILL_TEST_NODE: node, DISTILL_TEST_CODE_SERVER: entry, DISTILL_TEST_CHROMIUM: chromium() };
}

/** The program of an installed desktop VS Code that can open a window here. */
export function desktopEditor() {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  return [
    '/usr/share/code/code',
    '/opt/visual-studio-code/code',
    '/snap/code/current/usr/share/code/code',
    '/Applications/Visual Studio Code.app/Contents/MacOS/Code',
    '/Applications/Visual Studio Code.app/Contents/MacOS/Electron',
    join(process.env.LOCALAPPDATA ?? '/', 'Programs/Microsoft VS Code/Code.exe'),
    join(process.env.ProgramFiles ?? '/', 'Microsoft VS Code/Code.exe'),
  ].find(existsSync);
}

export function codeServer() {
  const conda = join(toolsFolder, `code-server-${CODE_SERVER_VERSION}`);
  const npm = `${conda}-npm`;
  const builds = [
    {
      folder: conda,
      node: join(conda, 'bin/node'),
      entry: join(conda, 'share/code-server/out/node/entry.js'),
      install: () =>
        onPath('micromamba') &&
        run('micromamba', [
          'create',
          '-y',
          '-q',
          '-p',
          conda,
          '-c',
          'conda-forge',
          `code-server=${CODE_SERVER_VERSION}`,
        ]),
    },
    {
      folder: npm,
      node: join(npm, 'runtime/node_modules/node/bin/node'),
      entry: join(npm, 'node_modules/code-server/out/node/entry.js'),
      install: () => installCodeServerWithNpm(npm),
    },
  ];
  const starts = ({ node, entry }) => existsSync(entry) && spawnSync(node, ['--check', entry]).status === 0;
  const installs = (build) => {
    rmSync(build.folder, { recursive: true, force: true });
    if (build.install() && starts(build)) return true;
    rmSync(build.folder, { recursive: true, force: true });
    return false;
  };
  return (
    builds.find(starts) ??
    builds.find(installs) ??
    stop(`code-server ${CODE_SERVER_VERSION} could not be installed: it needs micromamba, or npm with a C++ compiler.`)
  );
}

/** This code-server runs only on Node 22, and its native modules must be built against that Node's headers. */
function installCodeServerWithNpm(folder) {
  const runtime = join(folder, 'runtime');
  mkdirSync(runtime, { recursive: true });
  const allowScripts = { node: true };
  for (const at of [folder, runtime]) writeFileSync(join(at, 'package.json'), JSON.stringify({ allowScripts }));
  if (!run('npm', ['install', 'node@22'], { cwd: runtime })) return false;
  const node = join(runtime, 'node_modules/node');
  const headers = join(node, `node_modules/node-${process.platform}-${process.arch}`);
  const env = {
    ...process.env,
    PATH: `${join(node, 'bin')}${delimiter}${process.env.PATH}`,
    ...(existsSync(join(headers, 'include')) && { npm_config_nodedir: headers }),
  };
  const editor = join(folder, 'node_modules/code-server/lib/vscode');
  const npm = (cwd, ...args) => run('npm', args, { cwd, env });
  const isBuilt =
    npm(folder, 'install', '--ignore-scripts', `code-server@${CODE_SERVER_VERSION}`) &&
    [editor, join(editor, 'extensions')].every((cwd) => npm(cwd, 'install', '--ignore-scripts', '--omit=dev')) &&
    npm(editor, 'rebuild', 'node-pty', '@vscode/spdlog', '@vscode/native-watchdog');
  // Only the search of files needs this, and it comes from GitHub rather than from the registry.
  if (isBuilt && spawnSync('npm', ['rebuild', '@vscode/ripgrep'], { cwd: editor, env }).status !== 0) {
    console.error('ripgrep could not be downloaded, so this code-server cannot search files.');
  }
  return isBuilt;
}

function chromium() {
  const find = () =>
    process.env.DISTILL_TEST_CHROMIUM ??
    ['chromium', 'chromium-browser', 'google-chrome'].map(onPath).find(Boolean) ??
    ['/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'].find(existsSync);
  if (!find()) installDebianPackages(['chromium', 'fonts-dejavu-core']);
  return find() ?? stop('Chromium could not be installed: install it, or name it in DISTILL_TEST_CHROMIUM.');
}

/** `ip` brings up loopback in the tests' network namespace. Without it `isolate` says that the network is reachable. */
export function installNetworkTools() {
  if (!['/usr/sbin/ip', '/sbin/ip', '/usr/bin/ip'].some(existsSync)) installDebianPackages(['iproute2']);
}

function installDebianPackages(names) {
  if (process.getuid?.() !== 0 || !onPath('apt-get')) return;
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  const flags = ['-qq', '-o', 'DPkg::Lock::Timeout=300', '-o', 'Acquire::Retries=3'];
  run('apt-get', [...flags, 'update'], options);
  run('apt-get', [...flags, 'install', '-y', '--no-install-recommends', ...names], options);
}

function onPath(program) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);
}

/** A download can fail for a moment, so each install gets a few tries. */
function run(program, args, options = {}) {
  for (let tries = 0; tries < INSTALL_TRIES; tries++) {
    console.error(`Running ${program} ${args.join(' ')}`);
    const shell = process.platform === 'win32';
    if (spawnSync(program, args, { stdio: ['ignore', 2, 2], shell, ...options }).status === 0) return true;
  }
  return false;
}

function stop(message) {
  console.error(message);
  process.exit(1);
}
