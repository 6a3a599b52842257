import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { code } from '../../../src/checkpoint/markdown';
import { withHeader, withSection } from '../../../src/memory/edits';
import { recordConsent } from '../../../src/models/consent';
import { useFront } from '../../../src/models/front';
import { projectOf } from '../../../src/store/project';
import { settingsFrom } from '../../../src/store/settings';
import { pointMemories } from '../../../src/workflows/point';
import { KnownSession } from '../../harness/blocks';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

const pointer = (name) =>
  `→ resume from ^compact-resume-${name} in \`/store/shop.md\` (run \`distill resume ${name}\`)`;

describe('memory pointers', () => {
  const sandbox = useSandbox();
  const memory = (name) => join(dirname(new ClaudeTranscript({ cwd: sandbox.project }).pathIn()), 'memory', name);
  const read = (path) => readFileSync(path, 'utf8');
  const point = (name, settings = {}, cwd = sandbox.project) =>
    pointMemories({ project: projectOf(cwd) }, settingsFrom(settings), {
      anchor: `compact-resume-${name}`,
      workstream: name,
      path: '/store/shop.md',
    });
  const allow = () => {
    mkdirSync(dirname(memory('')), { recursive: true });
    return recordConsent('pointers', 'allowed');
  };

  it('are not written until the user has agreed', async () => {
    new ClaudeTranscript({ cwd: sandbox.project }).human('Hello').save();
    assert.match((await point('one')).skipped, /pointers are off/);
    assert.equal(existsSync(memory('')), false);
  });

  for (const isAllowed of [true, false]) {
    it(`go to a block that was saved while the question waited for a ${isAllowed ? 'yes' : 'no'}`, async () => {
      mkdirSync(dirname(memory('')), { recursive: true });
      const session = new KnownSession(sandbox.project).request('Add paging.');
      await session.save({ name: 'one' });
      useFront({ waitsForAnswer: true, ask: () => session.save({ name: 'two' }).then(() => isAllowed) });
      const { files } = await point('one', { 'memory.file': 'NOTES.md' }).finally(() => useFront({}));
      assert.equal(files.length, isAllowed ? 2 : 1);
      for (const file of files) assert.match(read(file), /\^compact-resume-[\d-]+-two .*`distill resume two`/);
    });
  }

  it('make a file and one line in the index for a new project only', async () => {
    await allow();
    sandbox.write(memory('MEMORY.md'), '- [Tastes](user_tastes.md)');
    await point('one');
    const index = read(memory('MEMORY.md'));
    assert.match(index, /^- \[Tastes]\(user_tastes.md\)\n- \[project]\(project_project.md\): .*\n$/);
    assert.deepEqual((await point('two')).files, [memory('project_project.md')]);
    assert.equal(read(memory('MEMORY.md')), index);
    assert.ok(
      read(memory('project_project.md')).endsWith(`type: project\n---\n\n## CURRENT STATE ${pointer('two')}\n`),
    );
  });

  it("change only the header of an existing file, and keep the user's words on it", async () => {
    await allow();
    const file = (header) =>
      `\ufeff# Shop\r\n\r\n\`\`\`\r\n## CURRENT STATE\r\n\`\`\`\r\n${header}\r\nNotes, with no last line break`;
    const path = sandbox.write(memory('Project_Project.md'), file('**Current state:** half way'));
    await point('one');
    await point('two');
    assert.equal(read(path), file(`**Current state:** half way ${pointer('two')}`));
    assert.equal(existsSync(memory('MEMORY.md')), false);
  });

  for (const words of ['→ resume from step 3, tests are red', '→ resume from the lexer (see `plan.md`)']) {
    it(`keep a header's own "${words}"`, async () => {
      await allow();
      const path = sandbox.write(memory('project_project.md'), `## CURRENT STATE ${words}\n`);
      await point('one');
      await point('two');
      assert.equal(read(path), `## CURRENT STATE ${words} ${pointer('two')}\n`);
    });
  }

  it('replace a pointer whose path holds a backtick', () => {
    const target = (name) => ({ anchor: `^compact-resume-${name}`, way: `in ${code('/a`)b/shop.md')} (run \`b\`)` });
    assert.equal(withHeader(withHeader('', target('one')), target('two')), withHeader('', target('two')));
  });

  it("go to the main working tree's memory from a worktree", async () => {
    await allow();
    git(makeRepository(sandbox.project), 'worktree', 'add', '../side');
    assert.deepEqual((await point('one', {}, join(sandbox.folder, 'side'))).files, [memory('project_project.md')]);
  });

  it('give a second agent the same text in its own project memory', async () => {
    await allow();
    sandbox.write(join(sandbox.home, '.gemini/tmp/project/.project_root'), sandbox.project);
    const { files } = await point('one');
    assert.deepEqual(files, [
      memory('project_project.md'),
      join(sandbox.home, '.gemini/tmp/project/memory/project_project.md'),
    ]);
    assert.equal(read(files[1]), read(files[0]));
  });

  it('keep one marked section in the file that the user names', async () => {
    const path = sandbox.write('AGENTS.md', '# Rules\nBe brief.\n');
    await point('one', { 'memory.file': 'AGENTS.md' });
    sandbox.write('AGENTS.md', `${read(path)}Added later.\n`);
    await point('two', { 'memory.file': 'AGENTS.md' });
    assert.equal(
      read(path),
      `# Rules\nBe brief.\n\n<!-- session-distiller:project -->\n## CURRENT STATE of project ${pointer('two')}\n<!-- /session-distiller:project -->\nAdded later.\n`,
    );
  });

  for (const [problem, name, content, warning] of [
    ['has lost a marker', 'AGENTS.md', '<!-- session-distiller:project -->\nMine.\n', /markers is missing/],
    ['is UTF-16', 'AGENTS.md', Buffer.from('\ufeffMine.', 'utf16le'), /not UTF-8/],
    ['is outside the project', '../AGENTS.md', 'Mine.', /leads outside/],
  ]) {
    it(`leave a file alone that ${problem}, and say so`, async () => {
      const path = sandbox.write(name, content);
      assert.match((await point('one', { 'memory.file': name })).warnings[0], warning);
      assert.deepEqual(readFileSync(path), Buffer.from(content));
    });
  }

  it('leave a read-only file alone, and say so', async () => {
    const path = sandbox.write('AGENTS.md', 'Mine.');
    chmodSync(path, 0o444);
    assert.match((await point('one', { 'memory.file': 'AGENTS.md' })).warnings[0], /is read-only/);
    assert.equal(read(path), 'Mine.');
  });

  it('write through a link whose target does not exist yet', async () => {
    const [link, target] = [join(sandbox.home, 'AGENTS.md'), join(sandbox.folder, 'dotfiles.md')];
    symlinkSync(target, link);
    await point('one', { 'memory.file': link });
    assert.ok(read(target).includes(pointer('one')));
  });

  it('write through no link that leads out of the project, even to a file that does not exist yet', async () => {
    const target = join(sandbox.folder, 'outside.md');
    symlinkSync(target, join(sandbox.project, 'AGENTS.md'));
    assert.match((await point('one', { 'memory.file': 'AGENTS.md' })).warnings[0], /leads outside/);
    assert.equal(existsSync(target), false);
  });

  it('lose no line of any file, and change nothing the second time', () => {
    const lines = fc.array(
      fc.constantFrom('', '---', 'name: shop', '# Title', 'Notes', '```\ncode\n```', '## CURRENT STATE'),
    );
    const target = { anchor: '^compact-resume-one', way: 'in `a` (run `b`)' };
    fc.assert(
      fc.property(lines, fc.constantFrom('\n', '\r\n'), (parts, ending) => {
        const text = parts.join('\n').replaceAll('\n', ending);
        for (const edit of [(it) => withHeader(it, target), (it) => withSection(it, 'shop', target)]) {
          const once = edit(text);
          const own = (it) => it.split(/\r?\n/).filter((line) => line && !/CURRENT STATE|<!--/.test(line));
          assert.deepEqual(own(once), own(text));
          assert.equal(once.split(target.anchor).length, 2);
          assert.equal(edit(once), once);
        }
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});
