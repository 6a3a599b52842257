import assert from 'node:assert/strict';
import { fold, ledgerOf, startJournal } from '../../../src/ledger';
import { append } from '../../../src/ledger/fold/keep';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript } from '../../harness/codex-transcript';
import { useSandbox } from '../../harness/sandbox';
import { asData, eventsIn, variedSession } from './sample';

const PASSWORD = ['tr0ub4', 'dor-Zq'].join('');

function journalOf(happenings) {
  const journal = startJournal('agent', 'id');
  for (const [index, happening] of happenings.entries()) fold(journal, { line: index + 1, ...happening });
  return journal;
}

describe('Folding events', () => {
  useSandbox();

  function longEvents() {
    const transcript = variedSession();
    for (let turn = 0; turn < 40; turn++) {
      transcript.human(`Tidy part ${turn}.`).edit('src/export.ts', `function part${turn}() {}`).reply('It is tidy.');
      if (turn % 10 === 0) transcript.compact(`Summary ${turn}.`).hook(`Session Distiller record ${turn}`);
    }
    return eventsIn(transcript.rewind(2).human('Go back.').save());
  }

  it('gives the same ledger when the journal is stored as JSON after every event', async () => {
    const events = await longEvents();
    let stored = startJournal('agent', 'id');
    for (const event of events) {
      fold(stored, event);
      stored = asData(stored);
    }
    assert.deepEqual(asData(ledgerOf(stored)), asData(ledgerOf(journalOf(events))));
  });

  it('keeps the opening answers of a long session, and the same facts whenever it was stored on the way', () => {
    const happenings = Array.from({ length: 500 }, (_, turn) => [
      { kind: 'human', via: 'prompt', text: `Look at part ${turn}.` },
      { kind: 'reply', text: `The part ${turn} has ${turn + 7} rows.` },
      { kind: 'tool', name: 'Grep' },
      {
        kind: 'reply',
        text:
          turn === 5
            ? 'The root cause is the `quokka_cache` in a.ts, because it is shared.'
            : `Part ${turn} is in order.`,
      },
    ]).flat();
    let stored = startJournal('agent', 'id');
    for (const [index, happening] of happenings.entries()) {
      fold(stored, { line: index + 1, ...happening });
      if (index % 97 === 0) stored = asData(stored);
    }
    const ledger = asData(ledgerOf(journalOf(happenings)));
    assert.deepEqual(asData(ledgerOf(stored)), ledger);
    assert.ok(stored.replies.length <= 600 && ledger.facts.some(({ text }) => text.includes('quokka_cache')));
  });

  it('bounds the replies of a wordy session by their size, and keeps its plan and its first and last answers', () => {
    const report = (turn) =>
      `The root cause of fault ${turn} is \`cache_${turn}\`.\n\n${'It is all fine here. '.repeat(200)}`;
    const turns = Array.from({ length: 300 }, (_, turn) => [
      { kind: 'human', via: 'prompt', text: `Look at part ${turn}.` },
      ...(turn === 100
        ? [{ kind: 'plan', approved: true, text: '# Move\n\nWe chose `quokka` instead of a queue.' }]
        : []),
      { kind: 'reply', text: report(turn) },
    ]);
    const journal = journalOf(turns.flat());
    assert.ok(journal.replies.reduce((sum, { length }) => sum + length, 0) < 300_000);
    const settingOf = (word) => ledgerOf(journal).facts.find(({ text }) => text.includes(word))?.setting;
    assert.deepEqual(['`cache_15`', '`cache_150`', '`cache_299`', '`quokka`'].map(settingOf), [
      'answer',
      undefined,
      'answer',
      'plan',
    ]);
  });

  it('never changes a ledger that was handed out earlier', async () => {
    const journal = startJournal('agent', 'id');
    const handedOut = (await longEvents()).map((event) => {
      fold(journal, event);
      const ledger = ledgerOf(journal);
      return { ledger, then: JSON.stringify(ledger) };
    });
    for (const { ledger, then } of handedOut) assert.equal(JSON.stringify(ledger), then);
  });

  it('counts a command that is marked as failed with no exit code', () => {
    const command = { kind: 'command', command: 'make build > out.log', exitCode: null, output: 'Error: no rule' };
    const { failures, files } = ledgerOf(journalOf([{ ...command, failed: true }]));
    assert.deepEqual([failures.map(({ error }) => error), files], [['Error: no rule'], []]);
    assert.deepEqual(ledgerOf(journalOf([command])).failures, []);
  });

  it("keeps a subagent's findings when it is later polled or stopped", () => {
    const findings = 'The root cause was an unquoted comma in the export.';
    const started = { kind: 'subagent-started', id: 'a', task: 'Look' };
    const stopped = { kind: 'process-ended', id: 'a', exitCode: null };
    const ended = (text) => ({ kind: 'subagent-ended', id: 'a', findings: text });
    assert.equal(ledgerOf(journalOf([started, ended(findings), ended(''), stopped])).subagents[0].findings, findings);
    assert.equal(journalOf([started, stopped]).jobs[0].ended.line, 2);
  });

  it('takes a turn for finished when the transcript stops just before the record that ends it', async () => {
    const claude = new ClaudeTranscript()
      .row({ type: 'system', subtype: 'stop_hook_summary' })
      .human('Go.')
      .say('Done.');
    const codex = new CodexTranscript({ legacy: true }).human('Go.');
    const activityOf = async (transcript) => (await readSession({ path: transcript.save() })).journal.session.activity;
    assert.deepEqual([await activityOf(claude), await activityOf(codex)], ['busy', 'busy']);
    claude.row({ type: 'progress', data: { type: 'hook_progress', hookEvent: 'Stop' } });
    codex.event('agent_message', { message: 'Done.', phase: 'final_answer' });
    assert.deepEqual([await activityOf(claude), await activityOf(codex)], ['idle', 'idle']);
  });

  it('keeps the most valuable entries of a full list, the newest among equals, in their order', () => {
    const list = [];
    for (const [line, worth] of [1, Infinity, 1, 0, 1, 2, 1].entries())
      append(list, { line, worth }, 4, (it) => it.worth);
    assert.deepEqual(
      list.map(({ line }) => line),
      [1, 4, 5, 6],
    );
  });

  it('leaves a request done when a background job wakes the agent after its answer', async () => {
    const transcript = new ClaudeTranscript()
      .human('Fix the export.')
      .background('npm run watch')
      .reply('The export is fixed.');
    const { journal } = await readSession({ path: transcript.backgroundEnds().read('watch.log').save() });
    const [{ status, outcome }] = ledgerOf(journal).requests;
    assert.deepEqual([status, outcome.text], ['done', 'The export is fixed.']);
    assert.equal(ledgerOf(journal, {}, outcome.source.line).requests[0].status, 'open');
  });

  it("gives the newest edit's new lines, redacted, and none after an edit that adds nothing or a rewind", () => {
    const edit = (added, replaced?) => ({ kind: 'file', path: '/a.ts', action: 'edited', added, replaced });
    const last = (...happenings) => ledgerOf(journalOf(happenings)).lastEdit?.text;
    const change = edit(`if (a) {\n  retry();\n  DB_PASSWORD=${PASSWORD}\n}`, 'if (a) {\r\n}');
    assert.equal(last(edit('first'), change), 'retry(); ; DB_PASSWORD=[REDACTED]');
    assert.equal(last(edit('// Why.\n*next = 1;')), '*next = 1;');
    assert.equal(last({ ...edit('# Use\nRun it.'), path: '/a.md' }), '# Use ; Run it.');
    assert.equal(last(change, edit(undefined)), undefined);
    assert.equal(last(change, { kind: 'retraction', from: 1 }), undefined);
    const long = 'const unchanged = 1;\n'.repeat(400);
    assert.equal(last(edit(long, `// gone\n${long}`)), undefined);
  });

  it('takes out a password that was used bare before anything named it', async () => {
    const transcript = new ClaudeTranscript().human(`Try ${PASSWORD} there.`).reply(`I decided on ${PASSWORD} for it.`);
    const earlier = await readSession({ path: transcript.save() });
    const path = transcript.bash('cat .env', `DB_PASSWORD=${PASSWORD}\n`).save();
    for (const { journal } of [await readSession({ path }), await readSession({ path }, {}, earlier)]) {
      assert.ok(!JSON.stringify(journal).includes(PASSWORD));
    }
  });

  const namings = {
    'a command': () => new ClaudeTranscript().bash(`export DB_PASSWORD=${PASSWORD}`),
    'the output of a passing command': () => new ClaudeTranscript().bash('cat .env', `DB_PASSWORD=${PASSWORD}\n`),
    'an edit': () => new ClaudeTranscript().create('.env', `DB_PASSWORD=${PASSWORD}\n`),
    'a file that was read': () => new ClaudeTranscript().read('.env.local', `     1→DB_PASSWORD=${PASSWORD}\n`),
    'a search': () =>
      new ClaudeTranscript().tool('Grep', { pattern: 'PASSWORD' }, `app.py:3:DB_PASSWORD = "${PASSWORD}"`),
    'a reply': () => new ClaudeTranscript().say(`The password is ${PASSWORD} now.`),
    'a Codex command': () => new CodexTranscript({ legacy: true }).command(`export DB_PASSWORD=${PASSWORD}`),
  };
  for (const [place, start] of Object.entries(namings)) {
    it(`redacts a bare repeat of a password that ${place} named`, async () => {
      const path = start().human('Go on.').reply(`I decided to keep ${PASSWORD} as it is.`).save();
      assert.equal(
        ledgerOf((await readSession({ path })).journal).lastSaid.text,
        'I decided to keep [REDACTED] as it is.',
      );
    });
  }
});
