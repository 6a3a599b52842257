import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { inTurns, report } from '../measure';
import { atRest, processorTime, reportBlocks, times, watchingBlocks } from './probes';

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
      rmSync(join(editor.home, '.distill'), { recursive: true, force: true, maxRetries: 9 });
      renameSync(aside, agentFolder);
      await editor.load();
      await atRest(editor, 1000);
      controls.push(await watchingBlocks(editor, () => activate(editor, CONTROL)));
      const run = await watchingBlocks(editor, () => activate(editor, OURS, 'distill.status'));
      await editor.page.goto('about:blank');
      renameSync(agentFolder, aside);
      return run;
    };
  };
  const [many, few] = await inTurns(3, [withSessions(2000), withSessions(20)]);
  report('Activation until the status is known, 2,000 sessions', times(many), '20 sessions', times(few));
  reportBlocks('activation', [...many, ...few]);
  reportBlocks('the activation of an empty extension', controls);
}

/** Leaves the extension running. */
export async function idle(editor) {
  const cost = async () => {
    await atRest(editor, 2000);
    const before = await processorTime(editor);
    await pause(IDLE);
    return ((await processorTime(editor)) - before).toFixed(0);
  };
  renameSync(join(editor.folder, 'sessions-20'), join(editor.home, '.claude'));
  await editor.load();
  const without = await cost();
  await activate(editor, OURS, 'distill.status');
  console.log(`Idle for ${IDLE / 1000} s: ${await cost()} ms of processor time, and ${without} ms before activation`);
}

function activate(editor, id, command) {
  return editor.evaluate(
    async (vscode, id, command) => {
      const extension = vscode.extensions.getExtension(id);
      if (extension.isActive) throw new Error(`${id} started before it was measured.`);
      const started = performance.now();
      await extension.activate();
      if (command) await vscode.commands.executeCommand(command, {});
      return performance.now() - started;
    },
    id,
    command,
  );
}
