// Compiling is a third of what a hook or `status` costs, and Node 20 has no compile cache of its own.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { digestOf } from '../sessions/digest';
import { build } from '../sessions/seal';
import { distillHome } from '../store/home';

const CHECKSUM_LENGTH = digestOf().length;
/** Enough for both programs of a few builds or runtimes. */
const MOST_FILES = 400;

/** Runs a built program as `require` would, with the bytecode that an earlier run left for each of its files. */
export function requireCompiled(entry: string): void {
  const folder = join(distillHome(), 'cache', 'code');
  const modules = new Map<string, { exports: unknown }>();
  const unsaved = new Map<string, Script>();

  function load(name: string): unknown {
    if (!name.startsWith('./')) return require(name);
    const loaded = modules.get(name);
    if (loaded) return loaded.exports;
    const module = { exports: {} };
    modules.set(name, module);
    const filename = join(dirname(entry), name);
    const source = `(function (module, exports, require) {${readFileSync(filename, 'utf8')}\n})`;
    const saved = join(folder, digestOf(build, process.execPath, process.version, filename));
    const cachedData = bytecodeIn(saved);
    const script = new Script(source, { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.set(saved, script);
    (script.runInThisContext() as (...parts: unknown[]) => void)(module, module.exports, load);
    return module.exports;
  }

  // Only at the end has all been compiled that the run needed.
  process.on('exit', () => unsaved.size > 0 && orNothing(() => save(folder, unsaved)));
  load(`./${basename(entry)}`);
}

/** V8 takes damaged bytecode on trust, so it has a checksum. */
function bytecodeIn(path: string): Buffer | undefined {
  const bytes = orNothing(() => readFileSync(path));
  const bytecode = bytes?.subarray(CHECKSUM_LENGTH);
  return bytecode && bytes?.toString('latin1', 0, CHECKSUM_LENGTH) === digestOf(bytecode) ? bytecode : undefined;
}

function save(folder: string, scripts: Map<string, Script>): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const names = readdirSync(folder);
  if (names.length > MOST_FILES) for (const name of names) rmSync(join(folder, name), { force: true });
  for (const [path, script] of scripts) {
    const bytecode = script.createCachedData();
    writeFileSync(path, Buffer.concat([Buffer.from(digestOf(bytecode)), bytecode]), { mode: 0o600 });
  }
}

/** A file that is missing or cannot be written costs only speed. */
function orNothing<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return undefined;
    throw error;
  }
}
