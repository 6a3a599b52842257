import assert from 'node:assert/strict';
import { listBlocks } from '../../../src/store/blocks';
import { projectOf } from '../../../src/store/project';
import { openSession } from '../../../src/workflows/open';
import { resumeText } from '../../../src/workflows/resume';
import { saveBlock } from '../../../src/workflows/save-block';
import { count, edit, EMPTY_INVENTORY, read } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

const TOPICS = ['invoices', 'refunds', 'coupons', 'shipping', 'reviews', 'wishlists', 'taxes', 'returns', 'vouchers'];

describe('ten generations of save, clear and resume', () => {
  const sandbox = useSandbox();
  const fresh = (round) =>
    new ClaudeTranscript({
      cwd: sandbox.project,
      id: `5e55101${round}-0000-4000-8000-000000000001`,
      start: `2026-03-1${round}T09:00:00Z`,
    });
  const save = async (transcript) =>
    saveBlock({ session: await openSession({ path: transcript.save() }), inventory: EMPTY_INVENTORY });
  const rulesIn = (text) => /### Standing Rules\n((?:.+\n)*)/.exec(text)[1];

  it('keep the first rules, decision and dead end once each, revoked rules revoked, and the budget', async () => {
    const project = projectOf(sandbox.project);
    const first = fresh(0)
      .human('Build the orders API. Never edit the generated client. Answer in French.')
      .reply('I chose SQLite over Postgres because the shop runs on one machine.')
      .human('Always run the linter before committing. Never use default exports.')
      .reply('I tried batching the inserts, but that did not work because the driver locks the table.');
    const { file } = await save(first);
    edit(file, /- Never use default exports.*/, '- Keep every migration reversible.');

    for (const [index, topic] of TOPICS.entries()) {
      const { text } = await resumeText(project);
      assert.ok(Buffer.byteLength(text) <= 9500);
      const next =
        index % 2 === 0
          ? fresh(index + 1)
              .human(text)
              .reply('Ready.')
          : fresh(index + 1).hook(`Session Distiller restored the saved state.\n\n${text}`);
      if (index === 2) next.human('You no longer need to run the linter before committing.').reply('Understood.');
      next.human(`Add the ${topic} endpoint, with paging and a test for each of its error cases.`);
      for (let part = 0; part < 15; part++) next.edit(`src/${topic}/handler-${part}.ts`);
      next.reply(
        `I decided to cache ${topic} in memory because they rarely change. Listing ${topic} takes ${index + 11} ms.`,
      );
      const saved = await save(next);

      assert.equal(saved.name, 'project/main');
      for (const shown of [saved.text, (await resumeText(project)).text]) {
        const rules = rulesIn(shown);
        for (const rule of ['generated client', 'in French', 'migration reversible'])
          assert.equal(count(rules, rule), 1, shown);
        assert.doesNotMatch(shown, /default exports|Asked: "Resuming|State:\*\* Resuming/);
        assert.equal(count(rules, 'Always run the linter'), index < 2 ? 1 : 0, shown);
      }
    }

    const [block, ...others] = await listBlocks(project);
    const prose = read(file).replace(block.text, '');
    for (const fact of ['chose SQLite', 'batching the inserts']) {
      assert.deepEqual([count(prose, fact), count(block.text, fact)], [1, 1], read(file));
    }
    const bullets = read(file).match(/^- .*/gm);
    assert.deepEqual([others, bullets], [[], [...new Set(bullets)]]);
    const { text } = await resumeText(project);
    assert.ok(Buffer.byteLength(block.text) > 9500 && Buffer.byteLength(text) <= 9500);
    assert.match(text, /vouchers endpoint/);
  });
});
