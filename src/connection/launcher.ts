import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { readText, writePrivate } from '../store/files';
import { distillHome } from '../store/home';

/** The one path that hooks and terminals know. It stays the same when an update moves the command line. */
export function launcherPath(platform = process.platform): string {
  return join(distillHome(), 'bin', platform === 'win32' ? 'distill.cmd' : 'distill');
}

/** Points the launcher at `cli`, to be run by this process's runtime or, once that is gone, by `node`. */
export async function writeLauncher(cli: string, runtime = process.execPath): Promise<void> {
  await writeScript(launcherPath('linux'), shellScript(cli, runtime));
  if (process.platform === 'win32') await writeScript(launcherPath(), batchScript(cli, runtime));
}

/** False when there is no launcher, or the command line that it starts has gone. */
export async function launcherWorks(): Promise<boolean> {
  const cli = (await readText(launcherPath('linux')))?.match(/^cli='(.*)'$/m)?.[1];
  return cli !== undefined && existsSync(cli.replaceAll(QUOTE, "'"));
}

/** The command in an agent's settings. It succeeds even after the whole store has been deleted. */
export function hookCommand(agent: string): string {
  const path = launcherPath();
  if (process.platform !== 'win32') return `test ! -x ${shellWord(path)} || exec ${shellWord(path)} hook ${agent}`;
  // Each agent picks its own shell on Windows, and only these two forms mean the same in all of them.
  const portable = path.replaceAll('\\', '/');
  return /^[\w:/.-]+$/.test(portable)
    ? `${portable} hook ${agent}`
    : `powershell -NoProfile -Command "& '${portable.replaceAll("'", "''")}' hook ${agent}"`;
}

/** Also true for the command of a store that has since moved. */
export function isHookCommand(command: unknown, agent: string): boolean {
  return typeof command === 'string' && new RegExp(`/bin/distill(?:\\.cmd)?'? hook ${agent}"?$`).test(command);
}

const QUOTE = `'\\''`;

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", QUOTE)}'`;
}

async function writeScript(path: string, script: string): Promise<void> {
  if ((await readText(path)) !== script) await writePrivate(path, script);
  await chmod(path, 0o700);
}

const OLDEST_NODE = 20;
/** In words that every Node can parse. */
const CHECK_VERSION = `process.exit(parseInt(process.versions.node) < ${OLDEST_NODE} ? 1 : 0)`;
const MISSING = `distill: Session Distiller, or Node.js ${OLDEST_NODE} or later, is no longer installed.`;

function shellScript(cli: string, runtime: string): string {
  return `#!/bin/sh
# Written by Session Distiller, and again after each update.
cli=${shellWord(cli)}
runtime=${shellWord(runtime)}
[ -n "$DISTILL_HOME" ] || export DISTILL_HOME=${shellWord(distillHome())}
if [ ! -x "$runtime" ]; then
  runtime=$(command -v node) && "$runtime" -e '${CHECK_VERSION}' </dev/null >/dev/null 2>&1 || runtime=
fi
if [ -f "$cli" ] && [ -n "$runtime" ]; then
  ELECTRON_RUN_AS_NODE=1 exec "$runtime" "$cli" "$@"
fi
# A hook that outlives an uninstall must not fail.
[ "$1" != hook ] || exit 0
echo '${MISSING}' >&2
exit 1
`;
}

function batchScript(cli: string, runtime: string): string {
  const literal = (path: string): string => path.replaceAll('%', '%%');
  return `@echo off
rem Written by Session Distiller, and again after each update.
setlocal
chcp 65001 >nul
set "cli=${literal(cli)}"
set "runtime=${literal(runtime)}"
if not defined DISTILL_HOME set "DISTILL_HOME=${literal(distillHome())}"
if not exist "%cli%" goto missing
if exist "%runtime%" goto run
for %%n in (node.exe) do set "runtime=%%~$PATH:n"
if not defined runtime goto missing
"%runtime%" -e "${CHECK_VERSION}" <nul >nul 2>&1
if errorlevel 1 goto missing
:run
set ELECTRON_RUN_AS_NODE=1
"%runtime%" "%cli%" %*
exit /b %errorlevel%
:missing
if "%~1"=="hook" exit /b 0
echo ${MISSING} 1>&2
exit /b 1
`.replaceAll('\n', '\r\n');
}
