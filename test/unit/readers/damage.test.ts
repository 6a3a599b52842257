import assert from 'node:assert/strict';
import fc from 'fast-check';
import { agentById } from '../../../src/agents/list';
import { fold, startJournal } from '../../../src/ledger';
import { DistillError } from '../../../src/errors';
import { eventsOf, only } from '../../harness/events';
import { useSandbox } from '../../harness/sandbox';
import { PROMPT, samples } from './samples';

const RUNS = { seed: 20_260_303, numRuns: 40 };
const ODD_VALUES = [null, true, -1, 1e300, '', '__proto__', [], [null], [[]], {}, { toString: 1 }, { text: 5 }];
const TEXTS = 'text command output path name id cwd summary task findings about title model'.split(' ');

function pathsIn(value, path = []) {
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [path, ...inner.flatMap(([key, member]) => pathsIn(member, [...path, key]))];
}

describe('damaged transcripts', () => {
  const sandbox = useSandbox();

  /** A file is refused in one sentence, or gives well-formed events in order, the same with the fast path as without. */
  async function readAnyway(bytes) {
    const path = sandbox.write('session', bytes);
    const read = await eventsOf(path).catch((error) => assert.ok(error instanceof DistillError, error.stack));
    for (const [index, event] of (read?.events ?? []).entries()) {
      assert.ok(event.line >= (read.events[index - 1]?.line ?? 1));
      for (const key of TEXTS) assert.match(typeof event[key], /^(?:string|undefined)$/, `${event.kind}.${key}`);
    }
    if (read?.agent === 'codex') assert.deepEqual((await eventsOf(path, { plain: true })).events, read.events);
    return read?.events ?? [];
  }

  for (const sample of samples) {
    const records = () => sample.records('/work/shop', 'npm test');

    it(`${sample.name}: any field may hold any value`, async () => {
      const paths = pathsIn(records()).filter((path) => path.length > 1);
      const change = fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...ODD_VALUES));
      const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 6 }), async (changes) => {
        const changed = structuredClone(records());
        for (const [path, value] of changes) {
          const parent = path.slice(0, -1).reduce((holder, key) => holder?.[key], changed);
          if (typeof parent === 'object' && parent !== null) parent[path.at(-1)] = structuredClone(value);
        }
        await readAnyway(sample.encode(changed));
      });
      await fc.assert(property, RUNS);
    });

    it(`${sample.name}: a file cut anywhere, or with a byte changed, invents no prompt and never crashes`, async () => {
      const bytes = Buffer.from(sample.encode(records()));
      const whole = only(await readAnyway(bytes), 'human', 'text');
      const property = fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (at, byte) => {
        const prompts = only(await readAnyway(bytes.subarray(0, at)), 'human', 'text');
        // The chat log's first state has a request that a later edit removes.
        if (sample.name !== 'VS Code Chat log') assert.deepEqual(prompts, whole.slice(0, prompts.length));
        await readAnyway(Buffer.from(bytes).fill(byte, at, at + 1));
      });
      await fc.assert(property, { ...RUNS, numRuns: 15 });
    });

    if (records().length > 1) {
      it(`${sample.name}: records may be lost, repeated and reordered`, async () => {
        const [header, ...rest] = records();
        const property = fc.asyncProperty(fc.array(fc.constantFrom(...rest), { maxLength: 30 }), async (order) => {
          await readAnyway(sample.encode([header, ...order]));
        });
        await fc.assert(property, { ...RUNS, numRuns: 15 });
      });
    }

    const format = agentById(sample.agent).formats.find((one) => one.kind === 'lines' && one.recognises(records()));
    if (!format) continue;

    it(`${sample.name}: the reader's state is plain data that never holds a secret`, () => {
      const password = ['hunter', '7-quince'].join('');
      const token = ['ghp', 'a1B2'.repeat(9)].join('_');
      const told = JSON.stringify(sample.records('/work/shop', `deploy ${token} ${password}`));
      const secretive = JSON.parse(told.replaceAll(PROMPT, `Use DB_PASSWORD=${password} there.`));
      const [live, stored] = [[], []];
      const state = format.start();
      const journal = startJournal(sample.agent, 's1');
      format.shareSecrets?.(state, journal.known);
      let saved = JSON.stringify(state);
      for (const [index, record] of secretive.entries()) {
        const restored = JSON.parse(saved);
        format.shareSecrets?.(restored, journal.known);
        format.read(state, record, index + 1, (event) => {
          live.push(event);
          fold(journal, { line: index + 1, ...event });
        });
        format.read(restored, record, index + 1, (event) => stored.push(event));
        saved = JSON.stringify(restored);
        assert.ok(!saved.includes(password) && !saved.includes(token), saved);
      }
      assert.equal(JSON.stringify(stored), JSON.stringify(live));
    });

    it(`${sample.name}: the reader's state stops growing when calls never get results`, () => {
      const state = format.start();
      const asked = JSON.stringify(
        records().filter((record) => !/output|result|_end|complete"/i.test(JSON.stringify(record))),
      );
      const sizeAfter = (from, to) => {
        for (let round = from; round < to; round++) {
          const fresh = JSON.parse(asked.replaceAll(/(id":")/gi, `$1${round}`));
          for (const record of fresh) format.read(state, record, round, () => {});
        }
        return JSON.stringify(state).length;
      };
      assert.equal(sizeAfter(1000, 1600), sizeAfter(1600, 2200));
    });
  }
});
