import assert from 'node:assert/strict';
import { pathWithin } from '../../../src/ledger/paths';
import { Story } from '../../harness/story';

const changes = (story) => story.ledger().files.map(({ action, text }) => `${action} ${text}`);
const after = (command) => changes(new Story().human('Tidy up.').run(command));

describe('Changed files', () => {
  it('lists a file once however its path is spelt, where the system ignores case', () => {
    const windows = new Story({ cwd: 'C:\\Shop' }).file('src\\Cart.ts').file('c:/shop/SRC/cart.ts');
    assert.deepEqual(changes(windows), ['edited c:/shop/SRC/cart.ts']);
    assert.equal(pathWithin('c:/shop/SRC/Cart.ts', 'C:\\Shop'), 'SRC/Cart.ts');
    const mac = new Story({ cwd: '/Users/dev/shop' }).file('Cart.ts').file('cart.ts');
    assert.deepEqual(changes(mac), ['edited /Users/dev/shop/cart.ts']);
  });

  it('keeps two files apart by case on Linux', () => {
    assert.equal(changes(new Story().file('Cart.ts').file('cart.ts')).length, 2);
    assert.equal(pathWithin('/Repo/cart.ts', '/repo'), undefined);
  });

  it('does not call a file new that was read before it was written', () => {
    const story = new Story().file('a.ts', 'read').file('a.ts', 'created').file('b.ts', 'created');
    assert.deepEqual(changes(story), ['edited /repo/a.ts', 'created /repo/b.ts']);
  });

  it('follows a move, also onto a file that was removed just before', () => {
    assert.deepEqual(after('rm a.ts && mv a-new.ts a.ts'), ['deleted /repo/a-new.ts', 'edited /repo/a.ts']);
    assert.deepEqual(after('git mv src/a.ts lib/'), ['deleted /repo/src/a.ts', 'edited /repo/lib/a.ts']);
    assert.deepEqual(after('mv a.ts lib; mv src old'), []);
  });

  it('follows each cd, and names no file in a folder that is unknown', () => {
    assert.deepEqual(after('cd a && rm x.ts && cd ../b && rm 1.ts'), ['deleted /repo/a/x.ts', 'deleted /repo/b/1.ts']);
    assert.deepEqual(after('cd "my docs" && echo a > x.md'), ['edited /repo/my docs/x.md']);
    assert.deepEqual(after('cd "$WORK" && rm x.ts /repo/y.ts; cd - && rm z.ts'), ['deleted /repo/y.ts']);
  });

  it('names no file of a step that is too long to be read whole', () => {
    assert.deepEqual(after(`rm a.ts && mv ${'report.ts '.repeat(95)}lib/`), ['deleted /repo/a.ts']);
  });

  for (const [command, ...expected] of [
    [`git mv "my notes.md" 'app/[id].md'`, 'deleted my notes.md', 'edited app/[id].md'],
    ['npm test\nrm a.ts \\\n  b.ts # and c.ts', 'deleted a.ts', 'deleted b.ts'],
    ['git -C lib rm a.ts > log.txt', 'edited log.txt', 'deleted lib/a.ts'],
    ['(cd lib && rm a.ts); rm b.ts || rm c.ts', 'deleted lib/a.ts', 'deleted b.ts'],
    ["cat > a.sh <<'EOF'\nrm b.ts\nEOF\nrm c.ts", 'edited a.sh', 'deleted c.ts'],
    ["cat > a.sh <<'END-OF-FILE'\nrm b.ts\nEND-OF-FILE", 'edited a.sh'],
    ["sed -i '' -e 's/a/b.c/' -e 's/$/;/' a.ts b.ts", 'edited a.ts', 'edited b.ts'],
    ['git checkout -- a.ts b.ts', 'edited a.ts', 'edited b.ts'],
    ['git checkout v1.2 -- a.ts && git restore -s v1.3 b.ts', 'edited a.ts', 'edited b.ts'],
    ['git checkout v1.2; git restore --staged a.ts; git checkout -- .'],
    ['git commit -m "Tidy\nrm a.ts" && node -e \'\nrm b.ts\n1 > c.ts\''],
    ['if [ -f a.ts ]; then\n  rm a.ts\nfi\ntidy() {\n  rm b.ts\n}'],
    ["rm $OLD *.log {a,b}.ts; git rm '*.ini'; mv a.ts $(dirname $(pwd))/b.ts"],
  ]) {
    it(`reads ${JSON.stringify(command)}`, () => {
      assert.deepEqual(
        after(command),
        expected.map((change) => change.replace(' ', ' /repo/')),
      );
    });
  }

  it('names the file of a here-document that is too long to be read whole', () => {
    assert.deepEqual(after(`cat > a.sh <<EOF\n${'rm b.ts\n'.repeat(200)}EOF`), ['edited /repo/a.sh']);
  });

  it('does not call a file deleted that only left the index', () => {
    assert.deepEqual(after('git rm -r --cached build'), []);
  });
});
