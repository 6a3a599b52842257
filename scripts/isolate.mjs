// Runs a program with a temporary HOME, an environment built from nothing and, on Linux, only a loopback network.
// usage: node scripts/isolate.mjs PROGRAM [ARGUMENT...]
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync, symlinkSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SYSTEM_PATH = ['/usr/bin', '/bin', '/usr/sbin', '/sbin'];

/** Resolves to the program's exit code. `env` adds variables; `scratchFolder` runs it outside the checkout. */
export async function isolate(program, args, { env = {}, scratchFolder = false, ...options } = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'distill-')));
  const [home, bin, temporary] = ['home', 'bin', 'tmp'].map((name) => join(scratch, name));
  for (const folder of [home, bin, temporary]) mkdirSync(folder);
  // Node's own folder stays off the PATH, because agents installed with npm sit beside it.
  symlinkSync(process.execPath, join(bin, 'node'));
  const PATH = [bin, ...SYSTEM_PATH].join(delimiter);
  const [command, ...rest] = [...loopbackOnly(PATH), program, ...args];
  try {
    const child = spawn(command, rest, {
      stdio: 'inherit',
      cwd: scratchFolder ? temporary : undefined,
      ...options,
      env: { HOME: home, TMPDIR: temporary, PATH, LANG: 'C.UTF-8', SHELL: '/bin/bash', ...env },
    });
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}

function loopbackOnly(PATH) {
  const user = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const prefix = ['unshare', ...user, '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  if (spawnSync(prefix[0], [...prefix.slice(1), 'true'], { env: { PATH } }).status === 0) return prefix;
  console.error('No network namespace is available (it needs Linux, unshare and ip): the network stays reachable.');
  return [];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.exitCode = await isolate(process.argv[2], process.argv.slice(3));
}
