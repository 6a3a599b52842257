import assert from 'node:assert/strict';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { connectorById, connectors } from '../../../src/agents/connectors';
import { withHooks, withoutHooks } from '../../../src/connection/hook-file';
import { skillPath } from '../../../src/connection/small-skill';
import { connectionOf, isConnected } from '../../../src/connection/status';
import { parseFrontMatter } from '../../../src/store/front-matter';
import { applyConnect, disconnect, planConnect } from '../../../src/workflows/connect';
import { cli, useSandbox } from '../../harness/sandbox';

const claude = connectorById('claude');
const read = (path) => readFileSync(path, 'utf8');
const connect = async (connector) => applyConnect(await planConnect(connector), cli);

const SETTINGS = `{
  // Chosen for speed.
  "model": "small",
  "hooks": {
    "SessionStart": [{ "hooks": [{ "type": "command", "command": "./greet.sh" }] }], /* mine */
    "Stop": [
      { "hooks": [{ "type": "command", "command": "notify-send done" }] } // last
    ]
  }
}
`;

describe('Connecting an agent', () => {
  const sandbox = useSandbox();

  for (const connector of connectors) {
    it(`connects ${connector.name}, changes nothing the second time, and disconnects it`, async () => {
      assert.equal((await connect(connector)).connection.installed, true);
      const text = read(connector.file());
      assert.deepEqual((await connect(connector)).changed, []);
      assert.equal(read(connector.file()), text);

      assert.equal((await disconnect(connector)).connection.installed, false);
      assert.ok(!existsSync(connector.file()) || read(connector.file()) === '{}\n');
      assert.ok(!existsSync(dirname(skillPath(connector))));
      assert.match((await disconnect(connector)).message, /was not connected/);
    });
  }

  for (const [way, text] of Object.entries({
    'with comments and other hooks': SETTINGS,
    'with CRLF and a BOM': `\ufeff${SETTINGS.replaceAll('\n', '\r\n')}`,
    'indented with tabs': SETTINGS.replaceAll('  ', '\t'),
    'on one line': '{"model":"small","hooks":{"Stop":[{"hooks":[]}]}}',
    'with only a comment inside': '{\n  // Nothing yet.\n}\n',
  })) {
    it(`backs up settings ${way}, and gives back every byte on disconnecting`, async () => {
      sandbox.write(claude.file(), text);
      const { backup } = await connect(claude);
      assert.equal(read(backup), text);
      assert.equal(statSync(backup).mode & 0o077, 0);
      const connected = read(claude.file());
      assert.match(parse(connected).hooks.SessionStart.at(-1).hooks[0].command, /hook claude$/);
      assert.equal(/(?<!\r)\n/.test(connected), !text.includes('\r'));

      await disconnect(claude);
      assert.equal(read(claude.file()), text);
    });
  }

  it('keeps a hook that the user put into our group, and one put after it', async () => {
    await connect(claude);
    const settings = JSON.parse(read(claude.file()));
    const mine = { type: 'command', command: 'my-distill hook claude' };
    settings.hooks.PreCompact[0].hooks.push(mine);
    settings.hooks.SessionEnd.push({ hooks: [mine] });
    sandbox.write(claude.file(), JSON.stringify(settings));
    await disconnect(claude);
    const left = [{ hooks: [mine] }];
    assert.deepEqual(JSON.parse(read(claude.file())), { hooks: { PreCompact: left, SessionEnd: left } });
  });

  it('writes through a link and keeps the mode, also where the target does not exist yet', async () => {
    const target = join(sandbox.folder, 'dotfiles.json');
    mkdirSync(dirname(claude.file()));
    symlinkSync(target, claude.file());
    await connect(claude);
    chmodSync(target, 0o640);
    await disconnect(claude);
    assert.ok(lstatSync(claude.file()).isSymbolicLink());
    assert.deepEqual([read(target), statSync(target).mode & 0o777], ['{}\n', 0o640]);
  });

  it('follows a relative link in a linked folder, and a chain of links, to a file that does not exist yet', async () => {
    const dotfiles = join(sandbox.folder, 'dotfiles');
    mkdirSync(join(dotfiles, 'claude'), { recursive: true });
    symlinkSync(join(dotfiles, 'claude'), dirname(claude.file()));
    symlinkSync('../current.json', claude.file());
    symlinkSync('laptop.json', join(dotfiles, 'current.json'));
    await connect(claude);
    assert.match(read(join(dotfiles, 'laptop.json')), /hook claude/);
    assert.equal(await isConnected('claude'), true);
  });

  it('leaves a read-only file alone, on connecting and on disconnecting', async () => {
    sandbox.write(claude.file(), '{}');
    for (const change of [connect, disconnect]) {
      const text = read(claude.file());
      chmodSync(claude.file(), 0o444);
      await assert.rejects(change(claude), /settings.json is read-only/);
      assert.equal(read(claude.file()), text);
      chmodSync(claude.file(), 0o644);
      await connect(claude);
    }
  });

  it('points the hooks at a store that has moved, without doubling them', async () => {
    await connect(claude);
    process.env.DISTILL_HOME = join(sandbox.folder, 'moved');
    assert.match((await connectionOf(claude)).problem.what, /out of date/);
    await connect(claude);
    const groups = JSON.parse(read(claude.file())).hooks.PreCompact;
    assert.equal(groups.length, 1);
    assert.match(groups[0].hooks[0].command, /moved\/bin/);
  });

  for (const [text, cause] of [
    ['{\n  "model": "small"\n  "theme": "dark"\n}', /does not parse at line 3/],
    ['[]', /no JSON object at line 1/],
    ['{\n"hooks": []}', /"hooks" that is no object at line 2/],
    ['{"hooks": {\n\n"PreCompact": {}}}', /"PreCompact" that is no list at line 3/],
    [Buffer.from('\ufeff{}', 'utf16le'), /not UTF-8/],
    [`{"a":${'['.repeat(200_000)}`, /nested too deeply/],
    [' '.repeat(2_000_001), /over 2 MB/],
  ]) {
    it(`leaves a file alone and says ${cause}`, async () => {
      sandbox.write(claude.file(), text);
      await assert.rejects(connect(claude), cause);
      assert.deepEqual(readFileSync(claude.file()), Buffer.from(text));
    });
  }

  it('leaves a file alone that changed after the preview', async () => {
    const plan = await planConnect(claude);
    sandbox.write(claude.file(), SETTINGS);
    await assert.rejects(applyConnect(plan, cli), /changed after the preview/);
    assert.equal(read(claude.file()), SETTINGS);
  });

  it('either refuses damaged settings or gives back all that they held', () => {
    const edits = fc.array(
      fc.tuple(
        fc.nat(SETTINGS.length),
        fc.nat(6),
        fc.constantFrom('', ',', '\n', ' // note\n', '/* note */', '{', ']'),
      ),
      { maxLength: 3 },
    );
    fc.assert(
      fc.property(edits, (changes) => {
        const text = changes.reduce(
          (all, [at, cut, added]) => all.slice(0, at) + added + all.slice(at + (added ? 0 : cut)),
          SETTINGS,
        );
        let connected;
        try {
          connected = withHooks(claude, text);
        } catch (error) {
          return assert.match(error.message, /at line \d+, so it was left alone/);
        }
        assert.equal(withHooks(claude, connected), connected);
        assert.equal(withoutHooks(claude, connected), text);
      }),
      { seed: 5, numRuns: 500 },
    );
  });

  it('shows the diff without a key that the settings hold, and changes nothing unasked', () => {
    const key = ['sk-ant', 'api03', 'Zq8'.repeat(30)].join('-');
    const text = `{\n  "env": { "ANTHROPIC_API_KEY": "${key}" }\n}\n`;
    sandbox.write(claude.file(), text);
    const { status, stderr } = sandbox.distill(['connect', 'claude']);
    assert.equal(status, 1);
    assert.match(stderr, /^\+ +"PreCompact": \[$[^]*--yes/m);
    assert.ok(!stderr.includes(key));
    assert.equal(read(claude.file()), text);
  });

  it('connects and disconnects from the command line, with or without the skill', async () => {
    assert.equal(sandbox.distill(['connect', 'claude', '--yes', '--no-skill']).status, 0);
    assert.deepEqual([await isConnected('claude'), existsSync(skillPath(claude))], [true, false]);
    assert.equal(sandbox.distill(['disconnect', 'claude']).status, 0);
    assert.equal(await isConnected('claude'), false);
    const { status, stderr } = sandbox.distill(['connect', 'cursor']);
    assert.deepEqual([status, /name one of claude, codex/.test(stderr)], [2, true]);
  });

  it('says that Codex has yet to trust the hooks, and grants nothing itself', async () => {
    const { message, connection } = await connect(connectorById('codex'));
    assert.match(message, /once you trust it/);
    assert.deepEqual([connection.trusted, await isConnected('codex')], [false, false]);
    assert.ok(!existsSync(join(sandbox.home, '.codex/config.toml')));
  });

  it('says when the agent has all hooks switched off', async () => {
    sandbox.write(claude.file(), '{ "disableAllHooks": true }');
    assert.match((await connect(claude)).message, /switched off/);
    assert.equal(await isConnected('claude'), false);
  });

  for (const [agent, text, cause] of [
    ['claude', '{\n  // Mine.\n}', 'comment'],
    ['claude', '\ufeff{ "url": "https://example.com/*" }', undefined],
    ['codex', '{ /* Mine. */ }', 'comment'],
    ['codex', '\ufeff{}', 'byte-order mark'],
    ['gemini', '{\n  // Mine.\n}', undefined],
    ['gemini', '\ufeff{}', 'byte-order mark'],
  ]) {
    it(`says ${cause ? `that ${agent} loads no file with a ${cause}` : `nothing of a form that ${agent} loads`}`, async () => {
      sandbox.write(connectorById(agent).file(), text);
      const { message } = await connect(connectorById(agent));
      assert.equal(/No hook runs.* has a (.*?)\./.exec(message)?.[1], cause);
      assert.equal(await isConnected(agent), !cause);
    });
  }

  it('adds a skill that answers to the everyday phrases', async () => {
    await connect(claude);
    const { data } = parseFrontMatter(read(skillPath(claude)), 'SKILL.md');
    assert.ok(skillPath(claude).endsWith(`/${data.name}/SKILL.md`));
    for (const phrase of ['for a subagent', 'save session', 'prep for compact', 'wrap up', 'start fresh']) {
      assert.ok(data.description.includes(phrase), phrase);
    }
  });

  it('connects where the skill cannot be written, and says so', async () => {
    sandbox.write(claude.skillFolder(), '');
    const { message, changed } = await connect(claude);
    assert.match(message, /is connected\. The skill was not written: Cannot write/);
    assert.deepEqual(changed, [claude.file()]);
  });

  for (const [linked, folderOf] of Object.entries({
    'folder of skills': (connector) => connector.skillFolder(),
    "skill's own folder": (connector) => dirname(skillPath(connector)),
  })) {
    it(`keeps the skill until the last agent goes, where the ${linked} is shared through a link`, async () => {
      const codex = connectorById('codex');
      await connect(codex);
      mkdirSync(dirname(folderOf(claude)), { recursive: true });
      symlinkSync(folderOf(codex), folderOf(claude));
      await connect(claude);
      await disconnect(codex);
      assert.ok(existsSync(skillPath(claude)));
      await disconnect(claude);
      assert.ok(!existsSync(skillPath(codex)));
    });
  }

  it('keeps the skill while another agent loads it, and for good once it was edited', async () => {
    const [codex, gemini] = ['codex', 'gemini'].map(connectorById);
    await connect(codex);
    await connect(gemini);
    await disconnect(codex);
    const edited = `${read(skillPath(gemini))}\nAlways name the workstream.\n`;
    sandbox.write(skillPath(gemini), edited);
    await connect(gemini);
    await disconnect(gemini);
    assert.equal(read(skillPath(gemini)), edited);
  });
});
