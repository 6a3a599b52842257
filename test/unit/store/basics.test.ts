import assert from 'node:assert/strict';
import { mkdirSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { assertInside, readJson, withLock, writePrivate } from '../../../src/store/files';
import { parseFrontMatter, withFrontMatter } from '../../../src/store/front-matter';
import { log, logFile } from '../../../src/store/log';
import { projectOf } from '../../../src/store/project';
import { loadSettings, mirrorSettings } from '../../../src/store/settings';
import { read } from '../../harness/blocks';
import { git, makeRepository } from '../../harness/git';
import { useSandbox } from '../../harness/sandbox';

describe("the store's basics", () => {
  const sandbox = useSandbox();

  it('gives a sub-folder, a link and a worktree the folder of their project', () => {
    makeRepository(sandbox.project);
    const [worktree, link] = [join(sandbox.folder, 'other tree'), join(sandbox.folder, 'link')];
    git(sandbox.project, 'worktree', 'add', '--quiet', '-b', 'side', worktree);
    symlinkSync(sandbox.project, link);
    const project = projectOf(sandbox.project);
    assert.deepEqual(projectOf(join(sandbox.project, 'src/deleted')), project);
    assert.deepEqual(projectOf(link), project);
    assert.deepEqual(projectOf(worktree), { ...project, root: worktree });
  });

  it('keeps two projects of one name apart, and one Windows folder together in either letter case', () => {
    assert.notEqual(projectOf(join(sandbox.home, 'project')).folder, projectOf(sandbox.project).folder);
    assert.equal(projectOf('C:\\Work\\Shop').folder, projectOf('c:/work/shop').folder);
  });

  it('writes files and folders that only their owner can read', async () => {
    const path = join(sandbox.home, 'a/b/c.json');
    await writePrivate(path, '{');
    assert.deepEqual([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777], [0o600, 0o700]);
    await assert.rejects(readJson(path), /c\.json is not valid JSON/);
  });

  it('lets one holder of a lock work at a time, and frees it after a failure', async () => {
    const path = join(sandbox.home, 'count.json');
    await assert.rejects(
      withLock(path, () => Promise.reject(new Error('no'))),
      /no/,
    );
    const increase = () => withLock(path, async () => writePrivate(path, String(((await readJson(path)) ?? 0) + 1)));
    await Promise.all(Array.from({ length: 8 }, increase));
    assert.equal(read(path), '8');
  });

  it('refuses a path that leaves its root, by name or through a link', () => {
    mkdirSync(join(sandbox.project, 'in'));
    symlinkSync(sandbox.home, join(sandbox.project, 'out'));
    assert.equal(assertInside(sandbox.project, 'in/new/file'), join(sandbox.project, 'in/new/file'));
    for (const path of ['../x', 'out/x', sandbox.home])
      assert.throws(() => assertInside(sandbox.project, path), /leads outside/);
  });

  it('uses the defaults until settings are mirrored, and names a wrong value', async () => {
    const project = projectOf(sandbox.project);
    assert.equal((await loadSettings(project))['save.sync'], 'commit');
    await mirrorSettings(project, { 'save.sync': 'push', trusted: false });
    const settings = await loadSettings(project);
    assert.deepEqual([settings['save.sync'], settings.trusted, settings['context.warnAt']], ['push', false, 75]);
    await mirrorSettings(project, { 'context.warnAt': 140 });
    await assert.rejects(loadSettings(project), /distill\.context\.warnAt in .* must be a number from 1 to 100/);
  });

  it('reads front matter under a BOM, empty lines or a title, with either line break', () => {
    const plain = withFrontMatter({ title: 'a: b' }, 'Body\n');
    for (const text of [
      plain,
      `\ufeff${plain}`,
      `\n\n${plain}`,
      `# Title\n\n${plain}`,
      plain.replaceAll('\n', '\r\n'),
    ]) {
      const { data, before, raw, body } = parseFrontMatter(text, 'x.md');
      assert.deepEqual([data, body.trim(), before + raw + body], [{ title: 'a: b' }, 'Body', text]);
    }
  });

  it('never runs front matter as code, and reports broken YAML every time', () => {
    assert.deepEqual(parseFrontMatter('---js\n{ ran: 1 + 1 }\n---\n', 'x.md').data, {});
    for (const _ of [1, 2])
      assert.throws(() => parseFrontMatter('---\na: [\n---\n', 'x.md'), /x\.md is not valid YAML/);
  });

  it('logs one redacted line', async () => {
    const token = 'ghp_' + 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5';
    await log('Pushing', new Error(`refused\n${token}`));
    assert.match(read(logFile()), /^\S+ Pushing: refused [^\n]+\n$/);
    assert.ok(!read(logFile()).includes(token));
  });
});
