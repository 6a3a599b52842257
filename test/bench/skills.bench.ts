// Lists 500 skills against 50, flags included, as the Skills view and `distill skills list` do.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { overviewOf } from '../../src/skills/overview';
import { libraryIn, skillText } from '../harness/skills';

const ROUNDS = 7;
let state = 1;

void measure();

async function measure() {
  const folder = mkdtempSync(join(tmpdir(), 'skills-'));
  const sizes = [50, 500];
  const libraries = await Promise.all(sizes.map((size) => libraryOf(join(folder, `project-${size}`), size)));
  const times = sizes.map(() => []);
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, library] of libraries.entries()) {
      const started = performance.now();
      const { other } = await overviewOf(library);
      times[at].push(performance.now() - started);
      if (other.length !== sizes[at]) throw new Error(`Listed ${other.length} of ${sizes[at]} skills.`);
    }
  }
  delay.disable();
  rmSync(folder, { recursive: true });
  const [small, large] = times.map((all) => all.sort((one, other) => one - other)[(ROUNDS - 1) / 2]);
  console.log(
    `Listing 500 skills: ${large.toFixed(0)} ms, against ${small.toFixed(0)} ms for 50: ${(large / small).toFixed(1)} times`,
  );
  console.log(`The event loop's longest wait: ${(delay.max / 1e6).toFixed(0)} ms`);
}

function libraryOf(root, size) {
  mkdirSync(join(root, '.claude/skills'), { recursive: true });
  for (let at = 0; at < size; at++) {
    const name = `${words(2).replace(' ', '-')}-${at}`;
    const steps = Array.from({ length: 40 }, (_, step) => `${step + 1}. ${words(12)} \`scripts/step-${step % 4}.sh\``);
    const folder = join(root, '.agents/skills', name);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'SKILL.md'), skillText(name, { description: words(25), body: steps.join('\n') }));
    symlinkSync(folder, join(root, '.claude/skills', name));
  }
  return libraryIn(root);
}

/** A few words are common and most are rare, as in prose. */
function words(count) {
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  return Array.from({ length: count }, () => `w${Math.floor(3000 ** random()).toString(36)}`).join(' ');
}
