import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renamed } from '../../../src/checkpoint/block/heading';
import { findBlock } from '../../../src/store/blocks';
import { KnownSession } from '../../harness/blocks';
import { skillText } from '../../harness/skills';
import { report, timeOf } from '../measure';
import { atRest, processorTime, reportBlocks, times, watchingBlocks } from './probes';

/** Everything is in one open group, which is the most that a view shows at once: all skills, and a page of blocks. */
export async function views(editor) {
  const fillStore = await storeFiller(editor);
  await editor.execute('distill.sessions.removeView');
  await editor.execute('workbench.action.closeSidebar');
  const measures = { blocks: [], search: [], skills: [] };
  for (const size of [1000, 100]) {
    fillStore(size);
    measures.blocks.push([await drawing(editor, 'distill.blocks', `${size} blocks`)]);
    measures.search.push([await watchingBlocks(editor, () => timeOf(() => searching(editor)))]);
  }
  fillStore(0);
  for (const size of [500, 50]) {
    fillLibrary(editor, size);
    measures.skills.push([await drawing(editor, 'distill.skills', new RegExp(`Other\\s*${size}$`))]);
  }
  for (const [name, [large, small], tenth] of [
    ['Processor time of the tree of 1,000 blocks', measures.blocks, '100 blocks'],
    ['A search of 1,000 blocks, until the first hit shows', measures.search, '100 blocks'],
    ['Processor time of the tree of 500 skills', measures.skills, '50 skills'],
  ]) {
    report(name, times(large), tenth, times(small));
    reportBlocks('it', large);
  }
}

async function drawing(editor, view, row) {
  await atRest(editor);
  return watchingBlocks(editor, async () => {
    const before = await processorTime(editor);
    await editor.showView(view);
    await editor.row(row);
    await atRest(editor);
    return (await processorTime(editor)) - before;
  }).finally(() => editor.execute('workbench.action.closeSidebar'));
}

async function searching(editor) {
  await editor.begin('distill.search');
  await editor.quickInput.locator('input[type=text]').fill('cursor table 7');
  await editor.quickInput.getByText('Chose a cursor').first().waitFor();
  await editor.execute('workbench.action.closeQuickOpen');
}

/** Copies of one real save of about 50 lines. */
async function storeFiller({ project }) {
  const session = new KnownSession(project).request('Add paging to the list.');
  rmSync(join(session.project.folder, 'knowledge'), { recursive: true, force: true });
  for (let part = 0; part < 10; part++) {
    session
      .rule(`Never edit the generated client ${part} by hand.`)
      .fact('decision', `Chose a cursor for table ${part} because rows are inserted meanwhile.`)
      .fact('number', `Listing ${part} takes ${part} ms at the 95th percentile.`)
      .file(join(project, `src/part-${part}.ts`));
  }
  await session.save({ name: 'work' });
  const { entry, text, anchor, start } = await findBlock(session.project, 'work');
  const head = readFileSync(entry.path, 'utf8').slice(0, start);
  return (size) => {
    const blocks = Array.from({ length: size }, (_, at) => renamed(text, anchor, `work-${at}`));
    writeFileSync(entry.path, head + blocks.join('\n\n'));
  };
}

function fillLibrary({ project, write }, size) {
  rmSync(join(project, '.agents'), { recursive: true, force: true });
  for (let at = 0; at < size; at++) {
    const body = Array.from({ length: 40 }, (_, step) => `${step + 1}. Run step${at}x${step} and read its log.`);
    write(`.agents/skills/skill-${at}/SKILL.md`, skillText(`skill-${at}`, { body: body.join('\n') }));
  }
}
