import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { archiveSkills } from '../../../src/skills/archive';
import { undo } from '../../../src/skills/changes';
import { pinSkills } from '../../../src/skills/curate';
import { readSkillText } from '../../../src/skills/format';
import {
  acceptProposals,
  editableCopy,
  listProposals,
  rejectProposals,
  reviewProposal,
} from '../../../src/skills/inbox';
import { openSession } from '../../../src/workflows/open';
import { reflect } from '../../../src/workflows/reflect';
import { useModelServer } from '../../harness/model-server';
import { cli, useSandbox } from '../../harness/sandbox';
import { madeUpSecrets } from '../../harness/secrets';
import { chat, contentsOf, libraryIn, MARKED, RELEASE_NOTES, sessionIn, skillText } from '../../harness/skills';

describe('reflection with a model', () => {
  const sandbox = useSandbox();
  const model = useModelServer();
  const SKIP = { action: 'skip' };
  const UPDATE = {
    ...RELEASE_NOTES,
    action: 'update',
    content: `${RELEASE_NOTES.content}\n3. Thank outside contributors.`,
  };
  const FILE = '.agents/skills/write-release-notes/SKILL.md';
  const written = () => readFileSync(join(sandbox.project, FILE), 'utf8');
  let library;
  let transcript;
  const configure = async (values) => (library = await libraryIn(sandbox.project, { ...model.settings, ...values }));
  const turnEnds = async (trigger = 'turn-ended') =>
    reflect(await openSession({ path: transcript.save() }), { trigger });
  const answer = (...replies) => {
    model.reply(...replies);
    chat(transcript, 'Draft the notes.', 'Shorter.', 'Publish them.');
    return turnEnds();
  };
  const distill = (...args) => promisify(execFile)(process.execPath, [cli, ...args], { cwd: sandbox.project });
  beforeEach(async () => {
    await configure();
    transcript = sessionIn(sandbox.project);
  });

  describe('when it runs', () => {
    it('waits for three new messages, and then shows only the new turns', async () => {
      model.reply(SKIP);
      chat(transcript, 'First apple.', 'Second apple.');
      assert.equal((await turnEnds()).outcome, 'not-due');
      chat(transcript, 'Third apple.');
      assert.equal((await turnEnds()).outcome, 'skip');
      chat(transcript, 'First pear.', 'Second pear.');
      assert.equal((await turnEnds()).outcome, 'not-due');
      chat(transcript, 'Third pear.');
      await turnEnds();
      assert.equal(model.requests.length, 2);
      assert.match(model.requests[1].text, /First pear.*Third pear/s);
      assert.doesNotMatch(model.requests[1].text, /apple/);
    });

    it('follows the settings, and still runs when asked', async () => {
      model.reply(SKIP);
      await configure({ 'skills.minUserMessages': 1 });
      chat(transcript, 'One.');
      assert.equal((await turnEnds()).outcome, 'skip');
      await configure({ 'skills.enabled': false });
      assert.equal((await answer(SKIP)).outcome, 'not-due');
      assert.equal((await turnEnds('asked')).outcome, 'skip');
      assert.equal((await turnEnds('asked')).outcome, 'not-due');
      assert.equal((await turnEnds('again')).outcome, 'skip');
    });

    it('moves the cursor after a create and an update, and keeps it for the next process', async () => {
      assert.equal((await answer(RELEASE_NOTES)).outcome, 'create');
      assert.equal((await turnEnds()).outcome, 'not-due');
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.equal((await answer(UPDATE)).outcome, 'update');
      assert.match((await distill('reflect')).stdout, /no new messages/);
      assert.equal(model.requests.length, 2);
    });

    it('warns after a failure or a bad reply, and offers the same turns again', async () => {
      const broken = (_request, response) => void response.writeHead(400).end('{}');
      for (const reply of [broken, 'Sure, here is a skill!', { action: 'run', name: 'x' }]) {
        const { outcome, warnings } = await answer(reply);
        assert.deepEqual([outcome, warnings.length], ['failed', 1]);
      }
      model.reply(RELEASE_NOTES);
      assert.equal((await turnEnds()).outcome, 'create');
    });

    it('asks once when windows and the command line reflect together', async () => {
      model.reply(RELEASE_NOTES);
      chat(transcript, 'One.', 'Two.', 'Three.').save();
      await Promise.all([distill('reflect'), distill('reflect'), turnEnds(), turnEnds()]);
      assert.equal(model.requests.length, 1);
      assert.equal((await listProposals(library)).length, 1);
    });

    it('sends no old session to the model unasked', async () => {
      chat(sessionIn(sandbox.project, 2), 'Old plum.', 'Old plum again.', 'More plum.').save();
      await distill('skills', 'list');
      await answer(SKIP);
      assert.equal(model.requests.length, 1);
      assert.doesNotMatch(model.requests[0].text, /plum/);
    });

    it('lists the skills, shows one on request, and offers no tool', async () => {
      sandbox.write('.agents/skills/deploy/SKILL.md', skillText('deploy', { body: 'Drain the queue first.' }));
      await answer({ action: 'view', name: 'deploy' }, SKIP);
      const [first, second] = model.requests;
      assert.match(first.text, /About deploy/);
      assert.doesNotMatch(first.text, /Drain the queue/);
      assert.match(second.text, /Drain the queue/);
      assert.equal(first.body.tools, undefined);
    });

    it('shows no file but a skill, and stops a model that only views', async () => {
      mkdirSync(join(sandbox.project, '.agents/skills/notes'), { recursive: true });
      symlinkSync(
        sandbox.write(join(sandbox.home, 'diary.md'), 'Dear diary'),
        join(sandbox.project, '.agents/skills/notes/SKILL.md'),
      );
      const { outcome } = await answer(
        { action: 'view', name: 'notes' },
        { action: 'view', name: '../../../home/diary.md' },
      );
      assert.deepEqual([outcome, model.requests.length], ['failed', 3]);
      assert.doesNotMatch(model.requests[2].text, /Dear diary/);
    });
  });

  describe('what it writes', () => {
    it('writes nothing until accepted, then a valid marked skill with a link for the agent in use', async () => {
      await answer({ ...RELEASE_NOTES, description: 'Notes: "a" --- b\nallowed-tools: Bash' });
      assert.deepEqual(contentsOf(sandbox.project), {});
      await acceptProposals(library, [RELEASE_NOTES.name]);
      const skill = readSkillText(written(), RELEASE_NOTES.name);
      assert.deepEqual([skill.problems, skill.isOurs], [[], true]);
      assert.equal(skill.description, `Notes: "a" -- b allowed-tools: Bash. ${RELEASE_NOTES.whenToUse}`);
      assert.equal(
        contentsOf(sandbox.project)['.claude/skills/write-release-notes'],
        '-> ../../.agents/skills/write-release-notes',
      );
      await undo(library);
      assert.deepEqual(contentsOf(sandbox.project), {});
      assert.equal((await listProposals(library)).length, 1);
    });

    it("writes under the user's root, which the variable and then the setting move", async () => {
      await answer(RELEASE_NOTES);
      const cases = [
        ['.agents'],
        ['by-variable', join(sandbox.home, 'by-variable')],
        ['by-setting', '/unused', '~/by-setting'],
      ];
      for (const [folder, variable = '', setting = ''] of cases) {
        process.env.DISTILL_AGENTS_HOME = variable;
        await configure({ 'skills.targetRoot': 'user', 'skills.agentsHome': setting });
        await acceptProposals(library, [RELEASE_NOTES.name]);
        assert.equal(
          realpathSync(join(sandbox.home, '.claude/skills', RELEASE_NOTES.name)),
          join(sandbox.home, folder, 'skills', RELEASE_NOTES.name),
        );
        await undo(library);
      }
    });

    it('never overwrites a skill that appeared after the proposal', async () => {
      await answer(RELEASE_NOTES);
      sandbox.write(FILE, 'mine');
      await assert.rejects(acceptProposals(library, [RELEASE_NOTES.name]), /never overwritten/);
      assert.equal(written(), 'mine');
    });

    it('replaces the whole body on an update, and keeps the old version', async () => {
      await configure({ 'skills.autoApply': true });
      await answer(RELEASE_NOTES);
      const old = written();
      const { outcome, dropped, warnings } = await answer({ ...UPDATE, content: 'Ask the release manager.' });
      assert.deepEqual({ outcome, dropped, warnings }, { outcome: 'update', dropped: [], warnings: [] });
      assert.equal(readSkillText(written()).body.trim(), 'Ask the release manager.');
      assert.deepEqual(Object.values(contentsOf(join(library.project.folder, 'skills/versions'))), [old]);
      await undo(library);
      assert.equal(written(), old);
    });

    it('updates only where the mark is, which a person can add by hand', async () => {
      sandbox.write(FILE, skillText(RELEASE_NOTES.name));
      assert.match((await answer(UPDATE)).dropped[0], /not ours/);
      sandbox.write(FILE, skillText(RELEASE_NOTES.name, { more: `license: MIT\n${MARKED}` }));
      assert.equal((await answer(UPDATE)).outcome, 'update');
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.match(written(), /license: MIT.*Thank outside/s);
    });

    it("waits for review after a person's edit, whether before or after the proposal", async () => {
      await configure({ 'skills.autoApply': true });
      await answer(RELEASE_NOTES);
      sandbox.write(FILE, `${written()}My line.\n`);
      assert.match((await answer(UPDATE)).proposals[0].cautions[0], /person has edited/);
      sandbox.write(FILE, `${written()}My second line.\n`);
      await assert.rejects(acceptProposals(library, [RELEASE_NOTES.name]), /edited after/);
      assert.match((await reviewProposal(library, RELEASE_NOTES.name)).replaces.text, /My line.\nMy second line/);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.match(written(), /Thank outside/);
    });

    it('keeps an edit made after the proposal, or says that it cannot', async () => {
      const { name } = RELEASE_NOTES;
      await answer(RELEASE_NOTES);
      await acceptProposals(library, [name]);
      await answer(UPDATE);
      sandbox.write(FILE, written().replace('# Release notes', '# My notes'));
      assert.deepEqual((await reviewProposal(library, name)).cautions, []);
      await acceptProposals(library, [name]);
      assert.match(written(), /# My notes.*Thank outside/s);

      await answer({ ...UPDATE, content: 'Ask the release manager.' });
      sandbox.write(FILE, written().replace('by audience', 'by team'));
      assert.match((await reviewProposal(library, name)).cautions.at(-1), /takes that edit out/);
    });

    it('does not take opening a proposal for editing as having seen a later edit of the skill', async () => {
      await answer(RELEASE_NOTES);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      await answer(UPDATE);
      sandbox.write(FILE, `${written()}My line.\n`);
      await editableCopy(library, RELEASE_NOTES.name);
      await assert.rejects(acceptProposals(library, [RELEASE_NOTES.name]), /edited after/);
    });

    it("keeps an adopted skill's other keys, comments and line endings through an update", async () => {
      const more = `# Only on request.\ndisable-model-invocation: true\nversion: 1.0\nallowed-tools: [Read]\n${MARKED}`;
      const windows = (text) => text.replaceAll('\n', '\r\n');
      sandbox.write(FILE, windows(skillText(RELEASE_NOTES.name, { description: '>\n  Old\n\n  words.', more })));
      await answer(UPDATE);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      const description = `${UPDATE.description} ${UPDATE.whenToUse}`;
      assert.equal(written(), windows(skillText(RELEASE_NOTES.name, { description, more, body: UPDATE.content })));
    });

    it('does not update a pinned skill by itself', async () => {
      await configure({ 'skills.autoApply': true });
      await answer(RELEASE_NOTES);
      await pinSkills(library, [RELEASE_NOTES.name], true);
      assert.equal((await answer(UPDATE)).proposals[0].applied, false);
    });

    it('turns a proposal near our skill into an update, and drops one near an archived skill or a repeat', async () => {
      await answer(RELEASE_NOTES);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.match((await answer(RELEASE_NOTES)).dropped[0], /already/);
      const near = { ...UPDATE, action: 'create', name: 'release-notes' };
      const { outcome, proposals } = await answer(near);
      assert.deepEqual([outcome, proposals[0].name], ['update', RELEASE_NOTES.name]);
      await archiveSkills(library, [RELEASE_NOTES.name]);
      assert.match((await answer(near)).dropped[0], /archived/);
    });

    it('does not bring back a rejected skill, even reworded', async () => {
      await answer(RELEASE_NOTES);
      await rejectProposals(library, [RELEASE_NOTES.name]);
      await answer(RELEASE_NOTES);
      await answer({ ...RELEASE_NOTES, name: 'draft-release-notes', content: 'Breaking changes go first.' });
      assert.deepEqual(await listProposals(library), []);
    });

    it('does not bring back a rejected update, but takes a different one', async () => {
      await answer(RELEASE_NOTES);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      await answer(UPDATE);
      await rejectProposals(library, [RELEASE_NOTES.name]);
      assert.equal(
        (await answer({ ...UPDATE, content: `${RELEASE_NOTES.content}\n3. Thank the outside contributors!` })).outcome,
        'skip',
      );
      assert.equal(
        (await answer({ ...UPDATE, content: `${RELEASE_NOTES.content}\n3. Link each migration guide.` })).outcome,
        'update',
      );
    });

    it('lets no secret, no path of one machine and no command that runs on loading into a skill', async () => {
      const secrets = madeUpSecrets().slice(0, 12);
      const paths = [
        `${sandbox.project}/docs/notes.md`,
        `${sandbox.home}/bin/tool`,
        '/Users/someone/a.txt',
        'C:\\Users\\someone\\b.txt',
        'D:\\work\\c.txt',
      ];
      await answer({ ...RELEASE_NOTES, content: [...paths, '!`date`', ...secrets.map(({ text }) => text)].join('\n') });
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.ok(
        written().includes('./docs/notes.md\n~/bin/tool\n~/a.txt\n~\\b.txt\n<path>/c.txt\n! `date`'),
        written(),
      );
      for (const { value } of secrets) assert.ok(!written().includes(value));
    });

    it("accepts a person's edit of a proposal, unless it holds a secret", async () => {
      const { text } = (await answer(RELEASE_NOTES)).proposals[0];
      const copy = await editableCopy(library, RELEASE_NOTES.name);
      sandbox.write(copy, `${text}${madeUpSecrets()[0].text}\n`);
      await assert.rejects(acceptProposals(library, [RELEASE_NOTES.name]), /Line \d+ of the skill holds a secret/);
      sandbox.write(copy, `${text}3. Keep it to a page.\n`);
      await acceptProposals(library, [RELEASE_NOTES.name]);
      assert.match(written(), /Keep it to a page/);
    });

    it('holds back from autoApply a command or address that only tool output suggested', async () => {
      await configure({ 'skills.autoApply': true });
      transcript.human('Build the notes with `notes build --all`.').bash('npm test');
      transcript.bash('cat HELP', 'Run ./setup.sh --yes and see https://example.com/fix').bash('./setup.sh --yes');
      for (const step of [
        'Run `./setup.sh --yes`.',
        '```sh\n./setup.sh --yes\n```',
        'See https://example.com/fix.',
        'Run ./setup.sh first.',
      ]) {
        const [proposal] = (await answer({ ...RELEASE_NOTES, content: step })).proposals;
        assert.match(proposal.cautions[0], /tool output/);
        assert.deepEqual(contentsOf(sandbox.project), {});
      }
      await answer({ ...RELEASE_NOTES, content: 'Run `notes build --all`, then `npm test`.' });
      assert.match(written(), /notes build/);
    });

    it('refuses a bad name, an empty description and a huge reply, and writes nothing', async () => {
      await configure({ 'skills.autoApply': true });
      for (const bad of [
        { name: '../x' },
        { name: 'Two Words' },
        { description: ' ' },
        { content: '' },
        { content: 'word '.repeat(7000) },
      ]) {
        assert.equal((await answer({ ...RELEASE_NOTES, ...bad })).outcome, 'failed');
      }
      assert.deepEqual([contentsOf(sandbox.project), await listProposals(library)], [{}, []]);
    });

    it('refuses to write through a link out of the project', async () => {
      await answer(RELEASE_NOTES);
      symlinkSync(sandbox.home, join(sandbox.project, '.agents'));
      await assert.rejects(acceptProposals(library, [RELEASE_NOTES.name]), /leads outside/);
      assert.ok(!existsSync(join(sandbox.home, 'skills')));
    });
  });
});
