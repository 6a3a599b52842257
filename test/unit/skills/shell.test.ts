import assert from 'node:assert/strict';
import { stepsOf } from '../../../src/skills/evidence/shell';

describe('the steps in a shell line', () => {
  it('tells work from a query that shares a word with it', () => {
    const work = [
      'poetry version minor',
      'yarn version --patch',
      'npx changeset version',
      'npm run doc',
      'pip install -e .',
      'git push origin main --tags',
      'git submodule update --init',
    ];
    assert.deepEqual(
      work.flatMap((line) => stepsOf(line)),
      work,
    );
    const queries = ['npm version', 'npm version --json', 'npm run --help', 'node -e 1', 'git submodule status'];
    assert.deepEqual(
      queries.flatMap((line) => stepsOf(line)),
      [],
    );
  });

  it('keeps the folder, the variables and the files that a step ran with', () => {
    for (const [line, ...steps] of [
      ['cd web && cd api && make', '(cd web/api && make)'],
      ['cd web && make && cd .. && make docs', '(cd web && make)', 'make docs'],
      ['pushd web && make && popd && make docs', '(cd web && make)'],
      ['export RAILS_ENV=test && rake db:reset', 'RAILS_ENV=test rake db:reset'],
      ['psql shop < schema.sql 2>&1', 'psql shop < schema.sql'],
      ['node gen.js > api.json', 'node gen.js > api.json'],
      ['make > /tmp/make.txt 2> errors.txt', 'make'],
      ['timeout 60 npm test | Select-Object -Last 5', 'timeout 60 npm test'],
    ]) {
      assert.deepEqual(stepsOf(line), steps, line);
    }
  });

  it('takes no step from prose, half a pipe, a wrapped query or what cannot be run again', () => {
    for (const line of [
      "git commit -m @'\nIt's done\nShip the parser\nIt's small\n'@",
      "if ($a) { '---' }",
      "'{}' | hook",
      'pg_dump shop | psql copy',
      '! npm test',
      'rtk git diff --stat',
      'sudo rm -rf build',
      'Get-Command sh',
      'npx tsx cli.ts run --help',
      'tool inspect d7204db',
      'cd $DIR && make',
    ]) {
      assert.deepEqual(stepsOf(line), [], line);
    }
  });

  it('reads the working commands out of a shell line', () => {
    assert.deepEqual(stepsOf('cd web && CI=1 npm test 2>&1 | tail -3'), ['(cd web && CI=1 npm test)']);
    for (const line of ['make || true', 'npm start &', 'python - <<EOF\nprint(1)\nEOF', 'go version', 'echo "open']) {
      assert.deepEqual(stepsOf(line), [], line);
    }
  });
});
