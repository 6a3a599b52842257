// The small project and the session that `npm start` and the screenshot show.
import { ClaudeTranscript } from './claude-transcript';
import { writeIn } from './editor/profile';

const FILES = {
  'README.md': `# Tide table

A sample project. Its Claude Code session is made up, and is close to a compaction.

1. The status bar, at the bottom right, shows how close.
2. Press F1 and run **Distill: Distill for Subagent**.
3. Open Session Distiller in the activity bar to see what was kept.
`,
  'package.json': '{ "name": "tide-table", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/parse.js': `export function parseReading(line) {
  const [time, height] = line.split(';');
  return { time: new Date(time), metres: Number(height.replace(',', '.')) };
}
`,
  'src/tides.js': `export function highTides(readings) {
  return readings.filter((it, at) => it.metres > readings[at - 1]?.metres && it.metres > readings[at + 1]?.metres);
}
`,
  'test/tides.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { highTides } from '../src/tides.js';

test('a flat peak is one high tide', () => {
  assert.equal(highTides([1, 4, 4, 2].map((metres) => ({ metres }))).length, 1);
});
`,
};

export function writeSample(project, home) {
  for (const [name, text] of Object.entries(FILES)) writeIn(project, name, text);
  const start = new Date(Date.now() - 10 * 60 * 1000).toISOString();
  const session = new ClaudeTranscript({ cwd: project, start })
    .title('Find high tides')
    .human('Build a tide table from the harbour gauge readings. Never add a dependency. Keep all times in UTC.')
    .create('src/parse.js', FILES['src/parse.js'])
    .reply(
      'Added `parseReading`. I chose to split lines by hand instead of using a CSV library, because the format has no quoting.',
      84_000,
    )
    .human("Heights come out as NaN, fix that. And don't touch the files in data/, they are the harbour's originals.")
    .edit('src/parse.js', FILES['src/parse.js'])
    .bash('npm test', '# pass 3\n# fail 0')
    .reply('Fixed. The root cause was that the gauge writes heights with a decimal comma.', 101_000)
    .human('Now find the high tides in a day of readings.')
    .create('src/tides.js', FILES['src/tides.js'])
    .reply(
      'Added `highTides`. Smoothing the readings first did not work, because it moved each peak by 12 minutes.',
      118_000,
    )
    .human('Make a flat peak count as one high tide, then print the table for a week.')
    .todos({ 'Count a flat peak as one high tide': 'in_progress', 'Print the table for a week': 'pending' })
    .create('test/tides.test.js', FILES['test/tides.test.js']);
  session.used = 135_000;
  session.bash('npm test', 'not ok 1 - a flat peak is one high tide\n  AssertionError: 0 !== 1\n# fail 1', 1);
  session.save(session.pathIn(home));
  return session;
}
