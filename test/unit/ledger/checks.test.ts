import assert from 'node:assert/strict';
import { lastChecks } from '../../../src/checkpoint/command-lines';
import { ledgerOf } from '../../../src/ledger';
import { readSession } from '../../../src/sessions/read';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { CodexTranscript, framed } from '../../harness/codex-transcript';
import { useSandbox } from '../../harness/sandbox';
import { Story, textsOf } from '../../harness/story';

const TYPE_ERROR = "src/cart.ts(3,8): error TS2304: Cannot find name 'sum'.";
const start = () => new Story().human('Fix the cart.');
const statuses = ({ failures }) => failures.map(({ status }) => status);
const ledgerIn = async (transcript) => ledgerOf((await readSession({ path: transcript.save() })).journal);

describe("A check's failure", () => {
  const after = (...run) =>
    statuses(
      start()
        .run('npx tsc --noEmit', 2, TYPE_ERROR)
        .run(...run)
        .ledger(),
    );

  it('is closed by a passing script that shows it ran the same tool', () => {
    for (const echo of ['> cart@1.0.0 check\n> eslint . && tsc --noEmit', '$ tsgo --noEmit', '[types] $ npx tsc']) {
      assert.deepEqual(after('npm run check', 0, `\n${echo}\n`), ['fixed'], echo);
    }
  });

  it('is closed by a filtered run of a script whose steps were seen before, but not by a count of its errors', () => {
    const story = start().run('npm run check', 2, `> tsc\n${TYPE_ERROR}`).run('npx tsc', 2, TYPE_ERROR);
    assert.deepEqual(statuses(story.run('npm run check | grep error | wc -l', 0, '  3\n').ledger()), ['open', 'open']);
    assert.deepEqual(statuses(story.run('npm run check | tail -1', 0, 'Done.').ledger()), ['fixed', 'fixed']);
  });

  it('stays open after a script that ran another tool or project, or that ignores the result', () => {
    for (const echo of ['> tsc@1.0.0 check\n> eslint .', '> tsc -p tools.json', '> tsc || true']) {
      assert.deepEqual(after('npm run check', 0, `${echo}\n`), ['open'], echo);
    }
  });

  it('keeps no part of a secret that a long script holds', () => {
    const script = `> mocha a${'-'.repeat(100)}${'.'.repeat(70)},ghp_${'a1B2c3D4e'.repeat(4)}\n`;
    const [{ ran }] = start().run('npm test', 0, script).journal().runs;
    assert.match(ran, /^mocha a/);
    assert.doesNotMatch(ran, /a1B2/);
  });

  it('stays open after a pass in another package, but not after one in the folder above', () => {
    const story = start().run('cd packages/a && npm test', 1, '1 failed').run('cd packages/b && npm test');
    assert.deepEqual(statuses(story.ledger()), ['open']);
    assert.deepEqual(statuses(story.run('npm test').ledger()), ['fixed']);
  });

  it("is seen behind a pipe in a compiler's or a runner's own words, and is not listed as a pass", () => {
    const outputs = [
      TYPE_ERROR,
      '\u001b[96msrc/cart.ts\u001b[0m:3:8 - \u001b[91merror\u001b[0m TS2304: Cannot find name.',
      'error[E0425]: cannot find value',
      'cart/sum.go:3:8: undefined: total',
      'ok  \tshop/tax\nFAIL',
      '# pass 3\n# fail 1',
      'Tests Passed: 1, Failed: 1, Skipped: 0',
    ];
    for (const output of outputs) {
      const story = start().run('make check | tail', 0, output);
      assert.deepEqual(statuses(story.ledger()), ['open'], output);
      assert.deepEqual(textsOf(lastChecks(story.run('make check').ledger())), ['make check']);
    }
  });

  it("is not seen in a passing test's log, or in a filter that found nothing", () => {
    const output = `  ✔ reports ${TYPE_ERROR}\n    sum_test.go:3:8: logged\n# fail 0\nPassed: 2, Failed: 0, Skipped: 0`;
    assert.deepEqual(statuses(start().run('npm test | tail', 0, output).ledger()), []);
    assert.deepEqual(statuses(start().run('npm run check | grep -E "error|warn"', 1).ledger()), []);
  });
});

describe('A check that outlives its call', () => {
  useSandbox();
  const older = () => new CodexTranscript({ legacy: true }).human('Fix the cart.');
  const running = (output) => framed('Process running with session ID 41', output);

  it('has failed in Codex once it prints a failure, though its end is never seen', async () => {
    for (const legacy of [true, false]) {
      const transcript = new CodexTranscript({ legacy }).human('Fix the cart.');
      const ledger = await ledgerIn(
        transcript.call('exec_command', { cmd: 'go test ./cart' }, running('--- FAIL: TestSum')),
      );
      assert.deepEqual(
        ledger.failures.map(({ error, status }) => [error, status]),
        [['--- FAIL: TestSum', 'open']],
      );
      const later = await ledgerIn(transcript.command('mise exec -- go test ./cart'));
      assert.deepEqual([statuses(later), later.processes], [['fixed'], []]);
    }
  });

  it('is one failure when its end is seen too, and none while it has printed none', async () => {
    const transcript = older().call('exec_command', { cmd: 'go test ./...' }, running('ok\n'));
    assert.deepEqual((await ledgerIn(transcript)).failures, []);
    transcript.call('write_stdin', { session_id: 41 }, running('--- FAIL: TestSum\n'));
    transcript.call('write_stdin', { session_id: 41 }, framed('Process exited with code 1'));
    assert.deepEqual(
      (await ledgerIn(transcript)).failures.map(({ exitCode }) => exitCode),
      [1],
    );
  });

  it('counts in Claude Code by the exit code of its notification, once', async () => {
    const transcript = new ClaudeTranscript().human('Fix the cart.').background('npm test');
    const failed = await ledgerIn(transcript.backgroundEnds('b1', 1).backgroundEnds('b1', 1));
    assert.deepEqual([statuses(failed), textsOf(failed.commands)], [['open'], ['npm test']]);
    transcript.background('npm test | tail', 'b2').backgroundEnds('b2').background('npm run lint', 'b3');
    assert.deepEqual(statuses(await ledgerIn(transcript.backgroundEnds('b3', 143))), ['open']);
    assert.deepEqual(statuses(await ledgerIn(transcript.background('npm test', 'b4').backgroundEnds('b4'))), ['fixed']);
  });
});

describe("Codex's other ways to tell a result", () => {
  useSandbox();
  const older = () => new CodexTranscript({ legacy: true }).human('Tidy up.');

  it('takes a command that the sandbox stopped for a failure that changed nothing', async () => {
    const stream = 'StreamOutput { text: "rm: a.ts: Operation not permitted\\n", truncated_after_lines: None }';
    const value = `Denied { output: ExecToolCallOutput { exit_code: 1, aggregated_output: ${stream} } }`;
    for (const told of [value, `CreateProcess { message: ${JSON.stringify(value)} }`]) {
      const output = `exec_command failed for \`rm a.ts\`: ${told}`;
      const { failures, files } = await ledgerIn(older().call('exec_command', { cmd: 'rm a.ts' }, output));
      assert.deepEqual([failures[0].exitCode, failures[0].error, files], [1, 'rm: a.ts: Operation not permitted', []]);
    }
  });

  it("keeps the whole of a sandbox's error that does not quote the command", async () => {
    const output = 'exec_command failed for want of a shell';
    const { failures } = await ledgerIn(older().call('exec_command', { cmd: 'make' }, output));
    assert.equal(failures[0].error, output);
  });

  it("takes the exit code that a script prints under its own label, and none from the command's output", async () => {
    const run = 'const r = await tools.exec_command({ cmd: "make" }); text(r.output);';
    const printed = (...texts) => ['Script completed\nOutput:\n', ...texts].map((text) => ({ text }));
    const transcript = older()
      .call('exec', `${run} text(\`exit=\${r.exit_code}\`);`, printed('no rule', 'exit=2'))
      .call('exec', `${run} text(\`exit=\${r.exit_code}\`);`, printed('exit=0', 'exit=undefined'))
      .call('exec', run, printed('exit=0'));
    assert.deepEqual(
      (await ledgerIn(transcript)).commands.map(({ exitCode }) => exitCode),
      [2, null, null],
    );
  });
});

describe('A program that mostly only looks', () => {
  it('counts among the commands where it changes something', () => {
    const changing = ['git branch -D old', 'git remote add fork ../fork', 'find . -name "*.orig" -delete'];
    const story = start();
    for (const command of [...changing, 'git branch --merged', 'git remote -v', 'find . -type f']) story.run(command);
    assert.deepEqual(textsOf(story.ledger().commands), changing);
  });

  it('counts where it feeds a program that is no filter', () => {
    const feeding = ['cat seed.sql | psql shop', 'echo y | npx create-shop', 'find . -name "*.orig" | xargs -r rm'];
    const looking = ['cat a.json | python3 -m json.tool', 'find . -type f | xargs grep -l tax | uniq | head'];
    const story = start();
    for (const command of [...feeding, ...looking]) story.run(command);
    assert.deepEqual(textsOf(story.ledger().commands), feeding);
    assert.deepEqual(statuses(story.run(feeding[0], 3, 'ERROR: no such table').ledger()), ['open']);
  });
});
