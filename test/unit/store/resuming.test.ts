import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { repositoryState } from '../../../src/git/state';
import { findBlock, listBlocks } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { inheritanceFor } from '../../../src/store/inheritance';
import { searcherOf } from '../../../src/store/search';
import { mirrorSettings } from '../../../src/store/settings';
import {
  pruneBlocks,
  renameBlock,
  restorableBlocks,
  restoreVersions,
  staleBlocks,
} from '../../../src/workflows/curate';
import { resumeText, stateText } from '../../../src/workflows/resume';
import { takeSnapshot } from '../../../src/workflows/snapshot';
import { edit, EMPTY_INVENTORY, KnownSession, read, share } from '../../harness/blocks';
import { commitFiles, git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

describe('coming back to a block', () => {
  const sandbox = useSandbox();
  const start = (id?) => new KnownSession(sandbox.project, id);
  const inventory = async (fields = {}) => ({
    ...EMPTY_INVENTORY,
    repositories: [await repositoryState(sandbox.project)],
    ...fields,
  });

  it('is led by what has drifted, and runs no git in an untrusted workspace', async () => {
    makeRepository(sandbox.project);
    const [changed, gone, same] = ['a.ts', 'b.ts', 'c.ts'].map((name) => sandbox.write(name, 'one'));
    const session = start().file(changed).file(gone).file(same);
    const processes = [{ ...session.item('process', 'npm run dev'), pid: process.pid }];
    await session.save({ inventory: await inventory({ processes }) });
    assert.deepEqual((await resumeText(session.project)).drift, []);

    processes[0].pid = spawnSync(process.execPath, ['-e', '0']).pid;
    await session.save({ inventory: await inventory({ processes }) });
    git(sandbox.project, 'switch', '--quiet', '--create', 'side');
    commitFiles(sandbox.project, { 'a.ts': 'two', 'c.ts': 'one' }, 'Change a');
    rmSync(gone);
    const { text } = await resumeText(session.project);
    assert.match(
      text,
      /on branch `side`; it was on branch `main`.*\n.*\(1 new commit\).*\n- Nothing is uncommitted.*\n- Changed: `[^`]*a\.ts`\.\n- Gone: .*b\.ts.*\n.*has ended: `npm run dev`[^]*## Session State/,
    );
    await mirrorSettings(session.project, { trusted: false });
    assert.doesNotMatch((await resumeText(session.project)).text, /`side`|new commit/);
  });

  it('does not count the commit of the shared block itself as drift', async () => {
    makeRepository(sandbox.project);
    await share(sandbox.project);
    const session = start();
    await session.save({ inventory: await inventory() });
    commitFiles(sandbox.project, { 'notes/MANIFEST.md': '' }, 'Record the state');
    assert.deepEqual((await resumeText(session.project)).drift, []);
    commitFiles(sandbox.project, { 'a.ts': '' }, 'Add a');
    assert.match((await resumeText(session.project)).drift.join(), /\(1 new commit\)/);
  });

  it('finds a block by workstream, full name or an old anchor, and asks when it could be either of two', async () => {
    assert.match(sandbox.distill(['resume']).stderr, /Nothing is saved for project yet/);
    await start('one').rule('Use tabs.').save({ name: 'shop/api' });
    await start('two').save({ name: 'web' });
    for (const name of ['API', 'shop/api', 'shop', '^compact-resume-2020-01-01-api']) {
      assert.equal((await resumeText(start().project, { name })).name, 'shop/api');
    }
    assert.match(sandbox.distill(['resume', 'api']).stdout, /- Use tabs\./);
    const [unnamed, unknown] = [sandbox.distill(['resume']), sandbox.distill(['resume', '../x'])];
    assert.deepEqual([unnamed.status, unknown.status, unnamed.stdout + unknown.stdout], [2, 1, '']);
    assert.match(unnamed.stderr, /shop\/api/);
  });

  it('stays within any budget, gives rules up last, and says where the rest is', async () => {
    const session = start().rule('Answer in French.').request('Add paging.');
    for (let number = 0; number < 300; number++)
      session.fact('gotcha', `Gotcha ${number}: 缓存 ignores the case of shard${number}.`);
    await session.save();
    for (const budget of [undefined, 1000, 300]) {
      const { text } = await resumeText(session.project, { budget });
      assert.ok(Buffer.byteLength(text) <= (budget ? 4 * budget : 9500), `${budget}: ${text}`);
      assert.match(text, /Answer in French[^]*Add paging[^]*left out/i);
    }
    await assert.rejects(resumeText(session.project, { budget: 20 }), { code: 'usage' });
    const { facts } = await inheritanceFor(
      start('next').seededWith((await resumeText(session.project)).text).ledger,
      session.project,
    );
    assert.equal(facts.length, 300);
  });

  it('restores the comprehensive checkpoint after a compaction, with the note and the corrections', async () => {
    const session = start().rule('Use tabs.').rule('Answer in French.').fact('gotcha', 'The cache ignores case.');
    assert.equal(await stateText(session), checkpointOf(session.ledger, { mode: 'comprehensive' }).text);
    const { file } = await session.save({ note: 'Run the migration first.' });
    edit(file, /- Use tabs.*/, '- Use spaces.');
    edit(file, /- Agent said.*/, '- The cache ignores accents.');
    const text = await stateText(session);
    for (const words of ['Use spaces', 'in French', 'ignores accents', 'migration first'])
      assert.ok(text.includes(words), text);
    assert.doesNotMatch(text, /Use tabs|ignores case/);
  });

  it('hands on added rules, and deleted ones as revoked', async () => {
    const session = start().rule('Use tabs.').rule('Answer in French.').fact('gotcha', 'The cache ignores case.');
    const { file, anchor } = await session.save();
    edit(file, /- Use tabs.*/, '- Use spaces.');
    edit(file, /- Agent said.*\n/, '');
    const { rules, facts } = await inheritanceFor(start('next').seededWith(anchor).ledger, session.project);
    assert.deepEqual(
      [rules.map(({ text, status }) => `${status} ${text}`), facts],
      [['revoked Use tabs.', 'active Answer in French.', 'active Use spaces.'], []],
    );
    assert.equal(await inheritanceFor(start('unseeded').ledger, session.project), undefined);
  });

  it('revokes no rule for words added to their heading, but does one that is moved under another', async () => {
    const session = start().rule('Use tabs.').rule('Answer in French.');
    const { file, anchor } = await session.save();
    const handedOn = async (): Promise<string[]> => {
      const { rules } = await inheritanceFor(start('next').seededWith(anchor).ledger, session.project);
      return rules.map(({ text, status }) => `${status} ${text}`);
    };
    edit(file, '### Standing Rules', '### 📌 Standing Rules (read these first)');
    assert.deepEqual(await handedOn(), ['active Use tabs.', 'active Answer in French.']);
    await session.save();
    edit(file, '- Answer in French.', '### Standing Rules (retired)\n- Answer in French.');
    assert.deepEqual(await handedOn(), ['active Use tabs.', 'revoked Answer in French.']);
  });

  it('snapshots only new work, replaces no block, and resumes the newer with the notes and corrections', async () => {
    const session = start().rule('Use tabs.').request('Add paging.');
    const { file } = await session.save({ note: 'Mind `db.ts`.' });
    edit(file, /- Use tabs.*/, '- Use spaces.');
    const before = read(file);
    assert.equal(await takeSnapshot(session), false);
    session.request('Add sorting.');
    assert.deepEqual([await takeSnapshot(session), await takeSnapshot(session), read(file)], [true, false, before]);
    const { text } = await resumeText(session.project);
    assert.match(text, /- Use spaces\.[^]*Open: "Add sorting[^]*Mind `db\.ts`/);
    assert.doesNotMatch(text, /Use tabs/);
    const next = start('next').seededWith(text);
    assert.equal((await inheritanceFor(next.ledger, next.project)).requests.at(-1).text, 'Add sorting.');
    assert.equal((await next.save()).name, 'project/main');
  });

  it('resumes a session that was never saved from its snapshot', async () => {
    const session = start().rule('Use tabs.');
    await takeSnapshot(session);
    const { text } = await resumeText(session.project);
    const { rules } = await inheritanceFor(start('next').seededWith(text).ledger, session.project);
    assert.deepEqual([rules[0].text, await listBlocks(session.project)], ['Use tabs.', []]);
  });

  it('searches blocks and prose, but not history', async () => {
    const session = start().request('Make withRetry back off.').fact('gotcha', '缓存不区分大小写');
    const { file } = await session.save({ note: 'Ask about the zeppelin.' });
    await session.save({ note: 'Run `make`.' });
    const find = await searcherOf(session.project);
    assert.deepEqual([find('zeppelin'), find('大小写').map(({ kind }) => kind)], [[], ['block', 'prose']]);
    const [hit] = JSON.parse(sandbox.distill(['search', 'RETRIES', '--json']).stdout);
    assert.match(read(file).split('\n')[hit.line - 1], /withRetry/);
    assert.equal(sandbox.distill(['search']).status, 2);
  });

  it('prunes several, and brings them back as they were', async () => {
    const session = start().rule('Use tabs.');
    const { project } = session;
    const { file } = await session.save();
    await start('two').save();
    edit(file, '- Use tabs', '- Typed by me.\n- Use tabs');
    const before = read(file);
    const versions = await pruneBlocks(project, await listBlocks(project));
    assert.deepEqual([await listBlocks(project), (await restorableBlocks(project)).length], [[], 2]);
    await restoreVersions(project, versions);
    assert.deepEqual([read(file), await restorableBlocks(project)], [before, []]);
    assert.match((await session.save()).text, /Typed by me\.\n- Use tabs/);
  });

  it('does not prune a block that was saved again since it was listed, and knows the stale ones', async () => {
    const session = start();
    const { file } = await session.save();
    const listed = await listBlocks(session.project);
    await session.save();
    assert.deepEqual([await pruneBlocks(session.project, listed), await staleBlocks(session.project)], [[], []]);
    edit(file, /compact-resume-\d{4}/, 'compact-resume-2001');
    assert.equal((await staleBlocks(session.project)).length, 1);
  });

  it('renames a block with its history, and its session follows it', async () => {
    const session = start();
    const { project } = session;
    await session.save({ note: 'First.' });
    await session.save({ note: 'Second.' });
    await start('two').save({ name: 'taken' });
    await assert.rejects(renameBlock(project, await findBlock(project, 'main'), 'taken'), /exists already/);
    await renameBlock(project, await findBlock(project, 'main'), 'paging');
    await renameBlock(project, await findBlock(project, 'paging'), 'shop/paging');
    assert.equal((await session.save()).name, 'shop/paging');
    await restoreVersions(project, (await versionsOf(project, 'shop/paging')).slice(-1));
    assert.match((await findBlock(project, 'paging')).text, /First\./);
    assert.equal((await listBlocks(project)).length, 2);
  });
});
