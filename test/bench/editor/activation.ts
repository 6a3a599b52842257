import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { inTurns, report } from '../measure';
import { atRest, reportBlocks, times, watchingBlocks } from './probes';

const [OURS, CONTROL] = ['session-distiller.session-distiller', 'session-distiller-tests.control'];
const IDLE = 5000;

/** The extension is started by hand once the editor's own have settled, so that their work is not counted. */
export async function activation(editor) {
  const manifest = join(editor.extensions, 'session-distiller/package.json');
  writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), activationEvents: [] }));
  rmSync(join(editor.userData, 'CachedProfilesData'), { recursive: true, force: true });
  await editor.page.goto('about:blank');
  const agentFolder = join(editor.home, '.claude');
  const controls = [];
  const withSessions = (count) => {
    for (let index = 0; index < count; index++) {
      const session = new ClaudeTranscript({ cwd: editor.project, id: `session-${index}` });
      session.human('Fix it.').read('a.ts', 'x'.repeat(9000)).reply('Done.').save();
    }
    const aside = join(editor.folder, `sessions-${count}`);
    renameSync(agentFolder, aside);
    return async () => {
      await editor.page.goto('about:blank');
      for (const folder of [agentFolder, join(editor.home, '.distill')]) {
        rmSync(folder, { recursive: true, force: true, maxRetries: 9 });
      }
      cpSync(aside, agentFolder, { recursive: true });
      await editor.load();
      await atRest(editor);
      controls.push(await watchingBlocks(editor, () => activate(editor, CONTROL)));
      return watchingBlocks(editor, () => activate(editor, OURS, 'distill.status'));
    };
  };
  const [many, few] = await inTurns(3, [withSessions(2000), withSessions(20)]);
  report('Activation until the status is known, 2,000 sessions', times(many), '20 sessions', times(few));
  reportBlocks('activation', [...many, ...few]);
  reportBlocks('the activation of an empty extension', controls);
}

/** All that the extension does passes through its worker, whose event loop can be told from the editor's. */
export async function idle(editor) {
  const busy = () => editor.evaluate(() => globalThis.startedWorker.performance.eventLoopUtilization().active);
  await atRest(editor, 2000);
  const before = await busy();
  await pause(IDLE);
  console.log(`Idle for ${IDLE / 1000} s, the worker ran for ${((await busy()) - before).toFixed(1)} ms`);
}

function activate(editor, id, command) {
  return editor.evaluate(
    async (vscode, id, command) => {
      const extension = vscode.extensions.getExtension(id);
      if (extension.isActive) throw new Error(`${id} started before it was measured.`);
      process.once('worker', (worker) => (globalThis.startedWorker = worker));
      const started = performance.now();
      await extension.activate();
      if (command) await vscode.commands.executeCommand(command, {});
      return performance.now() - started;
    },
    id,
    command,
  );
}
