import assert from 'node:assert/strict';
import { SECTION, type BlockLine } from '../../../src/checkpoint/block/format';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { openSession } from '../../../src/workflows/open';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { useSandbox } from '../../harness/sandbox';

type Block = Record<keyof typeof SECTION | 'lifted', string>;

describe('where a block says that the work stands', () => {
  const sandbox = useSandbox();
  const start = (): ClaudeTranscript =>
    new ClaudeTranscript({ cwd: sandbox.project }).human('Add a discount field to the invoice form.');
  const movedOn = (transcript: ClaudeTranscript): ClaudeTranscript =>
    ['header', 'footer', 'sidebar'].reduce(
      (it, part) => it.human(`Make the ${part} blue.`).edit(`${part}.css`).reply(`The ${part} is blue.`),
      transcript,
    );
  const blockOf = async (transcript: ClaudeTranscript): Promise<Block> => {
    const lines = blockLines((await openSession({ path: transcript.save() })).ledger, {});
    const joined = (some: Pick<BlockLine, 'text'>[]): string => some.map(({ text }) => text).join('\n');
    const sections = Object.entries(SECTION).map(([key, name]) => [
      key,
      joined(lines.filter((it) => it.section === name)),
    ]);
    return { ...Object.fromEntries(sections), lifted: joined(liftable(lines)) };
  };

  it('says that a fix is only offered while the user has not taken it up', async () => {
    const offered = () => start().reply('Want me to replace `roundCents` with `toCents`?');
    assert.match((await blockOf(offered().human('Which commit added it?'))).current, /Offered, .*`roundCents`/);
    assert.doesNotMatch((await blockOf(offered().human('yes'))).current, /Offered/);
  });

  it('keeps the rest of a long open request with the current task', async () => {
    const points = Array.from(
      { length: 14 },
      (_, n) => `The total of column ${n} is rounded twice before it is shown.`,
    );
    const block = await blockOf(
      start()
        .reply('Added it.')
        .human(`Fix these review findings.\n\n${points.join('\n\n')}`),
    );
    assert.match(block.current, /User said: The total of column \d+ is rounded/);
    assert.doesNotMatch(block.accomplished, /column/);
  });

  it('does not list a plan that is being carried out as accomplished', async () => {
    const plan =
      '# Discounts\n\nThe `discount_cents` column goes into `invoices`, and `renderTotal` subtracts it before tax.';
    const block = await blockOf(
      start().plan(plan).reply('The plan is ready.').human('Start with the column.').edit('a.sql'),
    );
    assert.match(block.current, /The approved plan said: .*discount_cents/);
    assert.doesNotMatch(block.accomplished, /discount_cents/);
  });

  it('marks an answer that the user objected to, and lifts nothing from it', async () => {
    const answer = 'The root cause is a stale cache in `loadInvoice`.';
    const block = await blockOf(start().reply(answer).human('Are you sure?').reply('No, I had not checked it.'));
    assert.match(block.accomplished, /Agent said \(the user then objected\): The root cause/);
    assert.equal(block.lifted, '');
  });

  it('shows a request that got no answer, and an answer to two requests once', async () => {
    const transcript = start().edit('form.ts').human('Rename the tax field to `vat`.').edit('tax.ts');
    transcript.queued('Also sort the rows by date.').reply('Both changes are in.').human('Now update the help page.');
    const { accomplished } = await blockOf(transcript);
    assert.match(accomplished, /^- Asked \(no closing answer seen\): the goal above/);
    assert.match(accomplished, /`vat`\." \[L\d+\]\n- Asked: "Also sort.*\n {2}- Agent said: Both changes are in/);
  });

  it('does not give a failure, a plan, a step or the first request as current once the work has moved on', async () => {
    const transcript = start().plan('# Discounts\n\n1. Add the column').todos({ 'Add the column': 'in_progress' });
    const block = await blockOf(
      movedOn(transcript.bash('npm test', 'Error: no such column', 1).reply('Stopped here.')),
    );
    assert.doesNotMatch(block.state, /failing|step/);
    assert.match(block.goal, /^- The work began with: Add a discount/);
    assert.match(block.debugging, /^- May be fixed by now.*no such column.*\n.*`npm test`$/);
    assert.match(block.progress, /^- Plan of an earlier request[^]*\[ \] Add the column \(on an old list\)/);
    assert.equal(block.next, '');
  });

  it('does not count the finished steps of an earlier request towards an open one', async () => {
    const transcript = start().todos({ 'Add the column': 'completed' }).reply('Added it.').human('Translate the form.');
    assert.match((await blockOf(transcript)).state, /1 request open\. Session/);
  });

  it('doubts a step that was unticked when the agent answered', async () => {
    const block = await blockOf(start().todos({ 'Add the column': 'in_progress' }).edit('a.sql').reply('Added it.'));
    assert.equal(block.next, '- Finish the current step, unless the last answer covers it: Add the column');
  });

  it('does not leave the next move to the user while the agent works on', async () => {
    const transcript = start().background('npm run build').reply('The build is running.').backgroundEnds();
    const block = await blockOf(transcript.say('The build is through, so I am packaging it.').read('package.json'));
    assert.match(block.state, /the agent has kept working/);
    assert.doesNotMatch(block.current, /next move is the user's/);
  });

  it('names the branch that the work moved to, and the edits that followed the last test run', async () => {
    const transcript = start().bash('git commit -m "Add it"', '[discounts 1a2b3c4] Add it\n 1 file changed');
    const block = await blockOf(transcript.bash('npm test', '  12 passing (1s)').edit('form.ts'));
    assert.match(block.state, /\(last commit on `discounts`\)/);
    assert.match(block.current, /12 passing; files changed after it/);
  });

  it('calls a one-off command fixed only where edits alone came before it passed', async () => {
    const failed = (): ClaudeTranscript => start().bash('./seed.sh', 'Error: bad row', 1).edit('seed.csv');
    assert.match((await blockOf(failed().bash('./seed.sh'))).lifted, /^Fixed: `.\/seed.sh`/);
    assert.equal((await blockOf(failed().bash('./reset.sh').bash('./seed.sh'))).lifted, '');
  });

  it('gives a command that can be run in the folder that it names', async () => {
    const transcript = start().call('Bash', { command: 'cd web && npm test' }).error('Exit code 1\nError: no form');
    const { ledger } = await openSession({ path: transcript.save() });
    const failures = ledger.failures.map((failure) => ({ ...failure, cwd: '/shop/web' }));
    const line = blockLines({ ...ledger, failures }, {}).find(({ section }) => section === SECTION.debugging);
    assert.match(line?.text ?? '', /Reproduce in `\/shop\/web`: `npm test`$/);
  });

  it('keeps a guess made on the way with its task, and does not lift it', async () => {
    const transcript = start().say('The issue is the `locale` that `formatPrice` receives.').read('price.ts');
    const block = await blockOf(transcript.say('Reading the caller next.').read('form.ts'));
    assert.match(block.current, /The issue is the `locale`/);
    assert.equal(block.lifted, '');
  });

  it('takes neither a yes to an offer nor a bet for a decision', async () => {
    const transcript = start().reply('I bet the form uses floats instead of cents. Want me to look at the schema?');
    const block = await blockOf(transcript.human('yes, look at the schema first').reply('It has two tables.'));
    assert.equal(block.decisions, '');
  });

  it('marks what an earlier answer only proposed', async () => {
    const answer = 'Added it. The next step is to run `npm run migrate` on staging and compare `invoices.total`.';
    const { accomplished } = await blockOf(start().edit('a.sql').reply(answer).human('Translate the form.'));
    assert.match(accomplished, /Agent said \(looking ahead\): The next step/);
  });
});
