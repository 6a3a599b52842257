import assert from 'node:assert/strict';
import { commitFiles } from '../../harness/git';
import { useSaving } from '../../harness/saving';

describe('a file with conflict markers', () => {
  const box = useSaving();
  const conflict = (size = 7) =>
    `${'<'.repeat(size)} HEAD\nours\n${'='.repeat(size)}\ntheirs\n${'>'.repeat(size)} other\n`;

  it('is held back after git add has marked it resolved, and the rest is synced', () => {
    box.clean();
    box.write('README.md', 'stashed\n');
    box.git('stash');
    commitFiles(box.project, { 'README.md': 'committed\n' }, 'Reword');
    assert.throws(() => box.git('stash', 'pop'));
    box.git('add', 'README.md');
    box.work();
    assert.match(box.command('save', '--dry-run').stdout, /\[ ] README\.md \(modified, still has conflict markers/);
    box.unsafe(/README\.md was held back: it still has conflict markers/, '--yes');
    assert.deepEqual(box.committed(), ['upload.js']);
    assert.equal(box.git('status', '--porcelain'), 'M  README.md');
  });

  it('is told from headings, banners and markers that are committed already', () => {
    box.clean();
    commitFiles(box.project, { 'merging.md': conflict(), 'more.md': conflict() }, 'Explain merging');
    const held = {
      'crlf.txt': conflict().replaceAll('\n', '\r\n'),
      'half.txt': `ours\n${'>'.repeat(7)} other\n`,
      'long.txt': conflict(32),
      'more.md': conflict().repeat(2),
    };
    const synced = {
      'banner.txt': `${'>'.repeat(20)} output\n${'='.repeat(20)}\n${'<'.repeat(20)} output\n`,
      'heading.rst': `Uploads\n${'='.repeat(7)}\n`,
      'merging.md': `${conflict()}Pick one.\n`,
    };
    for (const [name, text] of Object.entries({ ...held, ...synced })) box.write(name, text);
    box.unsafe(/still has conflict markers/, '--yes');
    assert.deepEqual(box.committed(), Object.keys(synced));
  });
});
