// Speed and memory, as ratios measured side by side.
// usage: npm run bench -- speed [--transcript FILE] [--gigabyte] [--floor SCRIPT]
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { cpus, homedir, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { cacheFileOf } from '../../src/sessions/cache-file';
import { distillHome } from '../../src/store/home';
import { watchSession } from '../../src/workflows/glance';
import { openSession } from '../../src/workflows/open';
import { ClaudeTranscript } from '../harness/claude-transcript';
import { until } from '../harness/editor/until';
import { cli } from '../harness/sandbox';
import { LongSession } from './long-session';
import { costOfNode, inTurns, median, report, timeOf, timeOfNode } from './measure';

const PARSE_EVERY_LINE = `
  const input = require('fs').createReadStream(process.argv[1], { highWaterMark: 1 << 20 });
  require('readline').createInterface({ input }).on('line', (line) => line && JSON.parse(line));`;

const { values } = parseArgs({
  options: { transcript: { type: 'string' }, gigabyte: { type: 'boolean' }, floor: { type: 'string' } },
});
const scratch = (name) => join(tmpdir(), name);
let turns = 0;
void main();

async function main() {
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  const large = scratch('large.jsonl');
  if (values.transcript) copyFileSync(values.transcript, large);
  else new LongSession(large).growTo(values.gigabyte ? 1000 : 100);
  await coldCheckpoint(large);
  await afterOneMoreTurn(large);
  await newTurnInMemory(large, new LongSession(scratch('small.jsonl')).growTo(1).path);
  await listing();
}

async function coldCheckpoint(path) {
  const size = statSync(path).size / 1e6;
  const [floor, ours] = await inTurns(size > 500 ? 1 : 5, [
    () => costOfNode([...(values.floor ? [values.floor] : ['-e', PARSE_EVERY_LINE]), path]),
    () => {
      rmSync(distillHome(), { recursive: true, force: true });
      return costOfNode([cli, 'checkpoint', '--transcript', path, '--mode', 'comprehensive']);
    },
  ]);
  const column = (runs, key) => runs.map((run) => run[key]);
  const name = `Cold checkpoint of ${size.toFixed(0)} MB`;
  report(name, column(ours, 'wall'), 'parsing every line', column(floor, 'wall'));
  report(`${name}, processor time`, column(ours, 'processor'), 'parsing every line', column(floor, 'processor'));
  console.log(`${name}, peak memory: ${median(column(ours, 'mebibytes')).toFixed(0)} MiB`);
}

async function afterOneMoreTurn(path) {
  const hook = (hook_event_name, more = {}) => {
    const input = JSON.stringify({
      session_id: 'bench',
      transcript_path: path,
      cwd: homedir(),
      hook_event_name,
      ...more,
    });
    return timeOfNode([cli, 'hook', 'claude'], { input });
  };
  const afterTurn = (run) => () => (appendTurn(path), run());
  const contestants = {
    '`status`, after one more turn': afterTurn(() => timeOfNode([cli, 'status', '--transcript', path])),
    'The hook of every prompt': afterTurn(() => hook('UserPromptSubmit', { prompt: 'Go on.' })),
    'The hook before a compaction': afterTurn(async () => {
      const time = hook('PreCompact', { trigger: 'auto' });
      // The wait stands for the compaction, and keeps the detached process out of the next figure.
      await until('the prepared text', () => existsSync(cacheFileOf({ path }, 'prepared')));
      return time;
    }),
    'The hook after it, with its text prepared': () => {
      appendRows(path, new ClaudeTranscript().compact('The cases so far are handled. '.repeat(400)));
      return hook('SessionStart', { source: 'compact' });
    },
    'The hook after it, unprepared': afterTurn(() => hook('SessionStart', { source: 'compact' })),
    "The hook at a subagent's start": afterTurn(() => hook('SubagentStart', { agent_id: 'a1' })),
    "The hook at a session's end": afterTurn(async () => {
      const started = Date.now();
      const time = hook('SessionEnd');
      await until('the snapshot', () => newestSnapshot() >= started);
      return time;
    }),
  };
  const [empty, ...times] = await inTurns(21, [() => timeOfNode(['-e', '0']), ...Object.values(contestants)]);
  Object.keys(contestants).forEach((name, index) => report(name, times[index], 'node -e 0', empty));
}

function newestSnapshot() {
  const names = readdirSync(distillHome(), { recursive: true }).filter((name) => /snapshots\/[^./]+\.json$/.test(name));
  return Math.max(...names.map((name) => statSync(join(distillHome(), name)).mtimeMs));
}

/** The editor's worker makes the first call when a transcript grows, and the second when the ledger is asked for. */
async function newTurnInMemory(large, small) {
  const calls = {
    'A new turn in a watched session': (path) => watchSession({ path }),
    'A new turn and the whole ledger': (path) => openSession({ path }, { lazy: true }),
  };
  for (const [name, call] of Object.entries(calls)) {
    const afterTurn = (path) => () => (appendTurn(path), timeOf(() => call(path)));
    const [onLarge, onSmall] = await inTurns(31, [afterTurn(large), afterTurn(small)]);
    report(name, onLarge, 'the same on 1 MB', onSmall);
  }
}

async function listing() {
  const listOf = (count) => {
    const cwd = scratch(`project-of-${count}-sessions`);
    mkdirSync(cwd);
    for (let index = 0; index < count; index++) {
      new ClaudeTranscript({ cwd, id: `session-${index}` })
        .human('Fix it.')
        .read('a.ts', 'x'.repeat(9000))
        .reply('Done.')
        .save();
    }
    return () => timeOfNode([cli, 'sessions'], { cwd });
  };
  const [many, few] = await inTurns(11, [listOf(2000), listOf(20)]);
  report('Listing 2,000 sessions', many, 'listing 20', few);
}

function appendTurn(path) {
  const turn = new ClaudeTranscript().human(`Now handle case ${++turns}.`).read('a.ts', 'x'.repeat(4000));
  turn.edit('a.ts').bash('npm test', '41 passed').reply(`Case ${turns} is handled.`);
  appendRows(path, turn);
}

function appendRows(path, transcript) {
  const rows = transcript.text().replaceAll('00000000-0000', `${String(turns).padStart(8, '0')}-ffff`);
  appendFileSync(path, rows.replace('"parentUuid":null', `"parentUuid":"turn-${turns}"`));
}
