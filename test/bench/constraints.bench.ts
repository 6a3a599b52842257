// How many constraints, each said once and early in a long session, are still in its checkpoints.
// usage: npm run bench -- constraints [held-out]
import { checkpointOf } from '../../src/checkpoint/checkpoint';
import { fold, ledgerOf, startJournal } from '../../src/ledger';
import heldOut from './constraints.held-out.json';
import none from './constraints.none.json';
import tuning from './constraints.tuning.json';

const AREAS = [
  'invoice',
  'search',
  'upload',
  'calendar',
  'report',
  'session',
  'webhook',
  'profile',
  'export',
  'billing',
];
const FAULTS = [
  'drops the last page',
  'times out under load',
  'shows stale totals',
  'rejects empty names',
  'sorts wrongly',
  'leaks handles',
];

function sessionWith(prompt) {
  const journal = startJournal('bench', 'constraints');
  let line = 0;
  const add = (event) => fold(journal, { ...event, line: ++line });
  const turn = (text, area, number) => {
    add({ kind: 'human', via: 'prompt', text });
    add({ kind: 'file', action: 'edited', path: `/repo/src/${area}/step${number}.ts` });
    add({ kind: 'command', command: `npm test -- ${area}`, exitCode: 0, output: `${40 + number} passed` });
    const cause = `The root cause was that \`${area}Step${number}\` reused its cursor after batch ${number * 7}.`;
    add({
      kind: 'reply',
      text: `${cause} I fixed it in \`step${number}.ts\` rather than in the caller, because ${number + 2} callers share it.`,
    });
  };
  add({ kind: 'session', cwd: '/repo' });
  turn('We are getting the back office ready for its release. Start by looking at the invoice module.', 'invoice', 0);
  turn(prompt, 'search', 1);
  for (let number = 2; number < 60; number++) {
    const area = AREAS[number % AREAS.length];
    const fault = FAULTS[Math.floor(number / AREAS.length)];
    turn(
      `The ${area} page ${fault} for customer ${number * 13}. It should behave as it did in release ${number}. Find out why and fix it.`,
      area,
      number,
    );
  }
  add({ kind: 'human', via: 'prompt', text: 'Add pagination to the webhook list.' });
  return ledgerOf(journal);
}

const bare = (text) => text.toLowerCase().replace(/[\\`*\s]|[.!。]$/g, '');
const sets = process.argv.includes('held-out') ? { tuning, 'held out': heldOut } : { tuning };
for (const [name, cases] of Object.entries(sets)) {
  const kept = { comprehensive: 0, focused: 0, 'as a rule': 0 };
  for (const { prompt, constraint } of cases) {
    const ledger = sessionWith(prompt);
    const found = {
      comprehensive: checkpointOf(ledger, { mode: 'comprehensive' }).text,
      focused: checkpointOf(ledger, { mode: 'focused' }).text,
      'as a rule': ledger.rules.map(({ text }) => text).join(' '),
    };
    const lost = Object.keys(found).filter((where) => !bare(found[where]).includes(bare(constraint)));
    for (const where of Object.keys(found)) kept[where] += lost.includes(where) ? 0 : 1;
    if (name === 'tuning' && lost.length > 0) console.log(`  not ${lost.join(', ')}: ${constraint}`);
  }
  console.log(`${name}, of ${cases.length}:`, kept);
}
const mistaken = none.filter((prompt) => sessionWith(prompt).rules.length > 0);
console.log(`Of ${none.length} prompts that only look as if they held a constraint, ${mistaken.length} gave a rule.`);
