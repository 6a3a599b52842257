// Lists and searches a store of 1,000 blocks against one of 100.
// usage: npm run bench -- store
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { renderBlock } from '../../src/checkpoint/block/format';
import { anchorOf, headingOf } from '../../src/checkpoint/block/heading';
import { blockLines } from '../../src/checkpoint/block/lines';
import { writtenOf } from '../../src/checkpoint/block/merge';
import { repositoryState } from '../../src/git/state';
import { listBlocks } from '../../src/store/blocks';
import { newEntry } from '../../src/store/entry';
import { newSaveId, readSave } from '../../src/store/records';
import { sealed } from '../../src/store/sealed';
import { searcherOf } from '../../src/store/search';
import { surroundingsOf } from '../../src/store/surroundings';
import { summarise } from '../../src/workflows/overview';
import { EMPTY_INVENTORY, KnownSession } from '../harness/blocks';
import { makeRepository } from '../harness/git';
import { inTurns, report, timeOf } from './measure';

const BLOCKS_AN_ENTRY = 20;
const ROUNDS = 5;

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

/** One block is a real save of about 50 lines. The others are written as that save would, without reading the store again. */
async function storeOf(size) {
  const folder = join(homedir(), `project-${size}`);
  mkdirSync(folder);
  const inventory = { ...EMPTY_INVENTORY, repositories: [await repositoryState(makeRepository(folder))] };
  const first = sessionNumbered(0, folder);
  const { project } = first;
  const { saveId, file } = await first.save({ inventory, name: 'area-0/work-0' });
  const model = await readSave(project, saveId);
  const { savedAt } = model;
  for (let number = 1; number < size; number++) {
    const { ledger } = sessionNumbered(number, folder);
    const [area, workstream, id] = [`area-${Math.floor(number / BLOCKS_AN_ENTRY)}`, `work-${number}`, newSaveId()];
    const lines = blockLines(ledger, { inventory });
    const record = {
      ...model,
      ...writtenOf({ lines, deleted: {} }),
      id,
      name: `${area}/${workstream}`,
      anchor: anchorOf(workstream, savedAt),
      session: ledger.session,
      surroundings: await surroundingsOf(ledger, inventory.repositories, []),
    };
    writeFileSync(join(project.folder, 'saves', `${id}.json`), sealed(record));
    const front = number % BLOCKS_AN_ENTRY === 0 ? newEntry(area, savedAt) : '';
    appendFileSync(
      join(dirname(file), `${area}.md`),
      `${front}\n${renderBlock(headingOf(workstream, savedAt), lines, id)}`,
    );
  }
  const summaries = await summarise(project, await listBlocks(project));
  assert.equal(summaries.filter(({ lines }) => lines.length > 20 && !lines.some((line) => line.byHand)).length, size);
  return project;
}

function sessionNumbered(number, folder) {
  const session = new KnownSession(folder, `session-${number}`).request(`Add paging to list ${number}.`);
  for (let part = 0; part < 10; part++) {
    session
      .rule(`Never edit the generated client ${part} by hand.`)
      .fact('decision', `Chose a cursor for shard ${number} of table ${part} because rows are inserted meanwhile.`)
      .fact('number', `Listing ${part} takes ${number + part} ms at the 95th percentile.`)
      .file(join(folder, `src/list-${number % 50}/part-${part}.ts`));
  }
  return session;
}
