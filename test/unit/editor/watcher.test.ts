import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { hasTurnEnded, milestoneBetween } from '../../../src/editor/sessions/transitions';
import { Watcher } from '../../../src/editor/sessions/watcher';
import { watchSession } from '../../../src/workflows/glance';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { until } from '../../harness/editor/until';
import { useSandbox } from '../../harness/sandbox';

describe("watching a window's sessions", () => {
  const sandbox = useSandbox();
  const transcript = (id = 'one') => new ClaudeTranscript({ cwd: sandbox.project, id }).human('Fix the parser.');
  let [watcher, readings, older] = [];

  async function watch() {
    const own = (readings = new Map());
    watcher = new Watcher((news) => {
      if (news.kind === 'read')
        own.set(news.reading.location.path, {
          ...news.reading,
          isNew: news.reading.isNew || own.get(news.reading.location.path)?.isNew,
        });
      if (news.kind === 'gone') own.delete(news.key);
      if (news.kind === 'listed') older = news.older;
    });
    await watcher.watch({ folders: [sandbox.project], editorStorage: [] });
  }
  const turnsOf = (path, turns) => until(`turn ${turns}`, () => readings.get(path)?.ledger.session.turns === turns);
  afterEach(() => watcher.stop());

  it('notices the first session of an agent whose folder did not exist, and what is added to it', async () => {
    await watch();
    const session = transcript();
    await turnsOf(session.save(), 1);
    assert.equal(readings.get(session.path).isNew, true);
    await turnsOf(session.reply('Done.').human('Now the lexer.').save(), 2);
  });

  it('follows a transcript that is replaced, deleted with its folders and written again', async () => {
    const path = transcript().reply('Done.').human('Now the lexer.').save();
    await watch();
    assert.ok(!readings.get(path).isNew);
    await turnsOf(transcript().save(), 1);
    rmSync(join(sandbox.home, '.claude'), { recursive: true });
    await until('the session to go', () => readings.size === 0);
    await turnsOf(transcript().save(), 1);
  });

  it('reads only the newest twelve, and an older one once it is written to', async () => {
    const sessions = Array.from({ length: 15 }, (_, at) => transcript(`session-${at}`));
    sessions.forEach((session, at) => utimesSync(session.save(), 1e9 + at, 1e9 + at));
    new ClaudeTranscript({ cwd: join(sandbox.folder, 'elsewhere') }).human('Another project.').save();
    await watch();
    assert.deepEqual([readings.size, older, readings.has(sessions[0].path)], [12, 3, false]);
    await turnsOf(sessions[0].reply('Done.').human('Go on.').save(), 2);
  });
});

describe('what is noticed between two reads', () => {
  const sandbox = useSandbox();
  async function across(prepare, add) {
    const session = prepare(new ClaudeTranscript({ cwd: sandbox.project }).human('Fix the parser.'));
    const before = await watchSession({ path: session.save() });
    return [before, await watchSession({ path: add(session).save() })];
  }
  const research = (session) => ['a', 'b', 'c', 'd', 'e'].reduce((it, name) => it.read(`${name}.ts`), session);

  for (const [name, milestone, prepare, add] of [
    ['a commit', 'commit', (it) => it, (it) => it.commit('abc1234', 'Fix the parser')],
    ['the last todo done', 'plan', (it) => it.todos({ Fix: 'pending' }), (it) => it.todos({ Fix: 'completed' })],
    ['the first edit after research', 'editing', research, (it) => it.edit('a.ts')],
    ['an edit with no research', undefined, (it) => it, (it) => it.edit('a.ts')],
    ['a second edit', undefined, (it) => research(it).edit('a.ts'), (it) => it.edit('b.ts')],
  ]) {
    it(`${name} is ${milestone ? 'a' : 'no'} milestone`, async () => {
      const [before, after] = await across(prepare, add);
      assert.equal(milestoneBetween(before.marks, after.marks), milestone);
    });
  }

  it('a whole turn that arrives at once has ended', async () => {
    const [before, after] = await across(
      (it) => it.reply('Done.'),
      (it) => it.human('More.').reply('Done too.'),
    );
    assert.ok(hasTurnEnded(before.ledger, after.ledger));
  });
});
