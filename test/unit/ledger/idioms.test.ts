import assert from 'node:assert/strict';
import { liftable } from '../../../src/checkpoint/block/lift';
import { blockLines } from '../../../src/checkpoint/block/lines';
import { checkpointOf } from '../../../src/checkpoint/checkpoint';
import { coreOf } from '../../../src/ledger/language/shell';
import { Story } from '../../harness/story';

const start = () => new Story().human('Fix the rounding of the cart total.');
const textOf = (story) => checkpointOf(story.ledger(), { mode: 'comprehensive' }).text;
const after = (...run) => textOf(start().run(...run));
const statusOf = (story) => story.ledger().failures.map(({ status }) => status);
const blockOf = (story) =>
  blockLines(story.ledger(), {})
    .map(({ text }) => text)
    .join('\n');

describe('A command that checks', () => {
  it('is known whatever launches it, and whichever package it chooses', () => {
    for (const command of [
      'timeout -k 5 60 npm test',
      'docker compose -f dev.yml run --rm -e CI=1 api pytest -q',
      'docker exec -it shop-api python manage.py test',
      'docker compose run api sh -c "cd /app && pytest"',
      'bash -lc "cd api && go test ./..."',
      "pwsh -NoProfile -Command 'dotnet test'",
      'timeout "$LIMIT" pytest-3',
      './gradlew compileJava',
      'npm run testUnit',
      'mvn checkstyle:check',
      'phpunit.phar',
      'make -C api test',
      'make -j8',
      'npm --prefix web run build',
      'pnpm -r test',
      'pnpm --filter @shop/web exec vitest run',
      'yarn workspace web test',
      'yarn jest cart',
      'cargo +nightly nextest run',
      './gradlew :app:testDebugUnitTest',
      '.\\gradlew.bat clean build',
      'mvn -q clean package',
      '.venv/bin/python -m pytest',
      'uv run --extra dev pytest',
      'node --import tsx --test',
      '$env:CI=1; & npm.cmd test',
      "# don't cache\nCI=1 \\\n  npm test",
    ]) {
      assert.equal(coreOf(command).purpose, 'check', command);
    }
  });

  it('is not one that only names a check, or runs none', () => {
    for (const command of [
      'pnpm -w add vitest',
      'npm -g install jest',
      'npx tsc-alias',
      'npx tsc --init',
      'pytest --collect-only',
      'ruff format src',
      'make checkout',
      'make -n test',
      'docker compose run api ls tests',
      'git commit -m "Say \\"why\\"; npm test passes"',
      `gh pr create --body "Checked with\nnpm test\n${'and by hand. '.repeat(90)}"`,
    ]) {
      assert.notEqual(coreOf(command).purpose, 'check', command);
    }
  });
});

describe('An exit code of 0', () => {
  it("is no pass where it is a later step's", () => {
    for (const command of [
      'npm test || true',
      'npm test; git status',
      'npx tsc\nnpm run lint',
      'bash -c "npm test; ls"',
    ]) {
      assert.match(after(command, 0, 'finished'), /exit code hidden by a later step/, command);
    }
    assert.match(after('npm test|tail', 0, 'finished'), /hidden by a pipe/);
    assert.doesNotMatch(after('npx tsc | head; npm test | tail', 0, '4 passed'), /Passed/);
  });

  it('is a pass where a failure would have ended the command', () => {
    for (const command of [
      'ls | wc -l; npm test && echo fine',
      'set -o pipefail; npm test | tail',
      'set -eu\nnpm test\nls',
      'npm test || exit 1; ls',
      'npm test; code=$?; rm out.log; exit $code',
      'npm test -- --grep "tax | sum"\n',
    ]) {
      assert.match(after(command, 0, 'FAIL is the name of a coupon'), /Passed: /, command);
    }
  });

  it('gives way to the code that the command prints', () => {
    for (const [command, label] of [
      ['npm test; echo $?', ''],
      ['npm test > out.log 2>&1; echo "exit=$?"; tail -1 out.log', 'exit='],
      ['npm test | tail; echo "code ${PIPESTATUS[0]}"', 'code '],
      ['npm test; Write-Host "Exit: $LASTEXITCODE"', 'Exit: '],
    ]) {
      assert.match(after(command, 0, `${label}2\nthe end`), /Failed when last run: .* exited 2/, command);
      assert.match(after(command, 0, `${label}0\nthe end`), /Passed: /, command);
    }
    assert.doesNotMatch(after('npm test | tail; echo $?', 0, '0'), /Passed/);
  });

  it('closes no failure where the output went unread', () => {
    for (const command of ['npm test > out.log 2>&1 &', 'npm test >/dev/null || true']) {
      const text = textOf(start().run('npm test', 1, 'Error: off by one').run(command));
      assert.match(text, /Failed, and was started again with no result seen/, command);
    }
  });

  it('is not told as a pass in a block where it was hidden', () => {
    const fixedBy = (command) => blockOf(start().run('npm test', 1, 'Error: x').file('a.ts').run(command, 0, 'end'));
    assert.match(fixedBy('npm test | tail -1'), /^- Probably fixed: .* showed no failure after/m);
    assert.match(fixedBy('npm test'), /^- Fixed: .* passed after/m);
  });

  it('still leaves a fix to lift where it was hidden', () => {
    const story = start().run('npm test', 1, 'Error: x').file('a.ts').run('npm test | tail -1', 0, 'end');
    assert.equal(liftable(blockLines(story.ledger(), {}))[0]?.kind, 'Fix');
  });

  it('does not hide a failure that the tool printed', () => {
    for (const output of [
      'BUILD FAILED in 4s',
      '[INFO] BUILD FAILURE',
      'make: *** [Makefile:3: test] Error 1',
      '===== 9 passed, 2 errors in 0.31s =====',
      'Found 2 errors in 1 file (checked 9 source files)',
      '✖ 3 problems (1 error, 2 warnings)',
      '9 examples, 1 failure',
      ' ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL  web@1.0.0 test: `vitest`',
      'bash: line 1: make: command not found',
    ]) {
      assert.match(after('make test 2>&1 | tail -5', 0, output), /Failed when last run/, output);
    }
    for (const output of [
      'Found 2 errors (2 fixed, 0 remaining).',
      '✖ 2 problems (0 errors, 2 warnings)',
      'sh: 1: nvm: not found',
    ]) {
      assert.doesNotMatch(after('make test 2>&1 | tail -5', 0, output), /Failed/, output);
    }
  });

  it('does not make a push, a commit or a switch of one that git refused', () => {
    for (const [command, output] of [
      ['git push 2>&1 | tail -3', ' ! [rejected]        main -> main (fetch first)'],
      ['git commit -qm "Round once"; git log -1', 'husky - pre-commit script failed (code 1)'],
      ['git switch tax || true', 'fatal: invalid reference: tax'],
    ]) {
      assert.match(after(command, 0, output), /Failed when last run/, command);
      assert.doesNotMatch(after(command, 0, output), /Ran: |change of branch/, command);
    }
    assert.match(after('git switch tax || git switch -c tax', 0, 'fatal: invalid reference: tax'), /change of branch/);
  });
});

describe("A run's output", () => {
  const runOf = (...run) =>
    start()
      .run(...run)
      .ledger().commands[0];

  it("gives the totals of all of Cargo's targets", () => {
    const output = [7, 2, 0].map((count) => `test result: ok. ${count} passed; 0 failed; 0 ignored\n`).join('');
    assert.equal(runOf('cargo test', 0, output).totals, '9 passed, 0 failed');
  });

  it("gives no count from a test's name", () => {
    const { totals, error } = runOf('npm test', 0, '  ✔ locks after 3 failed attempts\n  1 passing (4ms)');
    assert.deepEqual([totals, error], ['1 passing', undefined]);
  });

  it('gives as the error no test that passed, and no line that is cut short', () => {
    assert.equal(runOf('npm test', 1, '  ✔ reports an error\nError: off by one').error, 'Error: off by one');
    assert.equal(runOf('go test ./... | tail', 0, 'PASS\nok  \tshop/tax\n?   shop/cmd\nFAIL').error, 'FAIL');
    const line = 'src/cart/total.ts(3,8): error TS2304: Cannot find the name.\n';
    assert.match(runOf('npx tsc', 2, `${line.repeat(90)}Found 90`).error, /^src\/cart\/total/);
  });

  it('is not that of the last test run in a block once another has followed', () => {
    const story = start().run('npm test', 0, '4 passed').run('npm run lint');
    assert.match(blockOf(story), /Last test run/);
    assert.doesNotMatch(blockOf(story.run('npm test', 1, 'SyntaxError: stray comma')), /Last test run/);
  });
});

describe("A check's failure among other checks", () => {
  const failed = (command) => start().run(command, 1, 'Error: off by one');

  it('stays open after a pass of another language, package or suite', () => {
    for (const [failing, passing] of [
      ['pytest', 'npm test'],
      ['npm test', 'go test ./...'],
      ['npm run build', 'npm test'],
      ['npm run test:e2e', 'npm test'],
      ['cargo test', 'cargo check'],
      ['pnpm --filter=api test', 'pnpm --filter=web test'],
      ['make -C api test', 'make -C web test'],
      ['(cd api && npm test)', '(cd web && npm test)'],
    ]) {
      assert.deepEqual(statusOf(failed(failing).run(passing)), ['open'], failing);
    }
    assert.deepEqual(statusOf(failed('pnpm --filter=api test').run('pnpm -r test')), ['fixed']);
    assert.deepEqual(statusOf(failed('(cd api && npm test)').run('cd api && npm test')), ['fixed']);
  });

  it('is closed once each check of its command has passed alone', () => {
    const story = failed('npm run lint && npm test').run('npm run lint');
    assert.deepEqual(statusOf(story), ['open']);
    assert.deepEqual(statusOf(story.run('npm test')), ['fixed']);
  });
});

describe('The command that a checkpoint gives to test with', () => {
  it('ends with the check', () => {
    for (const rest of [' && git commit -am "Round once" && git push', ' || true', ' > out.log 2>&1; tail out.log']) {
      assert.match(after(`npm test${rest}`, 1, '1 failed'), /Done when: `npm test` passes/, rest);
    }
    assert.match(
      after('npm run build >/dev/null && npm test > out.log 2>&1; tail out.log', 0, '1 failed'),
      /Done when: `npm run build >\/dev\/null && npm test` passes/,
    );
    assert.match(after('(cd api && npm test | tail)', 0, '1 failed'), /Done when: `\(cd api && npm test\)` passes/);
  });

  it('is not given for a failure that may be that of a push after it', () => {
    assert.doesNotMatch(after('npm test && git push', 1, '4 passed\n ! [rejected] main'), /Done when/);
  });

  it('does not set the work aside first, and is no linter', () => {
    for (const command of ['git stash && pytest', 'ruff check src']) {
      assert.match(textOf(start().run('pytest -q').run(command)), /Test with: `pytest -q`/, command);
    }
  });
});

describe('What a checkpoint does not claim', () => {
  it('is that no test has followed an edit, where one runs or may have run', () => {
    const edited = () => start().file('cart.py');
    assert.match(textOf(edited().run('python cart.py')), /No test, build/);
    assert.doesNotMatch(textOf(edited().run('python test_cart.py')), /No test, build/);
    assert.doesNotMatch(
      textOf(edited().add({ kind: 'process-started', id: '1', command: 'pytest' })),
      /No test, build/,
    );
  });

  it('is a commit or a branch in a repository that was made for an experiment', () => {
    const text = after('cd /tmp && git init try && cd try && git commit -qm "first" && git checkout -b side');
    assert.doesNotMatch(text, /a commit that|change of branch/);
  });

  it('is that the next move is the user\'s, when the agent is about to act on "continue"', () => {
    const story = start().reply('The total is rounded once now.').human('continue');
    assert.match(textOf(story), /Do now: act on the user's last message: continue/);
    assert.match(textOf(story.reply('Nothing is left to do.')), /No request is pending/);
  });

  it('is that the agent waits for the answer to a question that it goes on to look into', () => {
    const said = (text) => textOf(start().add({ kind: 'reply', text }));
    assert.match(said('Which module should round the total?'), /Waiting for the user/);
    assert.doesNotMatch(said('So which module rounds the total?\n\nLet me trace the callers.'), /Waiting for the user/);
  });
});
