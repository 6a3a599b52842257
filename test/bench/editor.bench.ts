// What the extension costs in a real editor.
// usage: npm run bench -- editor
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { startEditor } from '../harness/editor';
import { root } from '../harness/sandbox';
import { activation, idle } from './editor/activation';
import { newTurn } from './editor/new-turn';
import { views } from './editor/views';

void main();

async function main() {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  const editor = await startEditor({
    settings: { 'distill.context.notify': false },
    extensions: [join(root, 'test/bench/editor/control')],
    viewport: { width: 1000, height: 700 },
  });
  try {
    for (const measure of [activation, idle, newTurn, views]) await measure(editor);
  } catch (error) {
    await editor.keepEvidence('benchmark');
    throw error;
  } finally {
    await editor.stop();
  }
}
