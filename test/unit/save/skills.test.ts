import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { acceptProposals, listProposals, storeProposal } from '../../../src/skills/inbox';
import { read } from '../../harness/blocks';
import { useSaving } from '../../harness/saving';
import { libraryIn, skillText } from '../../harness/skills';

describe('a secret that is named after a skill was distilled', () => {
  const box = useSaving();
  const SECRET = 'Tr0ub4dor-91x';
  const fileOf = (name) => join(box.project, '.agents/skills', name, 'SKILL.md');
  let library;
  beforeEach(async () => {
    box.clean();
    library = await libraryIn(box.project);
    box.transcript.bash('cat .env', `DB_PASSWORD='${SECRET}'`).reply('That is all.');
  });
  async function propose(name, session = box.transcript.id) {
    const command = `psql shop ${SECRET}`;
    await storeProposal(library, {
      id: name,
      name,
      description: `About ${name}.`,
      text: skillText(name, { body: `Run ${command} first.` }),
      origin: 'routine',
      reason: 'It was run three times.',
      findings: [command],
      evidence: [{ agent: 'claude', session, line: 1, by: 'command', quote: command }],
      cautions: [],
      createdAt: 0,
    });
  }
  async function accept(name, session?) {
    await propose(name, session);
    await acceptProposals(library, [name]);
  }

  it('leaves a waiting proposal, which can still be accepted', async () => {
    await propose('connect');
    box.run('save');
    assert.ok(!JSON.stringify(await listProposals(library)).includes(SECRET));
    await acceptProposals(library, ['connect']);
    assert.match(read(fileOf('connect')), /psql shop \[REDACTED\] first/);
  });

  it('is not committed and leaves a skill that nobody edited, which can be undone', async () => {
    await accept('connect');
    const before = read(fileOf('connect'));
    const { report } = box.unsafe(/SKILL\.md was held back/, '--yes');
    assert.equal(read(fileOf('connect')), before.replace(SECRET, '[REDACTED]'));
    assert.ok(!JSON.stringify(await listProposals(library, 'accepted')).includes(SECRET));
    assert.equal(box.distill(['skills', 'undo', /skills undo (\d+)/.exec(report)[1]]).status, 0);
    assert.equal(read(fileOf('connect')), before);
  });

  it("stays in a skill that was edited or pinned, which the report names, and in another session's", async () => {
    await accept('edited');
    await accept('pinned');
    await accept('theirs', 'another-session');
    appendFileSync(fileOf('edited'), 'Ask Ana first.\n');
    box.distill(['skills', 'pin', 'pinned']);
    const { report } = box.run('save');
    for (const name of ['edited', 'pinned', 'theirs']) assert.ok(read(fileOf(name)).includes(SECRET));
    assert.deepEqual(report.match(/\w+(?=\/SKILL\.md holds a secret)/g), ['edited', 'pinned']);
  });

  it('does not stop the save when a proposal is damaged', () => {
    box.write(join(library.project.folder, 'skills/inbox/broken.json'), '{');
    assert.match(box.safe('--yes').report, /The skills could not be cleared of secrets/);
  });
});
