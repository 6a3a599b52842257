import assert from 'node:assert/strict';
import fs, { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parseBlock, renderBlock } from '../../../src/checkpoint/block/format';
import { editsIn, merge } from '../../../src/checkpoint/block/merge';
import { listBlocks } from '../../../src/store/blocks';
import { parseEntry, withBlock } from '../../../src/store/entry';
import { projectOf } from '../../../src/store/project';
import { takeSnapshot } from '../../../src/workflows/snapshot';
import { resumeText } from '../../../src/workflows/resume';
import { UnsavedBlock } from '../../../src/workflows/save-block';
import { count, KnownSession, read, share } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';

const FRONT = '---\ntype: project\ntitle: Shop\nformat: 1\n---\n';
const HEADING = '## Session State — 2026-03-02 09:00 ^compact-resume-2026-03-02-old';
const BODY = `\nProse.\n\n${HEADING}\n\n### Standing Rules\n- Use tabs.\n`;

describe('an entry as people save it', () => {
  const sandbox = useSandbox();
  const entry = (content) => sandbox.write(join(projectOf(sandbox.project).folder, 'knowledge/project.md'), content);
  const start = () => new KnownSession(sandbox.project).rule('Answer in French.');
  const unsaved = (cause) => (error) => {
    assert.match(error.message, cause);
    return error instanceof UnsavedBlock && error.text.includes('- Answer in French.');
  };

  for (const [form, text] of Object.entries({
    CRLF: (FRONT + BODY).replaceAll('\n', '\r\n'),
    'a BOM': `\ufeff${FRONT}${BODY}`,
    'a BOM before its first block': `\ufeff${BODY.slice(BODY.indexOf('##'))}`,
    'no front matter': BODY,
    'a title above its front matter': `# Shop\n\n${FRONT}${BODY}`,
    'no last line break': FRONT + BODY.trimEnd(),
    'an anchor inside a code fence': `${FRONT}\n~~~\n${HEADING.replace('old', 'example')}\n~~~\n${BODY}`,
    'sections in bold capitals': FRONT + BODY.replace('### Standing Rules', '**STANDING RULES:**'),
  })) {
    it(`is read and added to with ${form}`, async () => {
      const [path, session] = [entry(text), start()];
      assert.match((await resumeText(session.project)).text, /### Standing Rules\n- Use tabs\.\n/);
      await session.save();
      await session.save();
      assert.ok(read(path).startsWith(text));
      assert.equal(count(read(path), 'Answer in French.'), 1);
      assert.deepEqual((await listBlocks(session.project)).map(({ workstream }) => workstream).sort(), ['main', 'old']);
      if (form === 'CRLF') assert.doesNotMatch(read(path), /[^\r]\n/);
    });
  }

  for (const [form, content, cause] of [
    ['broken front matter', `---\ntitle: [\n---\n${BODY}`, /project\.md is not valid YAML/],
    ['unclosed front matter', `---\ntitle: Shop\n${BODY}`, /project\.md has no closing/],
    ['an unclosed code fence', `${FRONT}\`\`\`\n${BODY}`, /fence on line 6 of .*project\.md is never closed/],
    ['CR line ends', (FRONT + BODY).replaceAll('\n', '\r'), /project\.md ends its lines with CR alone/],
    ['a newer format', FRONT.replace('1', '2') + BODY, /project\.md has a newer format/],
    ['Latin-1 text', Buffer.from(`${FRONT}café${BODY}`, 'latin1'), /project\.md is not UTF-8/],
    ['UTF-16 text', Buffer.from(`\ufeff${FRONT}${BODY}`, 'utf16le'), /project\.md is not UTF-8/],
  ]) {
    it(`is refused by name and left whole with ${form}, and the new text is offered`, async () => {
      const path = entry(content);
      await assert.rejects(start().save(), unsaved(cause));
      assert.deepEqual(readFileSync(path), Buffer.from(content));
      assert.equal((await start().save({ name: 'second/work' })).name, 'second/work');
    });
  }

  it('is dated by its heading, on a clock of 12 hours or of 24', () => {
    const hourOf = (time) => new Date(parseEntry(HEADING.replace('09:00', time), 'x.md').blocks[0].savedAt).getHours();
    assert.deepEqual(['14:30', '2:30 PM', '2:30:15 p.m.', '12:05am', '9:00 among'].map(hourOf), [14, 14, 14, 0, 9]);
  });

  it('is saved beside a manifest that cannot be read, which is named and left whole', async () => {
    const session = start();
    const manifest = sandbox.write(join(session.project.folder, 'MANIFEST.md'), '# Manifest\r### project\r');
    const { file, manifestProblem } = await session.save();
    assert.match(read(file), /Answer in French/);
    assert.match(manifestProblem, /MANIFEST\.md ends its lines with CR alone/);
    assert.equal(read(manifest), '# Manifest\r### project\r');
  });

  it('is named when it cannot be read and a snapshot is resumed in its place', async () => {
    const session = start().request('Add paging.');
    await takeSnapshot(session);
    entry(Buffer.from(`${FRONT}café${BODY}`, 'latin1'));
    assert.match((await resumeText(session.project)).text, /may have been missed: .*project\.md is not UTF-8/);
  });

  it('cannot be reached outside the store by a name, a setting or a link', async () => {
    for (const name of ['../x', 'a/../../x', '/etc/x', '..\\x', 'C:x', '', 'a/b/c']) {
      await assert.rejects(start().save({ name }), { code: 'usage' });
    }
    await share(sandbox.project, '../elsewhere');
    await assert.rejects(start().save(), unsaved(/leads outside/));
    await share(sandbox.project, 'notes');
    sandbox.write('notes/MANIFEST.md', '');
    symlinkSync(sandbox.folder, join(sandbox.project, 'notes/knowledge'));
    await assert.rejects(start().save(), unsaved(/leads outside/));
    assert.deepEqual(readdirSync(sandbox.folder).sort(), ['home', 'project']);
  });

  // Permissions do not stop root, and no test can fill a disk, so the system's refusal is injected.
  for (const [code, cause] of [
    ['ENOSPC', /Cannot write .*: the disk is full\.$/],
    ['EROFS', /Cannot write .*: the disk is read-only\.$/],
  ]) {
    it(`stays whole on ${code}, and the new text is offered`, async () => {
      const session = start();
      const { file } = await session.save();
      const [before, { mkdir }] = [read(file), fs.promises];
      fs.promises.mkdir = (path, options) =>
        path.endsWith('knowledge') ? Promise.reject(Object.assign(new Error(code), { code })) : mkdir(path, options);
      try {
        await assert.rejects(session.rule('Use spaces.').save(), unsaved(cause));
      } finally {
        fs.promises.mkdir = mkdir;
      }
      assert.equal(read(file), before);
      assert.ok(!existsSync(join(session.project.folder, 'store.lock')));
      assert.match((await session.save()).text, /Answer in French.*\n- Use spaces/);
    });
  }

  const piece = fc.oneof(
    fc.constantFrom('', '```', '~~~', '---', '## Notes', '### Goal', '#### Deep', '  indented', '- item', '**Goal**'),
    fc.constantFrom(HEADING, 'Text ^bench', '<!-- distill save 0123456789abcdef -->', 'format: 1', '\r'),
    fc.string({ maxLength: 20 }),
  );
  const document = fc.array(piece, { maxLength: 25 }).map((pieces) => pieces.join('\n'));

  it('keeps every byte and every block when one is added, whatever it holds', () => {
    const block = renderBlock(HEADING.replace('old', 'new'), [{ section: 'Goal', text: '- Ship.' }], 'f'.repeat(16));
    const blocksIn = (text) =>
      parseEntry(text, 'x.md').blocks.map(({ start, end }) => text.slice(start, end).replaceAll('\r', '').trimEnd());
    const property = fc.property(document, (text) => {
      fc.pre(!parseEntry(text, 'x.md').refusal && (text.includes('\n') || !text.includes('\r')));
      const after = withBlock(text, block);
      assert.ok(after.startsWith(text));
      assert.deepEqual(blocksIn(after), [...blocksIn(text), block.trimEnd()]);
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  });

  it('keeps every line that a person types into a block', () => {
    const property = fc.property(document, (typed) => {
      const block = `${HEADING}\n${typed}\n`;
      fc.pre(!parseEntry(block, 'x.md').refusal);
      const { lines } = merge([{ section: 'Goal', id: 'goal', text: '- Ship.' }], editsIn(block), []);
      const saved = renderBlock(HEADING, lines).replace(/\s/g, '');
      for (const { text } of parseBlock(block)) assert.ok(saved.includes(text.replace(/\s/g, '')));
      for (const row of typed.split('\n').filter((text) => !/^(?:#|\*\*|<!--)/.test(text))) {
        assert.ok(saved.includes(row.replace(/\s/g, '')), row);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 1000 });
  });

  it('is read to its end past very long and odd lines', async () => {
    const odd = [' ', '^a ', '`', '[L1', '#', '*', 'instead of ', '\\'].map((unit) => `- ${unit.repeat(60_000)}x`);
    entry(`${FRONT}${BODY}### Key Decisions Made\n${odd.join('\n')}\n### Goal\n- Ship.\n`);
    const session = start().seededWith(HEADING);
    assert.match((await resumeText(session.project)).text, /Use tabs\.[^]*left out/i);
    assert.match((await session.save()).text, /Use tabs/);
  });
});
