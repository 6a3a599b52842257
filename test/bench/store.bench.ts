// Lists and searches a store of 1,000 blocks against one of 100.
// usage: npm run bench -- store
import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { repositoryState } from '../../src/git/state';
import { listBlocks } from '../../src/store/blocks';
import { searcherOf } from '../../src/store/search';
import { summarise } from '../../src/workflows/overview';
import { EMPTY_INVENTORY, KnownSession } from '../harness/blocks';
import { makeRepository } from '../harness/git';
import { inTurns, report, timeOf } from './measure';

const BLOCKS_AN_ENTRY = 20;
const ROUNDS = 7;

void measure();

async function measure() {
  const projects = [await storeOf(1000), await storeOf(100)];
  const finders = await Promise.all(projects.map(searcherOf));
  const measures = {
    'Listing every block with its marks': async (at) => summarise(projects[at], await listBlocks(projects[at])),
    'A search, from the files': async (at) => (await searcherOf(projects[at]))('cursor shard 42'),
    'A keystroke in an open search': (at) => finders[at]('cursor shard 42'),
  };
  for (const [name, work] of Object.entries(measures)) {
    const [large, small] = await inTurns(
      ROUNDS,
      [0, 1].map((at) => () => timeOf(() => work(at))),
    );
    report(`${name}, 1,000 blocks`, large, '100 blocks', small);
  }
}

/** Each block is a real save of about 50 lines. */
async function storeOf(size) {
  const folder = join(homedir(), `project-${size}`);
  mkdirSync(folder);
  const inventory = { ...EMPTY_INVENTORY, repositories: [await repositoryState(makeRepository(folder))] };
  for (let number = 0; number < size; number++) {
    const session = new KnownSession(folder, `session-${number}`).request(`Add paging to list ${number}.`);
    for (let part = 0; part < 10; part++) {
      session
        .rule(`Never edit the generated client ${part} by hand.`)
        .fact('decision', `Chose a cursor for shard ${number} of table ${part} because rows are inserted meanwhile.`)
        .fact('number', `Listing ${part} takes ${number + part} ms at the 95th percentile.`)
        .file(join(folder, `src/list-${number % 50}/part-${part}.ts`));
    }
    await session.save({ inventory, name: `area-${Math.floor(number / BLOCKS_AN_ENTRY)}/work-${number}` });
  }
  return new KnownSession(folder).project;
}
