// What the extension costs in a real editor: activation, a new turn, and standing idle.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { startEditor } from '../harness/editor';
import { LongSession } from './long-session';
import { inTurns, median, report } from './measure';

const SETTLE = 4000;
const IDLE = 10_000;

void main();

async function main() {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  const editor = await startEditor({ settings: { 'distill.context.notify': false } });
  try {
    await activation(editor);
    await newTurn(editor);
    await idle(editor);
  } finally {
    await editor.stop();
  }
}

async function activation(editor) {
  // Started by hand once the editor's own extensions have settled, so that their work is not counted.
  const manifest = join(editor.extensions, 'session-distiller/package.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), activationEvents: [] }));
  rmSync(join(editor.userData, 'CachedProfilesData'), { recursive: true, force: true });
  const withSessions = (count) => async () => {
    await editor.page.goto('about:blank');
    for (const name of ['.claude', '.distill'])
      rmSync(join(editor.home, name), { recursive: true, force: true, maxRetries: 9 });
    for (let index = 0; index < count; index++) {
      const session = new ClaudeTranscript({ cwd: editor.project, id: `session-${index}` });
      session.human('Fix it.').read('a.ts', 'x'.repeat(9000)).reply('Done.').save();
    }
    await editor.load();
    await pause(SETTLE);
    return timed(editor, true);
  };
  const [many, few] = await inTurns(5, [withSessions(2000), withSessions(20)]);
  report('Activation until the status is known, 2,000 sessions', times(many), '20 sessions', times(few));
  reportStalls('activation with 2,000 sessions', many);
}

async function newTurn(editor) {
  const afterTurn = (megabytes) => {
    const session = new LongSession(join(editor.folder, `${megabytes}.jsonl`), editor.project).growTo(megabytes);
    return async () => {
      await pause(500);
      session.addTurn();
      return timed(editor, false, { transcript: session.path });
    };
  };
  const [[cold, ...large], [, ...small]] = await inTurns(22, [afterTurn(100), afterTurn(1)]);
  reportStalls('the first read of 100 MB', [cold]);
  report('A new turn on 100 MB', times(large), '1 MB', times(small));
  reportStalls('a new turn on 100 MB', large);
}

async function idle(editor) {
  const busy = () => editor.evaluate(() => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000);
  await pause(3 * SETTLE);
  const before = await busy();
  await pause(IDLE);
  console.log(
    `Idle for ${IDLE / 1000} s, the whole extension host used ${((await busy()) - before).toFixed(0)} ms of processor time`,
  );
}

/** The time until the session's status is known, and the longest that the extension host was blocked meanwhile. */
function timed(editor, mustActivate, argument = {}) {
  return editor.evaluate(
    async (vscode, mustActivate, argument) => {
      const extension = vscode.extensions.getExtension('session-distiller.session-distiller');
      if (extension.isActive === mustActivate) throw new Error('The extension started before it was measured.');
      let [last, stall] = [performance.now(), 0];
      const timer = setInterval(
        () => ([stall, last] = [Math.max(stall, performance.now() - last), performance.now()]),
        1,
      );
      const started = performance.now();
      await extension.activate();
      await vscode.commands.executeCommand('distill.status', argument);
      const time = performance.now() - started;
      await new Promise((resolve) => setTimeout(resolve, 300));
      clearInterval(timer);
      return { time, stall };
    },
    mustActivate,
    argument,
  );
}

function times(runs) {
  return runs.map(({ time }) => time);
}

function reportStalls(during, runs) {
  const stalls = runs.map(({ stall }) => stall);
  console.log(
    `Longest block of the extension host in ${during}: median ${median(stalls).toFixed(0)} ms, worst ${Math.max(...stalls).toFixed(0)} ms`,
  );
}
