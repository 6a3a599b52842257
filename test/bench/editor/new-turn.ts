import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { LongSession } from '../long-session';
import { inTurns, report, timeOf } from '../measure';
import { atRest, processorTime, reportBlocks, watchingBlocks } from './probes';

/** Longer than the rest that the watcher takes after a read. */
const BETWEEN_TURNS = 300;

/** Turns are appended to watched transcripts, as an agent would, and all that the editor then does is counted. */
export async function newTurn(editor) {
  const folder = dirname(new ClaudeTranscript({ cwd: editor.project }).pathIn());
  const sessions = [];
  for (const megabytes of [100, 1]) {
    const session = new LongSession(join(editor.folder, 'growing.jsonl'), editor.project).growTo(megabytes);
    const path = join(folder, `${megabytes}-megabytes.jsonl`);
    const firstRead = await watchingBlocks(editor, () => {
      renameSync(session.path, path);
      session.path = path;
      return editor.execute('distill.status', { transcript: path });
    });
    if (megabytes === 100) reportBlocks('the first read of 100 MB', [firstRead]);
    sessions.push(session);
  }

  const threeTurns = (session) => async () => {
    const before = await processorTime(editor);
    for (let turn = 0; turn < 3; turn++) {
      session.addTurn();
      await pause(BETWEEN_TURNS);
    }
    await atRest(editor, 300);
    return (await processorTime(editor)) - before;
  };
  for (const [isReflecting, what] of [
    [false, 'Processor time of three new turns'],
    [true, 'The same with the reflection on them'],
  ]) {
    await editor.configure('distill.skills.enabled', isReflecting);
    await atRest(editor);
    const [[, ...large], [, ...small]] = await inTurns(isReflecting ? 4 : 6, sessions.map(threeTurns));
    report(`${what}, on 100 MB`, large, '1 MB', small);
  }

  const transcript = sessions[0].path;
  await editor.execute('distill.pinSession', { transcript });
  await editor.showView('distill.sessions');
  const work = async () => {
    await threeTurns(sessions[0])();
    await editor.execute('distill.forSubagent', { transcript, mode: 'comprehensive' });
    await editor.execute('distill.saveSession', { transcript });
  };
  const run = await watchingBlocks(editor, () => timeOf(work));
  reportBlocks('turns with the Sessions view open, a checkpoint and a save, on 100 MB', [run]);
}
