import assert from 'node:assert/strict';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import fc from 'fast-check';
import { DistillError } from '../../../src/errors';
import { archiveSkills } from '../../../src/skills/archive';
import { listChanges } from '../../../src/skills/changes';
import { overviewOf } from '../../../src/skills/overview';
import { recordUsage } from '../../../src/skills/usage';
import { listBlocks } from '../../../src/store/blocks';
import { versionsOf } from '../../../src/store/history';
import { distillHome } from '../../../src/store/home';
import { searcherOf } from '../../../src/store/search';
import { summarise } from '../../../src/workflows/overview';
import { resumeText } from '../../../src/workflows/resume';
import { takeSnapshot } from '../../../src/workflows/snapshot';
import { edit, filesUnder, KnownSession, read } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';
import { libraryIn, skillText } from '../../harness/skills';

const TYPED = 'Typed by me.';
const place = fc.double({ min: 0, max: 1, noNaN: true });
const at = (text, share) => Math.floor(text.length * share);
const leaves = (text) => [...text.matchAll(/(?<=":) ?(?:"[^"\\]*"|\d+|\[\]|\{\}|true|false)/g)];

/** Each gives a function from a file's text to the damaged text. */
const damage = fc.oneof(
  place.map((share) => (text) => text.slice(0, at(text, share))),
  fc.tuple(place, fc.constantFrom('\0', '"', '\n', '#', '```\n', '9', '}')).map(([share, piece]) => (text) => {
    return text.slice(0, at(text, share)) + piece + text.slice(at(text, share) + 1);
  }),
  fc.tuple(place, place).map(([from, to]) => (text) => {
    const lines = text.split('\n');
    return lines.toSpliced(at(lines, to), 0, ...lines.splice(at(lines, from), 1)).join('\n');
  }),
  fc.tuple(place, fc.constantFrom('null', '7', '"x"', '[null]', '{}')).map(([share, value]) => (text) => {
    const members = leaves(text).filter(({ index }) => index > '{"checksum":'.length);
    const leaf = members[at(members, share)];
    return leaf ? text.slice(0, leaf.index) + value + text.slice(leaf.index + leaf[0].length) : text;
  }),
);

describe('a damaged file in the store', function () {
  this.timeout(300_000);
  const sandbox = useSandbox();

  it('is read around or named, and a save loses no line that a person typed', async () => {
    const session = new KnownSession(sandbox.project).request('Add paging.').rule('Answer in French.');
    const { project } = session;
    const library = await libraryIn(sandbox.project, { 'skills.staleDays': 30, trusted: false });
    await session.fact('decision', 'I chose SQLite because it needs no server.').save();
    const { file, name } = await session.rule('Use tabs.').save();
    edit(file, '- Use tabs.', `- ${TYPED}\n- Use tabs.`);
    await takeSnapshot(session.request('Add sorting.'));
    sandbox.write('.agents/skills/old/SKILL.md', skillText('old'));
    await archiveSkills(library, ['old']);
    await recordUsage(library, { ...session.ledger, skills: [{ name: 'old', count: 1 }] });
    const copy = join(sandbox.folder, 'copy');
    cpSync(distillHome(), copy, { recursive: true });

    const uses = [
      () => resumeText(project, { name }),
      async () => (await searcherOf(project))('paging'),
      async () => summarise(project, await listBlocks(project)),
      () => versionsOf(project, name),
      () => overviewOf(library),
      () => listChanges(library),
      () => session.save(),
    ];
    const files = filesUnder(copy).map((path) => join(distillHome(), relative(copy, path)));
    assert.ok(files.length >= 12);
    for (const path of files) {
      const property = fc.asyncProperty(damage, async (change) => {
        rmSync(distillHome(), { recursive: true });
        cpSync(copy, distillHome(), { recursive: true });
        writeFileSync(path, change(read(path)));
        const wasThere = read(file).includes(TYPED);
        for (const use of uses) {
          await use().catch((error) => {
            const isNamed = error.message.includes(basename(path)) || (path === file && error.code === 'not-found');
            assert.ok(error instanceof DistillError && isNamed, error.stack);
          });
        }
        const kept = filesUnder(project.folder).some((other) => read(other).includes(TYPED));
        assert.equal(kept, wasThere);
      });
      await fc.assert(property, { seed: 11, numRuns: path === file ? 25 : 4 });
    }
  });
});
