import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { addHook, addRemote, commitFiles, git, makeRepository, setIdentity } from '../../harness/git';
import { TOKEN, useSaving } from '../../harness/saving';

describe('Wrap Up in a real repository', () => {
  const box = useSaving();
  const head = () => box.git('rev-parse', 'HEAD');

  it('commits and pushes a dirty tree, and the block cites the commit', () => {
    box.dirty();
    const { report, block } = box.safe('--yes', '--note', 'Next, run npm test.');
    assert.equal(box.remoteTip(), head());
    assert.equal(box.git('log', '-1', '--format=%s'), 'Add retries to the uploader');
    assert.equal(box.git('status', '--porcelain'), '');
    assert.ok(report.includes(`confirmed at ${head().slice(0, 7)}`));
    assert.ok(block.includes(head().slice(0, 7)) && block.includes('Next, run npm test.'));
  });

  it('needs no consent and makes no commit in a clean tree', () => {
    box.clean();
    const before = head();
    assert.match(box.safe().report, /The tree is clean/);
    assert.equal(head(), before);
  });

  it('pushes earlier commits', () => {
    box.clean();
    const earlier = commitFiles(box.project, { 'a.js': 'a\n' }, 'Add a');
    box.safe('--yes');
    assert.equal(box.remoteTip(), earlier);
  });

  it('sets the upstream of a new branch', () => {
    box.dirty();
    box.git('switch', '--create', 'retries');
    box.safe('--yes');
    assert.equal(box.remoteTip('retries'), head());
    assert.equal(box.git('rev-parse', '--abbrev-ref', '@{upstream}'), 'origin/retries');
  });

  it('commits where there is no remote, and says so', () => {
    makeRepository(box.project);
    box.work();
    assert.match(box.safe('--yes').report, /no remote/);
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('succeeds with no repository', () => {
    assert.match(box.safe().report, /no repository/);
  });

  it('makes and pushes the first commit', () => {
    box.remote = addRemote(makeRepository(box.project, {}), { push: false });
    box.work();
    box.safe('--yes');
    assert.equal(box.remoteTip(), head());
    assert.equal(box.git('status', '--porcelain'), '');
  });

  it('commits nothing on a detached HEAD', () => {
    box.dirty();
    box.git('switch', '--detach');
    assert.match(box.unsafe(/HEAD is detached/, '--yes').block, /upload\.js/);
    assert.equal(head(), box.remoteTip());
  });

  it('is not safe, even with no remote, while only a detached HEAD holds a commit', () => {
    makeRepository(box.project);
    box.git('switch', '--detach');
    box.safe('--yes');
    const hash = commitFiles(box.project, { 'upload.js': '1\n' }, 'Add retries').slice(0, 7);
    assert.ok(box.unsafe(/HEAD is detached/, '--yes').block.includes(`\`${hash}\` Add retries`));
    box.git('branch', 'retries');
    box.safe('--yes');
  });

  it('does not push a commit that was made while the remote was being asked', () => {
    box.dirty();
    const before = head();
    const script = box.write(
      join(box.folder, 'transport'),
      `git -C ${box.project} commit -q --allow-empty -m Unseen\nexec git "\${1#git-}" ${box.remote}\n`,
    );
    box.git('config', 'protocol.ext.allow', 'always');
    box.git('remote', 'set-url', 'origin', `ext::sh ${script} %S`);
    box.unsafe(/The push failed: main changed after the preview/, '--yes');
    assert.equal(box.remoteTip(), before);
  });

  for (const operation of ['merge', 'rebase']) {
    it(`leaves a ${operation} that is under way alone`, () => {
      box.clean();
      box.git('switch', '--create', 'other');
      commitFiles(box.project, { 'README.md': 'one\n' }, 'Say one');
      box.git('switch', 'main');
      commitFiles(box.project, { 'README.md': 'two\n' }, 'Say two');
      assert.throws(() => box.git(operation, 'other'));
      const before = box.git('status');
      box.unsafe(new RegExp(`A ${operation} is under way`), '--yes');
      assert.equal(box.git('status'), before);
    });
  }

  it('keeps the commit when the push is rejected, and neither forces nor pulls', () => {
    box.dirty();
    const other = join(box.folder, 'other');
    box.git('clone', box.remote, other);
    setIdentity(other);
    const theirs = commitFiles(other, { 'theirs.js': '1\n' }, 'Add theirs');
    git(other, 'push');
    const { report, block } = box.unsafe(/The push failed.*rejected/, '--yes');
    assert.equal(box.remoteTip(), theirs);
    assert.equal(existsSync(join(box.project, 'theirs.js')), false);
    assert.ok(report.includes(`Unpushed: ${head().slice(0, 7)}`) && block.includes(head().slice(0, 7)));
  });

  it('keeps the commit when the remote cannot be reached', () => {
    box.dirty();
    rmSync(box.remote, { recursive: true });
    box.unsafe(/The push failed/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('does not call a push done that the remote does not confirm', () => {
    box.dirty();
    box.git(
      'config',
      'remote.origin.receivepack',
      `f() { git receive-pack "$1" && git -C "$1" update-ref refs/heads/main ${head()}; }; f`,
    );
    box.unsafe(/is not confirmed/, '--yes');
  });

  it("goes by the gate's exit code, not its words", () => {
    box.dirty();
    box.configure({ 'git.gate': 'echo All tests passed; exit 3' });
    box.unsafe(/The gate failed.*exited with 3/, '--yes');
    assert.equal(box.git('status', '--porcelain'), '?? upload.js');
    box.configure({ 'git.gate': 'echo FAILED >&2; touch coverage.txt' });
    box.safe('--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('does not commit a file that the gate rewrote after the preview', () => {
    box.dirty();
    box.configure({ 'git.gate': 'echo more >> upload.js' });
    box.unsafe(/upload\.js changed after the preview/, '--yes');
    assert.equal(head(), box.remoteTip());
  });

  it('notices a hook that fails in silence, and leaves partial staging byte for byte', () => {
    box.dirty();
    box.write('README.md', 'staged\n');
    box.git('add', 'README.md');
    box.write('README.md', 'staged\nand not\n');
    addHook(box.project, 'pre-commit', 'exit 1');
    const index = readFileSync(join(box.project, '.git/index'));
    box.unsafe(/The commit failed.*printed nothing/, '--yes');
    assert.deepEqual(readFileSync(join(box.project, '.git/index')), index);
    assert.equal(readFileSync(join(box.project, 'README.md'), 'utf8'), 'staged\nand not\n');
    assert.deepEqual(
      readdirSync(join(box.project, '.git')).filter((name) => name.includes('index')),
      ['index'],
    );

    rmSync(join(box.project, '.git/hooks/pre-commit'));
    box.safe('--yes');
    assert.equal(git(box.remote, 'show', 'main:README.md'), 'staged\nand not');
  });

  it('signs as the repository says, and fails where that fails', () => {
    box.dirty();
    box.git('config', 'commit.gpgSign', 'true');
    box.git('config', 'gpg.program', 'false');
    box.unsafe(/The commit failed/, '--yes');
    assert.equal(head(), box.remoteTip());
  });

  it('names a stale index lock and leaves it', () => {
    box.dirty();
    const lock = box.write('.git/index.lock', '');
    box.unsafe(/index\.lock exists/, '--yes');
    assert.ok(existsSync(lock));
    assert.equal(head(), box.remoteTip());
  });

  it("syncs a worktree and leaves the main tree's changes alone", () => {
    box.dirty();
    const tree = join(box.folder, 'tree');
    box.git('worktree', 'add', '-b', 'side', tree);
    box.write(join(tree, 'side.js'), '1\n');
    box.transcript = new ClaudeTranscript({ cwd: tree }).human('Add the side panel.').create('side.js').reply('Added.');
    box.safe('--yes');
    assert.equal(git(box.remote, 'show', '--format=', '--name-only', 'side'), 'side.js');
    assert.equal(box.git('status', '--porcelain'), '?? upload.js');
  });

  it('pushes a submodule before the commit that points at it, and is not safe while it is detached', () => {
    box.dirty();
    const library = addRemote(makeRepository(join(box.folder, 'library')));
    box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library');
    box.git('commit', '--message', 'Add the library');
    const inner = join(box.project, 'library');
    setIdentity(inner);
    box.write('library/fix.js', '1\n');
    git(inner, 'switch', '--detach');
    box.unsafe(/library: HEAD is detached/, '--yes');
    git(inner, 'switch', 'main');
    box.safe('--yes');
    assert.equal(git(library, 'show', 'main:fix.js'), '1');
    assert.equal(git(box.remote, 'rev-parse', 'main:library'), git(library, 'rev-parse', 'main'));
    assert.equal(box.git('status', '--porcelain'), '');
  });

  it('syncs each repository that the session worked in, and only lists one that it visited', () => {
    box.dirty();
    const [second, visited] = ['second', 'visited'].map((name) => makeRepository(join(box.folder, name)));
    const remote = addRemote(second);
    box.write(join(visited, 'draft.txt'), 'theirs\n');
    box.transcript.human('Document the retry limit.').create(box.write(join(second, 'retries.md'), '3\n'));
    box.transcript.bash(`cd ${visited} && ls`).reply('Documented.');
    const { report, block } = box.safe('--yes');
    assert.equal(git(remote, 'log', '-1', '--format=%s'), 'Document the retry limit');
    assert.equal(box.remoteTip(), head());
    assert.equal(git(visited, 'status', '--porcelain'), '?? draft.txt');
    assert.match(report, /`draft\.txt` \(the session did not work in this repository\)/);
    assert.ok(block.includes(second));
  });

  it('takes odd file names literally', () => {
    box.clean();
    commitFiles(box.project, { gone: '1\n' }, 'Add a file that becomes a folder');
    rmSync(join(box.project, 'gone'));
    const names = [
      '-rf',
      ':(top)x',
      '*.js',
      'a b\t"c".txt',
      'line\nbreak',
      'données 日本語.md',
      '$(touch run)',
      'gone/in',
    ];
    for (const name of names) box.write(name, `${name}\n`);
    symlinkSync('nowhere', join(box.project, 'link'));
    box.write('held.js', `token = '${TOKEN}'\n`);
    box.unsafe(/held\.js was held back/, '--yes');
    assert.deepEqual(box.committed().sort(), [...names, 'gone', 'link'].sort());
    assert.equal(box.git('status', '--porcelain'), '?? held.js');
  });

  it('holds back a file with a secret, even a staged one, and syncs the rest', () => {
    box.dirty();
    box.write('README.md', `Use ${TOKEN}\n`);
    box.git('add', 'README.md');
    const { report, block } = box.unsafe(/README\.md was held back: it holds a secret/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.equal(box.remoteTip(), head());
    assert.equal(box.git('status', '--porcelain'), 'M  README.md');
    assert.ok(!(report + block).includes(TOKEN));
  });

  it('does not commit the deletion alone of a file that moved and is held back', () => {
    box.dirty();
    const files = { 'dump.bin': Buffer.alloc(200_000), 'key.js': `${TOKEN}\n`, 'old.js': '1\n' };
    commitFiles(box.project, files, 'Add files');
    box.git('push');
    box.configure({ 'git.largeFileMb': 0.1 });
    box.git('mv', 'dump.bin', 'seed.bin');
    box.git('rm', 'key.js', 'old.js');
    box.write('src/key.js', `// Moved.\n${TOKEN}\n`);
    box.unsafe(/`dump\.bin` \(seems to have moved to seed\.bin\), `key\.js` \(seems to have moved/, '--yes');
    assert.deepEqual(box.committed(), ['old.js', 'upload.js']);
  });

  it('knows a moved file by its content in a SHA-256 repository too', () => {
    box.git('init', '--object-format=sha256');
    setIdentity(box.project);
    commitFiles(box.project, { 'dump.bin': Buffer.alloc(200_000) }, 'Add the dump');
    box.work();
    box.configure({ 'git.largeFileMb': 0.1 });
    box.git('mv', 'dump.bin', 'seed.bin');
    assert.match(box.run('save', '--commit').report, /`dump\.bin` \(seems to have moved to seed\.bin\)/);
    assert.deepEqual(box.committed(), ['upload.js']);
  });

  it('does not push an earlier commit with a secret, though a later one removed it', () => {
    box.clean();
    const before = head();
    const leak = commitFiles(box.project, { 'key.js': `${TOKEN}\n` }, 'Add the key');
    commitFiles(box.project, { 'key.js': '\n' }, 'Remove the key');
    box.unsafe(new RegExp(`commit ${leak.slice(0, 7)} holds a secret .* in key\\.js`), '--yes');
    assert.equal(box.remoteTip(), before);
  });

  for (const [encoding, encode] of Object.entries({
    'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'UTF-16 with no BOM': (text) => Buffer.from(text, 'utf16le'),
  })) {
    const withToken = `# Ключ 密钥\r\nUse ${TOKEN}`;

    it(`holds back a file in ${encoding} for a secret, unless the remote has that already`, () => {
      box.dirty();
      box.write('README.md', encode(withToken));
      box.unsafe(/README\.md was held back: it holds a secret/, '--yes');
      assert.deepEqual(box.committed(), ['upload.js']);

      box.git('commit', '--all', '--message', 'Publish the key');
      box.git('push');
      commitFiles(box.project, { 'README.md': encode(`${withToken}\r\nMore.`) }, 'Say more');
      box.write('README.md', encode(`${withToken}\r\nStill more.`));
      box.safe('--yes');
      assert.deepEqual([box.committed(), box.remoteTip()], [['README.md'], head()]);
    });

    it(`does not push an earlier commit with a secret in ${encoding}`, () => {
      box.clean();
      const before = head();
      const files = { 'a.bin': Buffer.alloc(99), 'this and that.ps1': encode(withToken), 'z.bin': Buffer.alloc(9) };
      const leak = commitFiles(box.project, files, 'Add the key');
      box.git('rm', 'this and that.ps1');
      box.git('commit', '--message', 'Remove the key');
      box.unsafe(new RegExp(`commit ${leak.slice(0, 7)} holds a secret .* in this and that\\.ps1`), '--yes');
      assert.equal(box.remoteTip(), before);
    });
  }

  it('does not push a merge that adds a secret in UTF-16', () => {
    box.clean();
    const before = head();
    box.git('switch', '--create', 'side');
    commitFiles(box.project, { 'side.js': '\n' }, 'Work aside');
    box.git('switch', 'main');
    box.git('merge', '--no-ff', '--no-commit', 'side');
    const leak = commitFiles(box.project, { 'key.ps1': Buffer.from(TOKEN, 'utf16le') }, 'Merge');
    box.unsafe(new RegExp(`commit ${leak.slice(0, 7)} holds a secret .* in key\\.ps1`), '--yes');
    assert.equal(box.remoteTip(), before);
  });

  it('syncs a binary whose strings would read as a secret if they were joined', () => {
    box.clean();
    const binary = (version) => Buffer.from(`\x7fELF\0\0${version}\0api_key=\0x86Asm4Sse2Avx512Vnni8Bf16\0`);
    commitFiles(box.project, { tool: binary(1) }, 'Add the tool');
    box.write('tool', binary(2));
    box.safe('--yes');
    assert.deepEqual([box.committed(), box.remoteTip()], [['tool'], head()]);
  });

  it("holds back a random secret that the session named and a file repeats bare, but not a test's password", () => {
    const secret = 'Vx9kLm2q' + 'Rt77zzB4nW8c';
    box.dirty();
    box.transcript.human(`The database password is ${secret}. In tests the password is hunter22.`).reply('Noted.');
    box.write('db.js', `open('${secret}');\n`);
    box.write('db.test.js', "open('hunter22');\n");
    box.unsafe(/db\.js was held back: it holds a secret \(repeated secret\)/, '--yes');
    assert.deepEqual(box.committed(), ['db.test.js', 'upload.js']);
    const before = box.remoteTip();
    box.git('add', 'db.js');
    box.git('commit', '--quiet', '--message', 'Connect');
    box.unsafe(/The push was held back: commit \w+ holds a secret \(repeated secret\) in db\.js/, '--yes');
    assert.equal(box.remoteTip(), before);
  });

  it('does not push a secret that a hook added to the commit', () => {
    box.dirty();
    const before = head();
    addHook(box.project, 'pre-commit', `echo ${TOKEN} > made.txt; git add made.txt`);
    box.unsafe(/The push was held back/, '--yes');
    assert.equal(box.remoteTip(), before);
  });

  it("leaves out a large file and another live session's, with a note", () => {
    box.dirty();
    box.configure({ 'git.largeFileMb': 0.1 });
    box.write('dump.bin', Buffer.alloc(200_000));
    box.write('theirs.js', '1\n');
    new ClaudeTranscript({ cwd: box.project, id: 'a0a0a0a0-0000-4000-8000-000000000002' })
      .human('Add theirs.')
      .create('theirs.js')
      .save();
    const { report } = box.safe('--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.match(report, /`dump\.bin` \(very large.*`theirs\.js` \(edited by another live session/);
  });
});
