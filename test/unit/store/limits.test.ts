import assert from 'node:assert/strict';
import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { overviewOf } from '../../../src/skills/overview';
import { findBlock, listBlocks } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { pruneBlocks, restoreVersions } from '../../../src/workflows/curate';
import { resumeText } from '../../../src/workflows/resume';
import { count, edit, KnownSession, read } from '../../harness/blocks';
import { eventsOf } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';
import { libraryIn, skillText } from '../../harness/skills';

const EXPORT = '{"info":{"id":"ses_1","directory":"/work/shop"},"messages":[';
const CHAT_LOG = '{"kind":0,"v":{"version":3,"sessionId":"one","requests":[]}}\n';

describe('input at the limits', () => {
  const sandbox = useSandbox();
  const saved = async () => {
    const session = new KnownSession(sandbox.project).rule('Use tabs.');
    return { session, ...(await session.save()) };
  };

  for (const [form, text, cause] of [
    ['too many values', () => `${EXPORT}${'0,'.repeat(10_000_000)}0]}`, /over 10 million values/],
    ['endless nesting', () => EXPORT + '['.repeat(10_000_001), /over 10 million values/],
    ['too many lines', () => CHAT_LOG + '\n'.repeat(500_000), /over 500,000 lines/],
  ]) {
    it(`refuses a transcript that is read whole and has ${form}`, () =>
      assert.rejects(eventsOf(sandbox.write('session', text())), cause));
  }

  it('refuses a transcript of over 256 MB that is read whole', async () => {
    const path = sandbox.write('session', EXPORT);
    truncateSync(path, 257 * 2 ** 20);
    await assert.rejects(eventsOf(path), /over 256 MB/);
  });

  it('does not count commas inside text as values', async () => {
    const path = sandbox.write('session', `${EXPORT}{"note":"\\"${','.repeat(10_000_001)}"}]}`);
    assert.equal((await eventsOf(path)).agent, 'opencode');
  });

  it('leaves an entry of too many lines whole, and names it in a save and in a search', async () => {
    const { session, file } = await saved();
    appendFileSync(file, '\n'.repeat(500_000));
    const before = read(file);
    await assert.rejects(session.save(), /project\.md has no room within .* 500,000 lines/);
    assert.match(sandbox.distill(['search', 'tabs']).stderr, /Not searched: .*project\.md/);
    assert.ok(read(file) === before);
  });

  it('leaves a block of over 2 MB whole, and names it', async () => {
    const { session, file } = await saved();
    edit(file, '- Use tabs.', `- ${'long '.repeat(400_000)}`);
    await assert.rejects(resumeText(session.project), /project\/main is over the limit of 2 MB/);
    await assert.rejects(session.save(), /over the limit of 2 MB/);
    assert.equal(count(read(file), 'long '), 400_000);
  });

  it('restores many blocks of one entry at once, live and pruned alike', async () => {
    const { project } = new KnownSession(sandbox.project);
    for (const name of ['one', 'two', 'three']) {
      const session = new KnownSession(sandbox.project, name).rule(`Keep ${name}.`);
      await session.save({ name });
      await session.rule('Added later.').save();
    }
    const firsts = await Promise.all(['one', 'two', 'three'].map((name) => versionsOf(project, `project/${name}`)));
    await pruneBlocks(project, [await findBlock(project, 'two')]);
    await restoreVersions(project, firsts.flat());
    const blocks = await listBlocks(project);
    assert.deepEqual(blocks.map(({ text }) => text).sort(), firsts.map(([{ text }]) => text).sort());
    assert.match((await versionsOf(project, 'project/three'))[0].text, /Added later/);
  });

  it('marks each of thousands of decisions that a later one overturns, and no other', async () => {
    const { session, file } = await saved();
    const decisions = Array.from({ length: 3000 }, (_, at) => `- Chose plan${at + 1} instead of plan${at}.`);
    edit(file, '<!-- distill', `### Key Decisions Made\n${decisions.join('\n')}\n\n<!-- distill`);
    await session.save();
    assert.equal(count(read(file), '(superseded'), 2999);
    assert.match(read(file), /· Chose plan3000 instead of plan2999\.\n/);
  });

  it('lists a skill that is too large or not UTF-8 with the cause, beside a package.json nested without end', async () => {
    sandbox.write('package.json', '['.repeat(100_000));
    sandbox.write('.agents/skills/large/SKILL.md', skillText('large', { body: 'x'.repeat(1_000_000) }));
    sandbox.write('.agents/skills/wide/SKILL.md', Buffer.from(`\ufeff${skillText('wide')}`, 'utf16le'));
    const { other } = await overviewOf(await libraryIn(sandbox.project));
    assert.deepEqual(
      other.map(({ problems }) => problems),
      [['SKILL.md is over 1 MB.'], ['SKILL.md is not UTF-8 text; save it as UTF-8.']],
    );
  });

  it('reads an entry whose front matter doubles itself sixty times', async () => {
    const { session } = await saved();
    const aliases = Array.from({ length: 60 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join('');
    sandbox.write(
      join(session.project.folder, 'knowledge/other.md'),
      `---\na0: &a0 [x]\n${aliases}format: *a60\n---\n`,
    );
    assert.match((await resumeText(session.project)).text, /Use tabs/);
  });
});
