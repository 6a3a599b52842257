import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { connectors } from '../../../src/agents/connectors';
import { agentById } from '../../../src/agents/list';
import { withHooks, withoutHooks } from '../../../src/connection/hook-file';
import { connectionOf } from '../../../src/connection/status';
import { DistillError } from '../../../src/errors';
import { useSandbox } from '../../harness/sandbox';

const OWN = { model: 'mine', hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] } };
const PIECES = ['', '"', '{', ']', ',', 'null', '-1', '1e999', '\r', '\0', '\ufeff', '// note\n', '['.repeat(20_000)];

/** Lines are swapped, pieces replace characters, and the text may be cut short. */
function damaged(text) {
  const lines = text.split('\n');
  const line = fc.nat(lines.length - 1);
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(6), fc.constantFrom(...PIECES)), { maxLength: 2 });
  const swap = fc.option(fc.tuple(line, line), { freq: 2 });
  return fc.tuple(swap, edits, fc.option(fc.nat(text.length), { freq: 2 })).map(([swapped, changes, length]) => {
    const [one, other] = swapped ?? [0, 0];
    const reordered = lines.with(one, lines[other]).with(other, lines[one]).join('\n');
    const edited = changes.reduce((all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut), reordered);
    return edited.slice(0, length ?? undefined);
  });
}

describe("an agent's damaged settings", () => {
  const sandbox = useSandbox();

  for (const connector of connectors.filter(({ installation }) => installation.kind === 'settings')) {
    it(`${connector.name}: are refused by name, or keep the user's own hook and model`, async () => {
      const property = fc.asyncProperty(damaged(JSON.stringify(OWN, undefined, 2)), async (text) => {
        sandbox.write(connector.file(), text);
        assert.equal((await connectionOf(connector)).installed, false);
        assert.equal(readFileSync(connector.file(), 'utf8'), text);
        try {
          const connected = withHooks(connector, text);
          for (const after of [connected, withoutHooks(connector, connected) ?? '']) {
            for (const own of ['"say done"', '"mine"']) assert.equal(after.includes(own), text.includes(own));
          }
        } catch (error) {
          assert.ok(error instanceof DistillError && error.message.includes(connector.file()), error.stack);
        }
      });
      await fc.assert(property, { seed: 12, numRuns: 150 });
    });
  }

  const json = (value) => JSON.stringify(value, undefined, 2);
  for (const [agent, file, text] of [
    ['claude', '.claude/settings.json', json({ model: 'opus', env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '50' } })],
    [
      'codex',
      '.codex/config.toml',
      'model = "one"\nmodel_auto_compact_token_limit = 90_000\n\n[features]\nhooks = true\n',
    ],
    ['gemini', '.gemini/settings.json', json({ model: { compressionThreshold: 0.6 } })],
    [
      'opencode',
      '.config/opencode/opencode.json',
      json({ provider: { own: { models: { one: { limit: { context: 200_000, output: 8000 } } } } } }),
    ],
  ]) {
    it(`${agent}: give a compaction point that is a number above 0, or none`, () => {
      const session = { agent, id: 'one', cwd: sandbox.project, model: 'own/one' };
      const property = fc.property(damaged(text), (settings) => {
        sandbox.write(join(sandbox.home, file), settings);
        const point = agentById(agent).compactionPoint(session, { used: 1000, window: 200_000 }, []);
        assert.ok(!point || (Number.isFinite(point.tokens) && point.tokens > 0), JSON.stringify(point));
      });
      fc.assert(property, { seed: 13, numRuns: 150 });
    });
  }
});
