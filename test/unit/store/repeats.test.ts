import assert from 'node:assert/strict';
import { inheritanceFor } from '../../../src/store/inheritance';
import { edit, EMPTY_INVENTORY, KnownSession } from '../../harness/blocks';
import { useSandbox } from '../../harness/sandbox';

describe('lines of a block that have the same words', () => {
  const sandbox = useSandbox();
  const start = (id?: string): KnownSession => new KnownSession(sandbox.project, id).request('Review the shop.');
  const report = (session: KnownSession, findings: string): KnownSession =>
    session.add('subagents', 'subagent', 'Review the list', { findings });
  const reportsIn = ({ text }: { text: string }): string[] => text.match(/\w+ is (?:sound|not)\./g) ?? [];

  for (const inOneRecord of [false, true]) {
    it(`lets each report on one task be deleted alone${inOneRecord ? ', though one record holds them all' : ''}`, async () => {
      const session = start();
      for (const findings of ['Paging is sound.', 'Sorting is not.', 'Search is sound.']) report(session, findings);
      if (inOneRecord) for (const { source } of session.ledger.subagents) source.line = 2;
      const { file } = await session.save();
      edit(file, /.*Paging is.*\n/, '');
      assert.deepEqual(reportsIn(await session.save()), ['Sorting is not.', 'Search is sound.']);
      edit(file, /.*Search is.*\n/, '');
      await session.save();
      const saved = await session.save();
      assert.deepEqual(reportsIn(saved), ['Sorting is not.']);
      const { ledger, project } = start('second').seededWith(saved.text);
      const { subagents } = await inheritanceFor(ledger, project);
      assert.deepEqual(
        subagents.map(({ findings }) => findings),
        ['Sorting is not.'],
      );
    });
  }

  it('shows a report, a request, a process and a failure that came after a namesake was deleted', async () => {
    const session = start();
    const round = (findings: string, error: string): ReturnType<KnownSession['save']> => {
      report(session, findings).request('Deploy it.');
      session.ledger.failures = [];
      session.add('failures', 'failure', 'npm test', { status: 'open', error, tried: { files: [], commands: [] } });
      const processes = [session.item('process', 'npm run dev')];
      return session.save({ inventory: { ...EMPTY_INVENTORY, processes } });
    };
    const { file } = await round('Paging is sound.', 'no page 2');
    edit(file, /.*(?:Paging is|Deploy it|npm run dev|no page 2.*\n).*\n/g, '');
    assert.doesNotMatch((await session.save()).text, /Paging is|Deploy it|no page 2/);
    const { text } = await round('Sorting is not.', 'wrong order');
    assert.match(text, /Sorting is not[^]*Open: "Deploy it\."[^]*wrong order[^]*npm run dev/);
    assert.doesNotMatch(text, /Paging is|Asked: "Deploy it/);
  });

  it("keeps a person's remark under the report that it is about", async () => {
    const session = report(report(start(), 'Paging is sound.'), 'Sorting is not.');
    edit((await session.save()).file, /(Paging is sound.*\n)/, '$1- That report is wrong.\n');
    await session.save();
    assert.match((await session.save()).text, /Paging is sound.*\n- That report is wrong\.\n.*Sorting is not/);
  });
});
