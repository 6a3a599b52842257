import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { plainText } from '../../../src/editor/plain-text';
import { agentStartedBy } from '../../../src/editor/terminals/command-line';
import { endOfOutput } from '../../../src/editor/terminals/output';

describe("a terminal command's output", () => {
  const outputOf = (...chunks) => endOfOutput(Readable.from(chunks));

  it('is kept as it looked, without colours, shell marks or overwritten progress', async () => {
    const raw = '\u001b]633;C\u0007 10%\r100%\r\n\u001b[31mFAIL\u001b[0m a.test\r\n';
    assert.equal(await outputOf(raw), '100%\nFAIL a.test');
  });

  it('is never kept from a full-screen program, wherever the stream is cut', async () => {
    const raw = 'before\u001b[?1049hprivate notes\u001b[?1049lafter';
    const property = fc.asyncProperty(fc.nat(raw.length), async (cut) => {
      assert.equal(await outputOf(raw.slice(0, cut), raw.slice(cut)), '');
    });
    await fc.assert(property, { seed: 1 });
  });

  it('keeps only the end of a flood', async () => {
    const output = await outputOf(...Array(200).fill('noise\n'.repeat(2000)), 'the error');
    assert.ok(output.length <= 65_536 && output.endsWith('the error'));
  });
});

describe('a command line', () => {
  for (const [line, agent] of [
    ['claude', 'claude'],
    ['cd "my app" && DEBUG=1 /opt/bin/codex resume --last', 'codex'],
    ['npx -y @google/gemini@latest', 'gemini'],
    ['& "C:\\Program Files\\bin\\claude.exe" -c', 'claude'],
    ['git commit -m "ask; claude"', undefined],
    ['grep claude notes.md', undefined],
    ['claude --version; bash', undefined],
  ]) {
    it(`${line} starts ${agent ?? 'no agent'}`, () => assert.equal(agentStartedBy(line)?.id, agent));
  }
});

describe('transcript text in the editor', () => {
  it('makes no link, icon or second line', () => {
    const text = plainText('[Click](command:workbench.action.quit)\n$(trash) \u001b[2Jgone');
    assert.doesNotMatch(text, /\]\(|\$\(|[\n\u001b]/);
    assert.match(text, /Click.*trash.* gone/);
  });
});
