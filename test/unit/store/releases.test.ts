import assert from 'node:assert/strict';
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findBlock, openBlock } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { distillHome } from '../../../src/store/home';
import { projectOf } from '../../../src/store/project';
import { restoreVersions } from '../../../src/workflows/curate';
import { count, read } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { fixture, useSandbox } from '../../harness/sandbox';

// Each fixture was written by that release's own command line, so it is never written anew. `first.jsonl` is the
// session that saved twice, with one rule dropped, one added by command and one reworded in the block. A second session
// left a snapshot and a proposal.
for (const version of ['0.1.0', '0.2.0', '0.3.0', '0.4.0', '0.5.0', '0.6.0']) {
  describe(`a store that version ${version} wrote`, () => {
    const sandbox = useSandbox();
    const RULES = ['Never edit the generated client by hand.', 'Show amounts in euros.', 'Use spaces.'];
    let cwd, project, first;
    const distill = (...args) => {
      const { status, stdout, stderr } = sandbox.distill(args, { cwd });
      assert.equal(status, 0, stderr);
      return stdout;
    };
    const rulesOf = (transcript) =>
      JSON.parse(distill('rules', '--transcript', transcript, '--json'))
        .rules.map(({ text }) => text)
        .sort();
    const handLines = async () =>
      (await openBlock(project, await findBlock(project, 'shop/paging'))).lines
        .filter(({ byHand }) => byHand)
        .map(({ text }) => text);

    beforeEach(() => {
      mkdirSync((cwd = join(sandbox.folder, 'shop')));
      project = projectOf(cwd);
      const stored = (name) => fixture(`store/${version}/${name}`);
      cpSync(stored('project'), project.folder, { recursive: true });
      cpSync(stored('rules'), join(distillHome(), 'rules'), { recursive: true });
      first = sandbox.write('first.jsonl', read(stored('first.jsonl')).replaceAll('/home/ada/shop', cwd));
    });

    it('resumes its block, and hands its ledger on', async () => {
      const text = distill('resume', 'paging');
      assert.match(
        text,
        /Add paging[^]*Run `npm test` next[^]*page 2 is empty[^]*chose cursors[^]*orders\.js[^]*41\.7 ms/,
      );
      assert.deepEqual(await handLines(), ['- Use spaces.']);
      const next = new ClaudeTranscript({ cwd, id: 'next' }).human(text).reply('Ready.').save();
      assert.deepEqual(rulesOf(next), RULES);
      assert.match(distill('checkpoint', '--transcript', next, '--mode', 'comprehensive'), /41\.7 ms/);
    });

    it('keeps its rule edits, hand edits, workstream and lifted facts through a save', async () => {
      assert.deepEqual(rulesOf(first), RULES);
      distill('save', '--transcript', first);
      const { text, entry } = await findBlock(project, 'shop/paging');
      const [, rules] = /### Standing Rules\n([^#]*)\n\n/.exec(text);
      assert.equal(rules, `- ${RULES[0]} [L1]\n- Use spaces.\n- Show amounts in euros. [edit]`);
      assert.match(text, /Run `npm test` next/);
      assert.deepEqual([entry.blocks.length, count(entry.text, '· Decision ·')], [1, 1]);
    });

    it('restores its history', async () => {
      await restoreVersions(project, await versionsOf(project, 'shop/paging'));
      assert.match((await findBlock(project, 'shop/paging')).text, /as of turn 1[^]*- Always use tabs\. \[L1\]/);
      assert.deepEqual(await handLines(), []);
    });

    it('finds and resumes its snapshot', () => {
      const [{ name }] = JSON.parse(distill('search', 'rounding', '--json'));
      assert.match(distill('resume', name), /### Standing Rules\n.*generated client.*\n- Always round half up\./);
    });

    it('accepts the proposal in its inbox', () => {
      assert.match(distill('skills', 'list'), /shop-conventions/);
      distill('skills', 'accept', 'shop-conventions');
      assert.match(read(join(cwd, '.agents/skills/shop-conventions/SKILL.md')), /Never edit the generated client/);
    });
  });
}
