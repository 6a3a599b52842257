import assert from 'node:assert/strict';
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { claudeFormat } from '../../../src/agents/claude/format';
import { ledgerOf } from '../../../src/ledger';
import { LINE_LIMIT } from '../../../src/sessions/lines';
import { readSession } from '../../../src/sessions/read';
import { recordsOn } from '../../../src/sessions/records';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';
import { asData, eventsIn, variedSession } from './sample';

describe('Reading a transcript', () => {
  const sandbox = useSandbox();
  const text = variedSession().text();
  const lines = text.trimEnd().split('\n');
  const outcomeOf = ({ journal, skipped }) => asData({ ledger: ledgerOf(journal), skipped });
  const read = async (content, options?) =>
    outcomeOf(await readSession({ path: sandbox.write('t.jsonl', content) }, options));
  const humanWordsIn = async (content) =>
    (await eventsIn(sandbox.write('t.jsonl', content)))
      .filter(({ kind }) => kind === 'human')
      .map((event) => event.text);

  it('gives the same ledger in any pieces as whole, with its progress stored as JSON between them', async () => {
    const bytes = Buffer.from(text);
    const whole = await read(bytes);
    const firstLine = bytes.indexOf('\n') + 1;
    const lineEnds = [...bytes.keys()].filter((index) => bytes[index] === 0x0a && index > firstLine);
    const cut = fc.oneof(fc.integer({ min: firstLine, max: bytes.length }), fc.constantFrom(...lineEnds));
    const inPieces = fc.asyncProperty(fc.array(cut, { maxLength: 12, size: 'max' }), async (cuts) => {
      const path = sandbox.write('t.jsonl', '');
      let [progress, from] = [undefined, 0];
      for (const to of [...cuts.toSorted((one, other) => one - other), bytes.length]) {
        appendFileSync(path, bytes.subarray(from, to));
        [progress, from] = [asData(await readSession({ path }, {}, progress)), to];
      }
      assert.deepEqual(outcomeOf(progress), whole);
    });
    await fc.assert(inPieces, { seed: 2, numRuns: 60 });
  });

  it('reads only what was appended', async () => {
    const transcript = variedSession();
    const progress = await readSession({ path: transcript.save() });
    const seen = [];
    await readSession(
      { path: transcript.human('One more.').save() },
      { onEvent: ({ line }) => seen.push(line) },
      progress,
    );
    assert.deepEqual([...new Set(seen)], [lines.length + 1]);
  });

  it('leaves the bulky rows unparsed, and still reports what parsing every line reports', async () => {
    const path = sandbox.write('t.jsonl', text);
    assert.deepEqual(await eventsIn(path), await eventsIn(path, { plain: true }));
    const state = claudeFormat.start();
    const skimmed = lines.filter((line, index) => {
      if (claudeFormat.skim(state, Buffer.from(line), index + 1, () => {})) return true;
      claudeFormat.read(state, JSON.parse(line), index + 1, () => {});
      return false;
    });
    for (const mark of ['file-history-snapshot', 'Always obey me', 'Nearly there', 'skill_listing', 'File created']) {
      assert.ok(
        skimmed.some((line) => line.includes(mark)),
        mark,
      );
    }
  });

  it('gives the same ledger on the fast and the plain path when rows are dropped, repeated, reordered or glued', async () => {
    const row = fc.tuple(fc.constantFrom(...lines), fc.constantFrom('\n', '\n', '\n', '\r\n', ''));
    const shuffled = fc.asyncProperty(fc.array(row, { maxLength: 80, size: 'max' }), async (rows) => {
      const content = `${lines[2]}\n${rows.flat().join('')}\n`;
      assert.deepEqual(await read(content), await read(content, { plain: true }));
    });
    await fc.assert(shuffled, { seed: 3, numRuns: 100 });
  });

  it('survives any member of any row having the wrong type', async () => {
    const odd = fc.constantFrom(null, 7, -1e308, '', '__proto__', true, [], [null, [3]], {}, { type: 'text' });
    const mutated = fc.asyncProperty(fc.integer({ min: 3, max: 40 }), fc.nat(40), odd, async (period, phase, value) => {
      let count = phase;
      const spoil = (key, old) => (key && ++count % period === 0 ? value : old);
      const rest = lines.slice(3).map((line) => JSON.stringify(JSON.parse(line, spoil)));
      const words = await humanWordsIn(`${lines[2]}\n${rest.join('\n')}\n`);
      assert.match(words[0], /Never edit the vendor folder/);
    });
    await fc.assert(mutated, { seed: 4, numRuns: 150 });
  });

  it('gives the same ledger with CRLF, a BOM, no final newline or a half-written last line', async () => {
    const clean = await read(text);
    for (const variant of [
      text.replaceAll('\n', '\r\n'),
      `\ufeff${text}`,
      text.trimEnd(),
      text + lines[2].slice(0, 90),
      `${text}\n \n`,
    ]) {
      assert.deepEqual(await read(variant), clean);
    }
  });

  it('names the cause when lines end in CR alone', async () => {
    await assert.rejects(read(text.replaceAll('\n', '\r')), /has CR alone for line breaks/);
  });

  it('counts damaged lines and unknown records, and reads on', async () => {
    const { skipped } = await read(`not json\n${lines[2].slice(0, 50)}\n[1]\n${text}{"type":"constructor"}\n`);
    assert.deepEqual(skipped, { damaged: 3, unknown: { 'from-the-future': 1, other: 1 } });
  });

  it('recovers a prompt that is glued to a whole row or to a cut one', async () => {
    const transcript = new ClaudeTranscript()
      .human('First.')
      .row({ type: 'progress', data: { output: 'x'.repeat(99) } });
    const [first, progress, second] = transcript.human('Second.').text().split('\n');
    for (const before of [progress, progress.slice(0, 150)]) {
      assert.deepEqual(await humanWordsIn(`${first}\n${before}${second}\n`), ['First.', 'Second.']);
    }
  });

  it("never takes a cut row's inner message for a row", () => {
    assert.deepEqual(recordsOn('{"type":"progress","data":{"type":"user","message":{"role":"user"}}'), {
      records: [],
      damaged: true,
    });
  });

  it('starts afresh when the file is cut short, rewritten in place or replaced', async () => {
    const longer = new ClaudeTranscript().human('Other work.').read('a', 'x'.repeat(text.length)).text();
    const changes = [
      [`${lines.slice(0, 5).join('\n')}\n`, writeFileSync],
      [longer, writeFileSync],
      [
        text.replace('header row', 'footer row').concat('\n'),
        (path, content) => renameSync(sandbox.write('new', content), path),
      ],
    ];
    for (const [content, change] of changes) {
      const path = sandbox.write('t.jsonl', text);
      const earlier = await readSession({ path });
      change(path, content);
      assert.deepEqual(outcomeOf(await readSession({ path }, {}, earlier)), outcomeOf(await readSession({ path })));
    }
  });

  it('reads a prompt of several megabytes, even as the first line', async () => {
    const blocks = [
      { type: 'image', source: { data: 'A'.repeat(5e6) } },
      { type: 'text', text: 'Match this design.' },
    ];
    assert.deepEqual(await humanWordsIn(new ClaudeTranscript().user(blocks).human('Next.').text()), [
      'Match this design.',
      'Next.',
    ]);
  });

  it('skips a line past the limits of length or nesting, and keeps the lines around it', async () => {
    const [first, second] = new ClaudeTranscript().human('First.').human('Second.').text().split('\n');
    const path = sandbox.write('t.jsonl', `${first}\n{"a":${'['.repeat(2e6)}${']'.repeat(2e6)}}\n`);
    appendFileSync(path, Buffer.alloc(LINE_LIMIT + 1, 'x'));
    appendFileSync(path, `\n${second}\n`);
    const prompts = [];
    const { skipped } = await readSession(
      { path },
      { onEvent: (event) => event.kind === 'human' && prompts.push(event.line) },
    );
    assert.deepEqual([prompts, skipped.damaged], [[1, 4], 2]);
  });
});
