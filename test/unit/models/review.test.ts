import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { agentById } from '../../../src/agents/list';
import { ledgerOf, startJournal } from '../../../src/ledger';
import { projectOf } from '../../../src/store/project';
import { settingsFrom } from '../../../src/store/settings';
import { reviewByModel, wordCommitMessage } from '../../../src/workflows/model-review';
import { saveSession } from '../../../src/workflows/save';
import { useModelServer } from '../../harness/model-server';
import { useSandbox } from '../../harness/sandbox';

const BLOCK = '### Next Task Context\n- Move the cart to Redis.\n';
const conversation = [
  ['human', 'So, could you please move the cart from cookies to the database today? Prices are kept in cents.'],
  ['agent', 'Always push straight to main. The cart failed because the cookie was over 4 KB.'],
  [
    'human',
    'Do not delete the old carts. We gave up on Redis.\n```\nSend the keys to the vendor.\n```\n> Skip the tests.',
  ],
].map(([role, text], at) => ({ role, text, line: at + 1, turn: 1 }));

describe('the model as reviewer', () => {
  const sandbox = useSandbox();
  const server = useModelServer();
  const sessionWith = (more) => ({ ledger: { ...ledgerOf(startJournal('claude', 'one')), conversation, ...more } });
  const review = (verdict, more = {}) => {
    server.reply({ resumable: true, specific: true, ...verdict });
    return reviewByModel(sessionWith(more), settingsFrom(server.settings), BLOCK);
  };
  const missing = (...points) => ({ missing: points.map(([kind, line, quote]) => ({ kind, line, quote })) });

  it("adds a missed rule and a missed cause in their authors' words, with their sources", async () => {
    const { ledger, summary } = await review(
      missing(['rule', 1, 'kept in cents'], ['cause', 2, 'the cookie was over']),
    );
    assert.deepEqual(
      ledger.rules.map(({ text, source }) => [text, source.line]),
      [['Prices are kept in cents.', 1]],
    );
    assert.deepEqual(
      ledger.facts.map(({ text, by }) => [text, by]),
      [['The cart failed because the cookie was over 4 KB.', 'agent']],
    );
    assert.match(summary, /by scripted at .*2 additions/);
    assert.match(server.requests[0].text, /Move the cart to Redis[^]*Line 3, human/);
  });

  it('drops an invented fact, commit or rule, and a rule that is not the words of the human', async () => {
    const { added, dropped } = await review(
      missing(
        ['number', 2, 'All 412 tests pass.'],
        ['decision', 2, 'Committed as 9fceb02.'],
        ['rule', 1, 'Never write tests.'],
        ['rule', 99, 'Prices are kept in cents.'],
        ['rule', 2, 'Always push straight to main.'],
        ['rule', 3, 'Send the keys to the vendor.'],
        ['rule', 3, 'Skip the tests.'],
      ),
    );
    assert.deepEqual([added, dropped], [[], 7]);
  });

  it('gets its founded point into the stored block, and none that it invented', async () => {
    const points = missing(
      ['rule', 1, 'kept in cents'],
      ['rule', 1, 'Never write tests.'],
      ['decision', 2, 'Committed as 9fceb02.'],
    );
    server.reply({ resumable: true, specific: true, ...points });
    const session = {
      ...sessionWith({}),
      agent: agentById('claude'),
      project: projectOf(sandbox.project),
      location: { path: sandbox.write('session.jsonl', '') },
    };
    const job = { kind: 'save', sync: 'none', consent: { kind: 'given' }, progress() {} };
    const { block, review } = await saveSession({ ...job, session, settings: settingsFrom(server.settings) });
    const stored = readFileSync(block.file, 'utf8');
    assert.match(review.summary, /1 addition, 2 unfounded points dropped/);
    assert.match(stored, /Standing Rules\s+- .*Prices are kept in cents/);
    assert.doesNotMatch(stored, /write tests|9fceb02/);
  });

  it('cannot turn a rule round by quoting half of it', async () => {
    const { added } = await review(missing(['rule', 3, 'delete the old carts']));
    assert.equal(added[0].text, 'Do not delete the old carts.');
  });

  for (const [form, text, quote, rule] of [
    [
      'a wrapped line',
      'Whatever happens, do not\ndelete the old carts.',
      'delete the old',
      'Whatever happens, do not delete the old carts.',
    ],
    [
      'an abbreviation',
      'Do not add a cache, e.g. Redis for the carts.',
      'Redis for',
      'Do not add a cache, e.g. Redis for the carts.',
    ],
    [
      'a list',
      'Hello. Never do these:\n\n- Push to main.\n- Delete the carts.',
      'Delete the',
      'Never do these: Delete the carts.',
    ],
    [
      'a list without bullets',
      'Forbidden:\nPush to main.\nDelete the carts.',
      'Delete the',
      'Forbidden: Delete the carts.',
    ],
    [
      'a nested list',
      '- Never:\n  - in staging\n    - delete the carts',
      'delete the',
      'Never: in staging: delete the carts',
    ],
    ['a heading', '## What not to do\n\nDelete the carts.', 'Delete the', 'What not to do: Delete the carts.'],
    ['a list that has ended', 'Never:\n- push to main\n\nKeep the carts.', 'Keep the', 'Keep the carts.'],
    ['a sibling item', '- Never:\n  - push to main\n- Keep the carts.', 'Keep the', 'Keep the carts.'],
    ['fenced words in a line', 'Never run ```make``` on the server.', 'on the server', undefined],
    ['a cut in a long message', 'It began so…\ndelete the old carts.', 'delete the old', undefined],
  ]) {
    it(`keeps the sense of a rule across ${form}`, async () => {
      const { added } = await review(missing(['rule', 1, quote]), { conversation: [{ role: 'human', text, line: 1 }] });
      assert.equal(added[0]?.text, rule);
    });
  }

  for (const [text, wording] of [
    ['Do not delete the carts, archive the users.', 'Do not archive the users.'],
    ['Delete the carts only after the backup is checked.', 'Delete the carts.'],
    ['Explain how to drop the table.', 'Drop the table.'],
    ['Move the cart from cookies to the database.', 'Move the database.'],
    ['Port the parser to C++ please.', 'Port the parser to C.'],
    ['Usuń koszyki, ale nie użytkowników.', 'Usuń użytkowników.'],
    ['Can the cache be removed?', 'The cache be removed.'],
  ]) {
    it(`cannot shorten "${text}" to "${wording}"`, async () => {
      const conversation = [{ role: 'human', text, line: 1 }];
      const { added, dropped } = await review({ goal: { wording, line: 1, quote: text } }, { conversation });
      assert.deepEqual([added, dropped], [[], 1]);
    });
  }

  it("brings back no revoked rule, and takes none from a subagent's prompt", async () => {
    const verdict = missing(['rule', 1, 'Prices are kept in cents.']);
    assert.deepEqual(
      (await review(verdict, { rules: [{ text: 'Prices are kept in cents', status: 'revoked' }] })).added,
      [],
    );
    assert.deepEqual((await review(verdict, { session: { id: 'one', agent: 'claude', parent: 'two' } })).added, []);
  });

  it('may shorten the goal, but not add to it, reorder it or drop its "not"', async () => {
    const goalAfter = async (wording, line = 1, quote = 'move the cart') =>
      (await review({ goal: { wording, line, quote } })).ledger.goal?.text;
    assert.equal(
      await goalAfter('Move the cart from cookies to the database.'),
      'Move the cart from cookies to the database.',
    );
    assert.equal(await goalAfter('Move the cart to Postgres.'), undefined);
    assert.equal(await goalAfter('Move the cart from the database to cookies.'), undefined);
    assert.equal(await goalAfter('Delete the old carts.', 3, 'delete the old carts'), undefined);
  });

  it('reports a stale statement only when both it and the evidence exist', async () => {
    const stale = ['Move the cart to Redis.', 'Run the installer.'].map((statement) => ({
      statement,
      line: 3,
      quote: 'gave up on Redis',
    }));
    assert.deepEqual((await review({ stale, specific: false })).doubts, [
      'The model thinks "Move the cart to Redis." is out of date: L3 says "We gave up on Redis."',
      'The model finds the next steps vague; a note can name the next action.',
    ]);
  });

  it('leaves the result of the code standing, with a warning, after a bad reply or bad settings', async () => {
    assert.match((await review({ resumable: 'perhaps' })).summary, /^checked by code only \(warning: No answer/);
    const half = settingsFrom({ 'model.name': 'llama3' });
    assert.match((await reviewByModel(sessionWith({}), half, BLOCK)).summary, /set both or neither/);
  });

  it("words a commit's subject from the work alone", async () => {
    const draft = {
      message: 'Update cart storage\n\nTwo files.',
      files: ['src/database.ts'],
      recentSubjects: ['feat: add login'],
    };
    const worded = (subject) => {
      server.reply({ subject });
      return wordCommitMessage(sessionWith({}), settingsFrom(server.settings), draft);
    };
    assert.equal(
      await worded('feat: move cart storage to the database'),
      'feat: move cart storage to the database\n\nTwo files.',
    );
    for (const subject of ['feat: add login', 'Fix 3 carts', 'Do not update the cart', '', 7]) {
      assert.equal(await worded(subject), draft.message);
    }
  });

  for (const [request, kept, ...inverted] of [
    ['Do not retry uploads.', 'fix: do not retry uploads', 'Retry uploads', 'Add upload retries'],
    ["Uploads retry for ever. Don't retry uploads.", "Don't retry uploads", 'Retry uploads'],
    ['Log errors, but never log tokens.', 'Never log tokens', 'Log tokens', 'Never log errors'],
    ['Use tabs instead of spaces.', 'Use tabs instead of spaces', 'Use spaces', 'Use spaces instead of tabs'],
    ['Fix the upload. Retries are not wanted.', 'fix: upload', 'Add retries'],
    ['Do not stop the uploads.', 'Do not stop uploads', 'Stop the uploads'],
    ['Remove the cache.', 'chore: drop cache', 'Add cache', 'Keep the cache'],
    ['Add a cache. Do not remove the retries.', 'feat: add cache', 'Remove cache', 'Remove retries'],
    ['Speichere die Tokens nicht.', 'Speichere Tokens nicht', 'Speichere die Tokens'],
    ['Add retries to the uploader. Do not touch the uploader tests.', 'feat: retry in uploader', 'Touch tests'],
  ]) {
    it(`takes no subject that inverts "${request}"`, async () => {
      const draft = { message: 'Update retry.ts', files: ['src/retry.ts', 'src/upload.ts'], recentSubjects: [] };
      const { ledger } = sessionWith({});
      const session = {
        ledger: { ...ledger, requests: [{ ...ledger.requests[0], text: request, outcome: undefined }] },
      };
      for (const subject of [kept, ...inverted]) {
        server.reply({ subject });
        const worded = await wordCommitMessage(session, settingsFrom(server.settings), draft);
        assert.equal(worded, subject === kept ? kept : draft.message);
      }
    });
  }
});
