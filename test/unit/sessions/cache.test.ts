import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { glance, ledgerOf } from '../../../src/ledger';
import { glanceAt } from '../../../src/ledger/gauge';
import { loadProgress, pruneCaches } from '../../../src/sessions/cache';
import { Follower } from '../../../src/sessions/follower';
import { catchUpOutline, loadOutline } from '../../../src/sessions/outline';
import { readSession } from '../../../src/sessions/read';
import { glanceAtSession } from '../../../src/workflows/glance';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';
import { asData, variedSession } from './sample';

describe('The session cache', () => {
  const sandbox = useSandbox();
  const folder = () => join(sandbox.home, '.distill/cache/sessions');
  const files = () => readdirSync(folder()).map((name) => join(folder(), name));
  const inNewProcess = async (path, options?) => asData(ledgerOf((await new Follower({ path }).read(options)).journal));
  const plainly = async (path) => asData(ledgerOf((await readSession({ path }, { plain: true })).journal));

  it('gives the ledger that a plain read gives, row after row', async () => {
    const growing = new ClaudeTranscript();
    for (const row of variedSession().rows) {
      const path = growing.raw(row).save();
      assert.deepEqual(await inNewProcess(path), await plainly(path));
    }
    assert.equal(loadProgress({ path: growing.path }).resume.offset, statSync(growing.path).size);
  });

  it('gives the status of a plain read from its outline, or says that it cannot', async () => {
    const { rows } = variedSession();
    let answered = 0;
    for (let cached = 3; cached < rows.length; cached += 2) {
      const growing = new ClaudeTranscript({ id: `from-${cached}` });
      for (const row of rows.slice(0, cached)) growing.raw(row);
      const path = growing.save();
      await inNewProcess(path);
      for (const row of rows.slice(cached, cached + 12)) {
        growing.raw(row).save();
        const outline = loadOutline({ path });
        if (!(await catchUpOutline({ path }, outline))) continue;
        const { journal, skipped } = await readSession({ path }, { plain: true });
        assert.deepEqual(asData([glanceAt(outline.gauge), outline.skipped]), asData([glance(journal), skipped]));
        answered++;
      }
    }
    assert.ok(answered > rows.length * 3, `only ${answered} were answered`);
  });

  it("is rebuilt when another build wrote it, yet still shows a deleted transcript's words", async () => {
    const path = variedSession().save();
    const expected = await inNewProcess(path);
    const { journal, ...position } = loadProgress({ path });
    const { steps: _steps, ...olderJournal } = journal;
    const header = { checksum: '0', agent: 'claude', id: journal.session.id, path };
    const foreign = `${JSON.stringify(header)}\n${JSON.stringify({ ...position, journal: olderJournal })}`;
    writeFileSync(files()[0], foreign);
    assert.deepEqual(await inNewProcess(path), expected);
    writeFileSync(files()[0], foreign);
    rmSync(path);
    const [{ source }] = expected.rules;
    assert.match(sandbox.distill(['show', '--session', journal.session.id, `L${source.line}`]).stdout, /vendor folder/);
  });

  it('is rebuilt when it is cut, emptied or altered', async () => {
    const path = variedSession().save();
    const expected = await inNewProcess(path);
    const good = readFileSync(files()[0], 'utf8');
    for (const bad of [
      good.slice(0, -20),
      '',
      'null\n',
      good.replaceAll('vendor', 'public'),
      good.replace('Export bug', 'Import bug'),
    ]) {
      writeFileSync(files()[0], bad);
      assert.deepEqual(await inNewProcess(path), expected);
      assert.equal(readFileSync(files()[0], 'utf8'), good);
    }
  });

  it('is not rewritten for one more turn by a caller that runs on every turn', async () => {
    const transcript = variedSession();
    await inNewProcess(transcript.save(), { lazy: true });
    const before = readFileSync(files()[0], 'utf8');
    const path = transcript.human('More.').reply('Done.').save();
    assert.deepEqual(await inNewProcess(path, { lazy: true }), await plainly(path));
    assert.equal(readFileSync(files()[0], 'utf8'), before);
    await inNewProcess(transcript.read('big.ts', 'x'.repeat(300_000)).save(), { lazy: true });
    assert.notEqual(readFileSync(files()[0], 'utf8'), before);
  });

  it('serves the status from its outline again once a new title has been read', async () => {
    const transcript = variedSession();
    const location = { path: transcript.save() };
    await glanceAtSession(location);
    transcript.title('Header row').save();
    assert.equal((await glanceAtSession(location)).ledger.session.title, 'Header row');
    transcript.human('More.').reply('Done.').save();
    assert.ok(await catchUpOutline(location, loadOutline(location)));
  });

  it('holds no secret from a call that has no result yet, and still pairs the result', async () => {
    const [token, password] = [`ghp_${'a1B2c3'.repeat(6)}`, ['tr0ub4', 'dor-Zq'].join('')];
    for (const command of [`deploy ${token}`, `login ${password}`]) {
      const transcript = new ClaudeTranscript({ id: command.slice(0, 5) }).human(
        `Use DB_PASSWORD=${password} for this.`,
      );
      await inNewProcess(transcript.call('Bash', { command }).save());
      for (const file of files()) assert.doesNotMatch(readFileSync(file, 'utf8'), new RegExp(`${token}|${password}`));
      const ledger = await inNewProcess(transcript.error('Exit code 4\nrefused').save());
      assert.deepEqual(ledger, await plainly(transcript.path));
    }
  });

  it('answers for a deleted transcript only when asked to', async () => {
    const path = variedSession().save();
    const expected = await inNewProcess(path);
    rmSync(path);
    assert.deepEqual(await inNewProcess(path, { evenIfDeleted: true }), expected);
    await assert.rejects(inNewProcess(path), /does not exist/);
  });

  it('folds each line once when several reads are asked for together', async () => {
    const transcript = variedSession();
    const follower = new Follower({ path: transcript.save() });
    await follower.read();
    transcript.human('More.').reply('Done.').save();
    const [{ journal }] = await Promise.all([follower.read(), follower.read(), follower.read()]);
    assert.deepEqual(asData(ledgerOf(journal)), await plainly(transcript.path));
  });

  it('is private, and stays within its limits', async () => {
    for (const id of ['a', 'b', 'c']) await inNewProcess(variedSession({ id }).save());
    assert.equal(statSync(files()[0]).mode & 0o077, 0);
    await pruneCaches({ files: 2, bytes: Infinity });
    assert.equal(files().length, 2);
    await pruneCaches({ files: 2, bytes: statSync(files()[0]).size * 1.5 });
    assert.equal(files().length, 1);
  });

  it('leaves the status as it is when the compiled code beside it is damaged', () => {
    const path = variedSession().save();
    const status = () => sandbox.distill(['status', '--transcript', path]).stdout;
    const expected = status();
    const code = join(folder(), '../code');
    const compiled = readdirSync(code).map((name) => join(code, name));
    for (const file of compiled) writeFileSync(file, readFileSync(file).fill(7, 100));
    assert.ok(compiled.length > 0 && expected.includes('tokens in use'));
    assert.deepEqual([status(), status()], [expected, expected]);
  });

  it('costs only speed when it cannot be written', async () => {
    sandbox.write(join(sandbox.home, '.distill/cache'), 'in the way');
    const path = variedSession().save();
    assert.deepEqual(await inNewProcess(path), await plainly(path));
  });
});
