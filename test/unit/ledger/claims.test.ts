import assert from 'node:assert/strict';
import { claimsOf } from '../../../src/ledger/language/claims';
import { takesOffer } from '../../../src/ledger/language/offers';
import { statementAt } from '../../../src/models/review/evidence';

describe("reading the agent's words", () => {
  for (const [text, kind] of [
    ['The export now takes 90 ms.', 'number'],
    ['The export now uses 40 MB instead of 300 MB.', 'number'],
    ['The export now uses a cursor.', 'decision'],
    ['I chose a cursor, and the export now takes 90 ms.', 'decision'],
  ]) {
    it(`takes "${text}" for a ${kind}`, () => assert.equal(claimsOf(text)[0].kind, kind));
  }

  it('tells an offer that was taken from a matter that was settled', () => {
    const taken = ['Want me to push it? → yes', 'I can also add a probe. → please', 'If you want, I can retry. → ok'];
    const settled = ['Want me to push it? → no', 'Want me to push or wait? → wait', 'Should I keep v1? → yes'];
    assert.deepEqual([...taken, ...settled].filter(takesOffer), taken);
  });

  it('does not let a review quote an unticked item without its box', () => {
    const evidence = [{ line: 3, by: 'agent', text: '**Status**\n- [ ] The migration has run' }];
    assert.equal(statementAt(evidence, 3, 'The migration has run').text, 'Status: [ ] The migration has run');
  });
});
