import assert from 'node:assert/strict';
import { appendFileSync, renameSync } from 'node:fs';
import { claudeFormat } from '../../../src/agents/claude/format';
import { readLinesAside } from '../../../src/sessions/aside';
import { readLines } from '../../../src/sessions/lines';
import { readSession } from '../../../src/sessions/read';
import { TranscriptFile } from '../../../src/sessions/transcript-file';
import { useSandbox } from '../../harness/sandbox';
import { asData, variedSession } from './sample';

describe('Reading a large transcript in a second thread', () => {
  const sandbox = useSandbox();
  const transcript = variedSession();
  for (let turn = 0; turn < 90; turn++) {
    transcript.human(`Tidy part ${turn}.`).read('big.ts', 'é "x"\n'.repeat(30_000)).edit(`src/${turn}.ts`);
    transcript.bash('cat .env', `DB_PASSWORD=tr0ub4dor-${turn}\n`).reply(`I decided on tr0ub4dor-${turn} for it.`);
  }
  const text = `${transcript.text()}{"cut short\n${variedSession().text()}`;
  const startOf = (path) => ({
    offset: 0,
    line: 1,
    state: claudeFormat.start(path),
    skipped: { damaged: 0, unknown: {} },
  });
  const ignoring = { agent: 'claude', format: 0, stride: Infinity, at: () => () => {} };

  async function withFile(path, read) {
    const file = new TranscriptFile(path);
    await read(file, startOf(path)).finally(() => file.close());
  }

  it('gives what parsing every line in one thread gives, from the start or from an earlier read', async () => {
    const bytes = Buffer.from(`${text}{"half":`);
    assert.ok(bytes.length > 20 * 2 ** 20);
    const path = sandbox.write('t.jsonl', bytes.subarray(0, 9000));
    const earlier = asData(await readSession({ path }));
    appendFileSync(path, bytes.subarray(9000));
    const plain = asData(await readSession({ path }, { plain: true }));
    assert.deepEqual(plain.skipped, { damaged: 1, unknown: { 'from-the-future': 2 } });
    assert.deepEqual(asData(await readSession({ path })), plain);
    assert.deepEqual(asData(await readSession({ path }, {}, earlier)), plain);
  });

  it('offers its progress at places from which a read can go on', async () => {
    await withFile(sandbox.write('t.jsonl', text), async (file, cursor) => {
      const [events, places] = [[], []];
      const into = (list) => (line) => (happening) => list.push({ line, ...happening });
      const onProgress = async () => void places.push({ from: structuredClone(cursor), count: events.length });
      await readLinesAside(file, cursor, file.stats.size, {
        ...ignoring,
        stride: 2 ** 23,
        at: into(events),
        onProgress,
      });
      assert.ok(places.length >= 2);
      for (const { from, count } of places) {
        const rest = [];
        await readLines(file, from, file.stats.size, { format: claudeFormat, at: into(rest) });
        assert.deepEqual(rest, events.slice(count));
      }
    });
  });

  it('keeps to the file that was opened when another takes its name', async () => {
    const path = sandbox.write('t.jsonl', text);
    await withFile(path, async (file, cursor) => {
      renameSync(sandbox.write('other.jsonl', '{}\n'), path);
      await readLinesAside(file, cursor, file.stats.size, ignoring);
      assert.equal(cursor.offset, Buffer.byteLength(text));
    });
  });

  it('fails, and does not hang, when either thread does', async () => {
    await withFile(sandbox.write('t.jsonl', text), async (file, cursor) => {
      const { size } = file.stats;
      await assert.rejects(readLinesAside(file, { ...cursor, state: null }, size, ignoring), TypeError);
      const at = () => () => assert.fail('The fold broke.');
      await assert.rejects(readLinesAside(file, cursor, size, { ...ignoring, at }), /The fold broke/);
    });
  });
});
