import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fixture } from '../harness/sandbox';

/** Has the launcher keep each hook's payload. The result writes them as a fixture, which `npm test` replays. */
export function recordHooks({ folder, home, project }, name) {
  const launcher = join(home, '.distill/bin/distill');
  const calls = join(folder, 'hook-calls');
  const keep = `payload=$(mktemp); cat >"$payload"; [ "$2" != ${name.split('-')[0]} ] || (cat "$payload"; echo) >>'${calls}'; exec <"$payload"\n`;
  writeFileSync(
    launcher,
    readFileSync(launcher, 'utf8').replace(/^cli=/m, (line) => keep + line),
  );
  writeFileSync(calls, '');
  return () => {
    const lines = readFileSync(calls, 'utf8').split('\n').filter(Boolean);
    const shorten = (_key, value) =>
      typeof value === 'string' ? value.slice(0, 300) : Array.isArray(value) ? [] : value;
    const text = lines.map((line) => `${JSON.stringify(JSON.parse(line), shorten)}\n`).join('');
    const path = fixture(`hooks/${name}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      text
        .replaceAll(home, '$HOME')
        .replaceAll(project, '$PROJECT')
        .replaceAll(folder, '$HOME')
        .replaceAll(dirname(folder), '/tmp')
        .replaceAll(project.replace(/[^a-zA-Z0-9]/g, '-'), 'project'),
    );
  };
}
