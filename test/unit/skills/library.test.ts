import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { archiveSkills, restoreSkills } from '../../../src/skills/archive';
import { listChanges, undo } from '../../../src/skills/changes';
import { adoptSkills, editSkill, mergeSkills, moveSkills, pinSkills, renameSkill } from '../../../src/skills/curate';
import { readSkillText, renderSkill } from '../../../src/skills/format';
import { acceptProposals, storeProposal } from '../../../src/skills/inbox';
import { overviewOf, summaryOf } from '../../../src/skills/overview';
import { DistillError } from '../../../src/errors';
import { useSandbox } from '../../harness/sandbox';
import { contentsOf, libraryIn, MARKED, sessionIn, skillText } from '../../harness/skills';

describe('the skill library', () => {
  const sandbox = useSandbox();
  const at = (name) => join(sandbox.project, '.agents/skills', name);
  const add = (name, text = skillText(name)) => sandbox.write(join(at(name), 'SKILL.md'), text);
  const textOf = (name) => readFileSync(join(at(name), 'SKILL.md'), 'utf8');
  const link = (target, name) => {
    mkdirSync(dirname(join(sandbox.project, name)), { recursive: true });
    symlinkSync(target, join(sandbox.project, name));
  };
  const linked = (name) => link(`../../.agents/skills/${name}`, `.claude/skills/${name}`);
  const listed = async (now) => {
    const { distilled, other } = await overviewOf(library, now);
    return Object.fromEntries([...distilled, ...other].map((skill) => [skill.name, skill]));
  };
  const flagsOf = (skill) => skill.flags.map(({ kind, detail }) => `${kind}: ${detail}`).join('\n');
  const everything = () =>
    [sandbox.project, join(sandbox.home, '.agents'), join(sandbox.home, '.claude/skills')].map((folder) =>
      contentsOf(folder),
    );
  let library;
  beforeEach(async () => (library = await libraryIn(sandbox.project)));

  it("lists every agent's folders of the project and the user, and a linked skill once", () => {
    add('ours', skillText('ours', { more: MARKED }));
    linked('ours');
    add('group/nested', skillText('nested'));
    sandbox.write('.codex/skills/theirs/SKILL.md', skillText('another-name'));
    sandbox.write(join(sandbox.home, '.claude/skills/personal/SKILL.md'), skillText('personal'));
    link('.', '.agents/skills/loop');
    const { distilled, other } = JSON.parse(sandbox.distill(['skills', 'list', '--json']).stdout);
    assert.deepEqual(
      distilled.map(({ name }) => name),
      ['ours'],
    );
    assert.deepEqual(
      other.map(({ scope, name }) => `${scope}:${name}`),
      ['project:nested', 'user:personal', 'project:theirs'],
    );
  });

  it('lists a broken skill with its problem, runs nothing in it and leaves it byte for byte', async () => {
    const ran = join(sandbox.folder, 'ran');
    const broken = {
      empty: ['', /no front matter/],
      unclosed: ['---\nname: unclosed\n', /no closing/],
      yaml: ['---\nname: [\n---\n', /not valid YAML/],
      script: [`---js\n{name: require('fs').writeFileSync(${JSON.stringify(ran)}, '')}\n---\n`, /no front matter/],
      titled: [`# Title\n\n${skillText('titled')}`, /first line/],
      keys: [skillText('keys', { more: 'version: 2\n' }), /no key version/],
      silent: [skillText('silent', { description: '' }), /description is empty/],
      misnamed: [skillText('other'), /not its folder's/],
      binary: [Buffer.from([0, 255, 254, 1]), /not UTF-8/],
      huge: ['x'.repeat(1_000_001), /over 1 MB/],
    };
    for (const [name, [text]] of Object.entries(broken)) add(name, text);
    link('nowhere', '.agents/skills/dangling/SKILL.md');
    const before = everything();
    const skills = await listed();
    for (const [name, [, problem]] of Object.entries(broken)) assert.match(flagsOf(skills[name]), problem);
    assert.match(flagsOf(skills.dangling), /leads nowhere/);
    assert.deepEqual([everything(), existsSync(ran)], [before, false]);
  });

  it('names the line and the slip that keeps front matter from being read', async () => {
    for (const [more, problem] of [
      ['license:\u00a0MIT\n', /line 4 has a no-break space/],
      ['metadata:\n\u00a0\u00a0owner: web\n  team: a\n', /line 5 has a no-break space/],
      ['metadata:\n\towner: web\n', /line 5 is indented with a tab/],
      ['compatibility: Needs: git\n', /line 4 has ": " in its value/],
    ]) {
      add('one', skillText('one', { more }).replaceAll('\n', '\r\n'));
      assert.match(flagsOf((await listed()).one), problem);
    }
    await assert.rejects(adoptSkills(library, ['one']), /line 4 has ": " in its value/);
    add('one', skillText('one', { description: '"Use when: 5\u00a0km."' }));
    assert.deepEqual((await listed()).one.flags, []);
  });

  it('adopts and renames whatever the spelling of the keys', async () => {
    add('one', '---\n"name" : one\ndescription: One.\nmetadata: # ours\n\n# who\n    owner: web\n---\nSteps.\n');
    await adoptSkills(library, ['one']);
    await renameSkill(library, 'one', 'new-one');
    assert.equal(
      textOf('new-one'),
      '---\nname: new-one\ndescription: One.\nmetadata: # ours\n    distilled-by: session-distiller\n\n# who\n    owner: web\n---\nSteps.\n',
    );
  });

  it('tells code from prose around a fence inside a fence', async () => {
    const body =
      '````md\n```sh\nscripts/inner.sh\n```\n````\n~~~\n```\n~~~\nSay scripts/prose.sh, see [it](assets/a.md).';
    add('one', skillText('one', { body }));
    assert.equal(flagsOf((await listed()).one), 'missing: It names what is not there: scripts/inner.sh, assets/a.md.');
  });

  it('flags a stale skill unless it is pinned, a near-duplicate, and a file or script that is gone', async () => {
    const description = 'Deploys the shop to staging and checks its health page.';
    const file = add('deploy-staging', skillText('deploy-staging', { description }));
    add('staging-deploy', skillText('staging-deploy', { description }));
    add(
      'seed',
      skillText('seed', { body: 'Run `scripts/here.sh`, `scripts/gone.sh`, `npm run kept` and `npm run lost`.' }),
    );
    sandbox.write('scripts/here.sh', '');
    sandbox.write('package.json', '{"scripts":{"kept":"true"}}');
    const skills = await listed();
    assert.equal(flagsOf(skills['deploy-staging']), 'duplicate: It is much like project:staging-deploy.');
    assert.equal(flagsOf(skills.seed), 'missing: It names what is not there: scripts/gone.sh, npm run lost.');
    assert.equal(summaryOf(skills.seed), 'broken reference · project · no load seen');
    await pinSkills(library, ['seed'], true);
    const later = await listed(statSync(file).mtimeMs + 61 * 86_400_000);
    assert.match(flagsOf(later['deploy-staging']), /^stale/);
    assert.doesNotMatch(flagsOf(later.seed), /stale/);
    assert.deepEqual((await overviewOf(library)).archived, []);
  });

  it('counts loads from the transcripts, each once however often they are read', () => {
    add('deploy');
    sessionIn(sandbox.project, 1).human('Ship it.').skill('deploy').skill('deploy').reply('Done.').save();
    const second = sessionIn(sandbox.project, 2)
      .human('Again.')
      .bash('cat .agents/skills/deploy/SKILL.md')
      .reply('Done.');
    second.save();
    assert.match(sandbox.distill(['skills']).stdout, /deploy {2}\(project · 3 loads, last 2026-03-02\)/);
    second.human('Thanks.').save();
    assert.match(sandbox.distill(['skills']).stdout, /3 loads/);
  });

  it('counts printing a skill as loading it, but not searching it or failing to print it', () => {
    for (const name of ['printed', 'paged', 'searched', 'absent']) add(name);
    sessionIn(sandbox.project)
      .human('Ship it.')
      .bash('cat ".agents/skills/printed/SKILL.md" && ls')
      .bash("sed -n '1,200p' .agents/skills/paged/SKILL.md")
      .bash('grep -n deploy .agents/skills/searched/SKILL.md')
      .bash('cat .agents/skills/absent/SKILL.md', 'cat: Permission denied', 1)
      .reply('Done.')
      .save();
    const loaded = sandbox.distill(['skills']).stdout.match(/\w+(?= {2}\(project · 1 load)/g);
    assert.deepEqual(loaded, ['paged', 'printed']);
  });

  it('adopts and renames a file saved on Windows, changing only that line', async () => {
    const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    add('old-name', windows(skillText('old-name', { more: '# a comment\nmetadata:\n    owner: web\n' })));
    linked('old-name');
    await adoptSkills(library, ['old-name']);
    await renameSkill(library, 'old-name', 'new-name');
    const more = '# a comment\nmetadata:\n    distilled-by: session-distiller\n    owner: web\n';
    assert.equal(textOf('new-name'), windows(skillText('old-name', { more }).replace('old-name', 'new-name')));
    assert.equal(realpathSync(join(sandbox.project, '.claude/skills/new-name')), at('new-name'));
  });

  it('merges text and files into the first skill, and archives the rest', async () => {
    add('one');
    add('two');
    sandbox.write(join(at('two'), 'scripts/go.sh'), 'go');
    await mergeSkills(library, ['one', 'two']);
    assert.equal(textOf('one'), `${skillText('one')}\n## two\n\nAbout two.\n\nSteps of two.\n`);
    assert.equal(contentsOf(at('one'))['scripts/go.sh'], 'go');
    assert.deepEqual(
      (await overviewOf(library)).archived.map(({ name }) => name),
      ['two'],
    );
  });

  it('moves a skill to the user with its pin and its link, and restores what it archived', async () => {
    add('one');
    linked('one');
    await pinSkills(library, ['one'], true);
    await moveSkills(library, ['one']);
    const { scope, pinned, links } = (await listed()).one;
    assert.deepEqual([scope, pinned, links], ['user', true, [join(sandbox.home, '.claude/skills/one')]]);
    const before = everything();
    await archiveSkills(library, ['one']);
    assert.deepEqual(everything(), [{}, {}, {}]);
    await restoreSkills(library, ['one']);
    assert.deepEqual(everything(), before);
  });

  const newcomers = {
    accepted: async () => {
      await storeProposal(library, { id: 'one-1', name: 'one', text: skillText('one'), evidence: [] });
      await acceptProposals(library, ['one']);
    },
    renamed: () => (add('two'), renameSkill(library, 'two', 'one')),
    moved: () => {
      sandbox.write(join(sandbox.home, '.agents/skills/one/SKILL.md'), skillText('one'));
      return moveSkills(library, ['user:one']);
    },
  };
  for (const [how, arrive] of Object.entries(newcomers)) {
    it(`does not pass the pin of a deleted skill to one that is ${how} into its place`, async () => {
      add('one');
      await pinSkills(library, ['one'], true);
      rmSync(at('one'), { recursive: true });
      await arrive();
      assert.equal((await listed()).one.pinned, false);
    });
  }

  it('archives a pin with its skill, and not for a namesake to inherit', async () => {
    add('one');
    await pinSkills(library, ['one'], true);
    await archiveSkills(library, ['one']);
    await undo(library);
    assert.equal((await listed()).one.pinned, true);
    await archiveSkills(library, ['one']);
    add('one');
    assert.equal((await listed()).one.pinned, false);
    await renameSkill(library, 'one', 'two');
    await restoreSkills(library, ['one']);
    const { one, two } = await listed();
    assert.deepEqual([one.pinned, two.pinned], [true, false]);
  });

  it('keeps a skill pinned when its twin in another folder is archived or renamed', async () => {
    add('one');
    await pinSkills(library, ['one'], true);
    for (const act of [(twin) => archiveSkills(library, [twin]), (twin) => renameSkill(library, twin, 'two')]) {
      await act(sandbox.write('.claude/skills/one/SKILL.md', skillText('one')));
      assert.equal((await listed()).one.pinned, true);
    }
  });

  it('changes all of several skills or none', async () => {
    add('good');
    add('plain', 'No front matter.');
    const before = everything();
    await assert.rejects(adoptSkills(library, ['good', 'plain']), /no front matter/);
    await assert.rejects(renameSkill(library, 'good', '../x'), /lower-case/);
    await assert.rejects(renameSkill(library, 'good', 'plain'), /exists already/);
    assert.deepEqual([everything(), await listChanges(library)], [before, []]);
  });

  it('lists a skill that is linked in from elsewhere, and does not change it', async () => {
    const file = sandbox.write(join(sandbox.folder, 'elsewhere/SKILL.md'), skillText('outside'));
    link(dirname(file), '.agents/skills/outside');
    assert.deepEqual(Object.keys(await listed()), ['outside']);
    for (const action of [adoptSkills, archiveSkills, moveSkills])
      await assert.rejects(action(library, ['outside']), /link out/);
    assert.equal(readFileSync(file, 'utf8'), skillText('outside'));
  });

  it('does not undo over a later edit by hand', async () => {
    add('one');
    await adoptSkills(library, ['one']);
    add('one', 'Mine now.');
    await assert.rejects(undo(library), /changed in the meantime/);
    assert.equal(textOf('one'), 'Mine now.');
  });

  it('does not undo a merge over a later edit of a file that it copied', async () => {
    add('one');
    add('two');
    sandbox.write(join(at('two'), 'notes.md'), 'Old.');
    await mergeSkills(library, ['one', 'two']);
    sandbox.write(join(at('one'), 'notes.md'), 'Mine now.');
    const before = everything();
    await assert.rejects(undo(library), /notes\.md has changed in the meantime/);
    assert.deepEqual(everything(), before);
  });

  it('leaves a read-only skill as it is', async () => {
    chmodSync(add('one'), 0o444);
    add('two');
    const before = everything();
    await assert.rejects(adoptSkills(library, ['one']), /read-only/);
    await assert.rejects(editSkill(library, 'one', 'New.'), /read-only/);
    await assert.rejects(mergeSkills(library, ['one', 'two']), /read-only/);
    assert.deepEqual(everything(), before);
  });

  it('merges a description where the steps are the same, and names the file that it cannot merge', async () => {
    add('one');
    add('twin', skillText('twin', { body: 'Steps of one.' }));
    add('latin', Buffer.from(skillText('latin', { body: 'Café.' }), 'latin1'));
    add('local', skillText('local', { body: 'First.\nRun /home/someone/go.' }));
    await assert.rejects(mergeSkills(library, ['one', 'latin']), /latin.SKILL\.md is not UTF-8/);
    await assert.rejects(mergeSkills(library, ['one', 'local']), /Line 7 of .*local.SKILL\.md holds a path/);
    await mergeSkills(library, ['one', 'twin']);
    assert.equal(textOf('one'), `${skillText('one')}\n## twin\n\nAbout twin.\n`);
  });

  it('moves no skill where that would break a link in it or to its file', async () => {
    for (const name of ['one', 'two']) add(name);
    sandbox.write(join(sandbox.project, 'guide.md'), 'Guide.');
    link('../../../guide.md', '.agents/skills/one/guide.md');
    link('../../../.agents/skills/two/SKILL.md', '.claude/skills/alias/SKILL.md');
    const before = everything();
    await assert.rejects(moveSkills(library, ['one']), /guide\.md would break/);
    await assert.rejects(renameSkill(library, 'two', 'three'), /alias.SKILL\.md would break/);
    assert.deepEqual(everything(), before);
    await renameSkill(library, 'one', 'four');
    await mergeSkills(library, ['two', 'four']);
    assert.equal(readFileSync(join(at('two'), 'guide.md'), 'utf8'), 'Guide.');
  });

  it('lists the folders of two skills that nothing else tells apart, and takes the path of a file', () => {
    add('one');
    const file = sandbox.write(join(sandbox.project, '.claude/skills/one/SKILL.md'), skillText('one'));
    const lines = sandbox
      .distill(['skills'])
      .stdout.split('\n')
      .map((line) => line.trim());
    assert.ok(lines.includes(at('one')) && lines.includes(dirname(file)));
    assert.match(sandbox.distill(['skills', 'archive', file]).stdout, /Archived one/);
    assert.equal(textOf('one'), skillText('one'));
  });

  it('undoes any series of actions back to the same bytes', async () => {
    for (const name of ['one', 'two', 'three']) add(name);
    linked('one');
    sandbox.write(join(at('two'), 'scripts/go.sh'), 'go');
    const before = everything();
    const name = fc.constantFrom('one', 'two', 'three', 'four');
    const action = fc.constantFrom(
      (one, other) => renameSkill(library, one, other),
      (one) => editSkill(library, one, skillText(one, { body: 'Edited.' })),
      ...[mergeSkills, moveSkills].map((act) => (one, other) => act(library, [one, other])),
      ...[adoptSkills, archiveSkills, restoreSkills].map((act) => (one) => act(library, [one])),
    );
    const property = fc.asyncProperty(
      fc.array(fc.tuple(action, name, name), { minLength: 4, maxLength: 8 }),
      async (series) => {
        for (const [act, one, other] of series)
          await act(one, other).catch((error) => assert.ok(error instanceof DistillError, error));
        for (const { id } of await listChanges(library)) await undo(library, id);
        assert.deepEqual(everything(), before);
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 15 });
  });

  it('renders any description as valid front matter, and reads any damage without throwing', () => {
    const piece = fc.oneof(
      fc.constantFrom('---', '\n', ': ', '"', "'", '#', '{', '[', '&a', '*a', '|', '!!js/function', '\r'),
      fc.string(),
    );
    const noise = fc.array(piece).map((pieces) => pieces.join(''));
    const property = fc.property(noise, noise, fc.nat(120), (description, damage, cut) => {
      const text = renderSkill({ name: '123', description: `${description}.`, content: `${damage}.` });
      assert.deepEqual(readSkillText(text, '123').problems, []);
      assert.equal(typeof readSkillText(text.slice(0, cut) + damage + text.slice(cut + 9)).description, 'string');
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it('asks which is meant when two share a name, and exits with 2 on wrong usage', () => {
    add('one');
    sandbox.write(join(sandbox.home, '.agents/skills/one/SKILL.md'), skillText('one'));
    assert.match(sandbox.distill(['skills', 'archive', 'one']).stderr, /More than one skill/);
    assert.match(sandbox.distill(['skills', 'archive', 'user:one']).stdout, /Archived one/);
    assert.match(sandbox.distill(['skills', 'undo']).stdout, /Undone: Archived one/);
    assert.equal(sandbox.distill(['skills', 'history']).stdout, 'There is no change to undo.\n');
    for (const words of [['explode'], ['merge', 'one'], ['pin', 'one', '--to', 'user']]) {
      assert.equal(sandbox.distill(['skills', ...words]).status, 2);
    }
  });
});
