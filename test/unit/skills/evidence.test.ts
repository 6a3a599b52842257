import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readSkillText } from '../../../src/skills/format';
import { acceptProposals, listProposals, rejectProposals } from '../../../src/skills/inbox';
import { irreversibleIn } from '../../../src/skills/irreversible';
import { openSession } from '../../../src/workflows/open';
import { readSealed, sealed } from '../../../src/store/sealed';
import { reflect } from '../../../src/workflows/reflect';
import { useModelServer } from '../../harness/model-server';
import { useSandbox } from '../../harness/sandbox';
import { chat, libraryIn, sessionIn, skillText } from '../../harness/skills';

describe('reflection with no model', () => {
  const sandbox = useSandbox();
  const model = useModelServer();
  const RULE = 'Never edit the generated client by hand.';
  const session = (number) => sessionIn(sandbox.project, number);
  const reflectOn = async (transcript) => reflect(await openSession({ path: transcript.save() }), { trigger: 'asked' });
  const proposed = async (transcript) => (await reflectOn(transcript)).proposals;
  const checks = (transcript) =>
    transcript
      .human('Next change.')
      .bash('npm run lint 2>&1 | tail -5')
      .bash('git status')
      .bash(`cd ${sandbox.project} && npm test`)
      .reply('Done.');
  let library;
  beforeEach(async () => (library = await libraryIn(sandbox.project)));

  it('proposes a rule once a second session gives it, in the words of the user', async () => {
    assert.deepEqual(await proposed(chat(session(1), RULE, `Add a filter. ${RULE}`, 'Always sort imports.')), []);
    const [proposal, ...others] = await proposed(chat(session(2), `Fix the search. ${RULE}`));
    assert.deepEqual([proposal.name, proposal.findings, others], ['project-conventions', [RULE], []]);
    assert.equal(new Set(proposal.evidence.map((source) => source.session)).size, 2);
    assert.deepEqual(readSkillText(proposal.text, proposal.name).problems, []);
  });

  it('makes no routine of checks whose exit code a later step hides', async () => {
    const thrice = (number, ending) =>
      [1, 2, 3].reduce(
        (it) => it.human('Next change.').bash('npm run lint').bash(`npm test${ending}`).reply('Done.'),
        session(number),
      );
    assert.deepEqual(await proposed(thrice(1, '; ls')), []);
    assert.equal((await proposed(thrice(2, ' && ls'))).length, 1);
  });

  it('takes no rule from tool output, a single task, an opposite or a forked session', async () => {
    const first = session(1)
      .human("Don't commit yet. Always use tabs, not spaces.")
      .bash('cat NOTES', RULE)
      .reply('Done.');
    const second = session(2)
      .human("Don't commit yet. Always use spaces, not tabs.")
      .bash('cat NOTES', RULE)
      .reply('Done.');
    await reflectOn(first);
    assert.deepEqual(await proposed(second), []);
    await reflectOn(chat(session(3), RULE));
    assert.deepEqual(await proposed(chat(Object.assign(session(3), { id: 'fork' }), RULE)), []);
  });

  it('adds a later rule to the skill as it stands, and never offers a rejected one again', async () => {
    const [later, unwanted] = ['Always run the migrations in a transaction.', 'Never squash merge commits.'];
    await reflectOn(chat(session(1), RULE, later, unwanted));
    await reflectOn(chat(session(2), RULE));
    await acceptProposals(library, ['project-conventions']);
    const file = join(sandbox.project, '.agents/skills/project-conventions/SKILL.md');
    const edited = `${readFileSync(file, 'utf8')}- My own line.\n`;
    sandbox.write(file, edited);
    await reflectOn(chat(session(3), unwanted));
    await rejectProposals(library, ['project-conventions']);
    await reflectOn(chat(session(4), RULE, later, unwanted));
    await acceptProposals(library, ['project-conventions']);
    assert.equal(readFileSync(file, 'utf8'), `${edited}- ${later}\n`);
  });

  it('leaves out a rule that a skill states already', async () => {
    sandbox.write('.agents/skills/api/SKILL.md', skillText('api', { body: `- ${RULE}` }));
    await reflectOn(chat(session(1), RULE));
    assert.deepEqual(await proposed(chat(session(2), RULE)), []);
  });

  it('proposes a series of commands the third time it succeeds, and only once', async () => {
    assert.deepEqual(await proposed(checks(checks(session(1)))), []);
    const [proposal] = await proposed(checks(session(2)));
    assert.deepEqual([proposal.name, proposal.findings], ['run-lint-test', ['npm run lint', 'npm test']]);
    assert.deepEqual(await proposed(checks(session(3))), []);
  });

  for (const [where, next] of [
    ['across requests', (transcript) => transcript.reply('Done.').human('Make the next change to the cart.')],
    ['within one request', (transcript) => transcript],
  ]) {
    it(`gives a series in the order of a round of work, ${where}`, async () => {
      const transcript = session(1).human('Fix the cart total.').bash('npm test');
      for (let round = 0; round < 3; round++) {
        next(transcript).edit('cart.js').bash('npm run lint').bash('npm run build').bash('npm test');
      }
      const [proposal] = await proposed(transcript.reply('Done.'));
      assert.deepEqual(proposal.findings, ['npm run lint', 'npm run build', 'npm test']);
    });
  }

  it('keeps the version bump and the push of its tag in a release', async () => {
    const release = ['npm run build', 'npm version patch', 'npm publish', 'git push --follow-tags'];
    const transcript = session(1);
    for (let round = 0; round < 3; round++) {
      transcript.human('Release the next version.');
      for (const command of release) transcript.bash(command);
      transcript.reply('Released.');
    }
    assert.deepEqual((await proposed(transcript))[0].findings, release);
  });

  const roundsOf = (commandsOf, transcript = session(1)) => {
    for (let round = 0; round < 3; round++) {
      transcript.human('Release the next version.');
      for (const command of commandsOf(round)) transcript.bash(command);
      transcript.reply('Released.');
    }
    return transcript;
  };
  const listIn = ({ text }) => [...text.matchAll(/^\d+\. (?:Run )?`(.*)`/gm)].map(([, step]) => step);

  it('keeps the file and git commands that every round of a routine had, each in its place', async () => {
    const [proposal] = await proposed(
      roundsOf((round) => [
        ...(round === 1 ? ['git stash', 'rm notes.txt'] : []),
        'git pull --rebase && git status',
        'rm -rf dist || true',
        'npm run build',
        'cd dist && cp ../README.md . && ls',
        'npm pack',
        'git -C site push origin pages',
      ]),
    );
    assert.deepEqual(listIn(proposal), [
      'git pull --rebase',
      'rm -rf dist',
      'npm run build',
      '(cd dist && cp ../README.md .)',
      'npm pack',
      'git -C site push origin pages',
    ]);
    assert.match(proposal.description, /git pull, then rm, then `npm run build`.*calls for .*git push\.$/);
    assert.ok(proposal.evidence.some(({ quote }) => quote.includes('rm -rf dist')));
  });

  it('names a step whose arguments change or cannot be repeated, and leaves it to a person', async () => {
    const [proposal] = await proposed(
      roundsOf((round) => [
        'npm run build',
        'docker tag shop shop:$VERSION',
        'npm test',
        `git commit -m "$(cat <<'EOF'\nRelease ${round}\nEOF\n)"`,
        `git tag v1.${round}`,
      ]),
    );
    assert.deepEqual(listIn(proposal), ['npm run build', 'docker tag …', 'npm test', 'git commit …', 'git tag …']);
    assert.match(proposal.cautions.join(), /arguments.*: docker tag …; git commit …; git tag …/);
  });

  for (const [line, step = line] of [
    ['for p in api web; do npm publish -w "$p"; done'],
    ['if [ -d dist ]; then rm -r dist; fi'],
    ['(cd web && make)'],
    ['test -f .env || cp .env.example .env'],
    ['pg_dump shop | psql copy'],
    ['node stale.js | xargs -n 1 rm'],
    ['cd web && for f in *.svg; do svgo $f; done | tail -1', '(cd web && for f in *.svg; do svgo $f; done)'],
    ['for p in $PACKAGES; do npm publish -w $p; done', 'npm publish (in a loop) …'],
    ['while read -r host; do\n  ./deploy.sh "$host"\ndone < hosts.txt', 'deploy.sh (in a loop) …'],
  ]) {
    it(`keeps ${step} among a routine's steps`, async () => {
      const looking = 'for f in *.js; do wc -l $f; done';
      const [proposal] = await proposed(roundsOf(() => ['npm run build', line, looking, 'npm test']));
      assert.deepEqual(listIn(proposal), ['npm run build', step, 'npm test']);
    });
  }

  it('makes no routine of file and git commands alone', async () => {
    assert.deepEqual(await proposed(roundsOf(() => ['rm a.txt', 'git add -A', 'npm test', 'git push'])), []);
  });

  it('never applies a step that deletes or publishes, though the user has asked for it', async () => {
    await libraryIn(sandbox.project, { 'skills.autoApply': true });
    const transcript = session(1).human('Run rm stock.db first.').reply('Yes.');
    const [{ applied, cautions }] = await proposed(roundsOf(() => ['rm stock.db', 'make', 'npm test'], transcript));
    assert.deepEqual([applied, cautions.length], [false, 1]);
    assert.match(cautions[0], /publish, deploy or delete: rm stock\.db$/);
    const risky =
      `rm -Rf a,sudo rmdir a,mv a b,cp a b,git rm a,git clean -fd,git checkout -- .,git restore a,git branch -D a
      git stash clear,git worktree remove a,git tag -d v1,git push,gh pr merge 1,gh release create v1,find . -delete
      curl -X POST a,curl -d @a b,Remove-Item a,(cd a && rm b),(cd a && git push),kill 1,ln -sf a b,echo 1 > a
      DEL a,git svn rebase
      git -C a clean -f,curl -sX POST a,curl -XPUT a,ls | xargs rm,for a in b; do ./deploy.sh; done,true || echo 1 > a`.split(
        /,|\n +/,
      );
    const harmless = [
      'mkdir -p a',
      'git add -A',
      'git pull',
      'curl -f a',
      'npm run format',
      'docker run --rm a',
      'make 2> /dev/null',
    ];
    assert.deepEqual(irreversibleIn([...risky, ...harmless].map((it) => `\`${it}\``).join('\n')), risky);
  });

  it('keeps the file commands in a fix and in a draft', async () => {
    const met = (number) =>
      session(number)
        .human('Run the tests.')
        .bash('npm test', "Error: Cannot find module './generated/schema'", 1)
        .bash(`rm -rf node_modules && ${number === 1 ? 'git stash && ' : ''}npm install`)
        .bash('npm test')
        .reply('They pass.');
    await reflectOn(met(1));
    assert.deepEqual(listIn((await proposed(met(2)))[0]), ['rm -rf node_modules', 'npm install']);
    const draft = JSON.parse(sandbox.distill(['skills', 'draft', '--transcript', met(2).save(), '--json']).stdout);
    assert.deepEqual(listIn(draft), ['rm -rf node_modules', 'npm install', 'npm test']);
  });

  it('counts a round that an earlier release observed, which says nothing of file commands', async () => {
    const round = (number) => session(number).human('Build.').bash('rm -rf dist && make && npm test').reply('Done.');
    await reflectOn(round(1));
    const folder = join(library.project.folder, 'skills/observed');
    const file = join(folder, readdirSync(folder)[0]);
    const { streaks, ...rest } = await readSealed(file);
    const bare = streaks.map((streak) => streak.map(({ step, evidence, time }) => ({ step, evidence, time })));
    sandbox.write(file, sealed({ ...rest, streaks: bare }));
    await reflectOn(round(2));
    assert.deepEqual(listIn((await proposed(round(3)))[0]), ['rm -rf dist', 'make', 'npm test']);
  });

  it('proposes nothing from looking around or from a series that fails', async () => {
    const transcript = session(1);
    for (let round = 0; round < 4; round++) {
      transcript
        .human('Again.')
        .bash('ls')
        .bash('git diff')
        .bash('npm run build')
        .bash('npm test', '1 failing', 1)
        .reply('No luck.');
    }
    assert.deepEqual(await proposed(transcript), []);
  });

  it('proposes a fix when the same failure goes away the same way twice', async () => {
    const met = (number, cure) =>
      session(number)
        .human('Run the tests.')
        .bash('npm test', `Error: Cannot find module './generated/schema' (line ${number})`, 1)
        .bash(cure)
        .bash('npm test')
        .reply('They pass.');
    assert.deepEqual(await proposed(met(1, 'npm run codegen')), []);
    assert.deepEqual(await proposed(met(2, 'npm ci')), []);
    const [proposal] = await proposed(met(3, 'npm run codegen'));
    assert.match(proposal.text, /Cannot find module.*1\. Run `npm run codegen`/s);
  });

  it("keeps the code's proposal when the model fails", async () => {
    await reflectOn(chat(session(1), RULE));
    await libraryIn(sandbox.project, model.settings);
    model.reply('no JSON here');
    assert.equal((await reflectOn(chat(session(2), RULE))).outcome, 'failed');
    assert.equal((await listProposals(library)).length, 1);
  });

  it('finds the earlier session by itself when asked on the command line', () => {
    chat(session(1), RULE).save();
    const { stdout } = sandbox.distill(['reflect', '--transcript', chat(session(2), RULE).save()]);
    assert.match(stdout, /In the inbox: create project-conventions/);
    assert.match(
      sandbox.distill(['skills', 'show', 'project-conventions']).stdout,
      /You \[L1\]: Never edit.*\+- Never edit/s,
    );
  });

  it('proposes for this folder when the transcripts come from another machine', () => {
    for (const number of [1, 2]) {
      sandbox.distill(['reflect', '--transcript', chat(sessionIn('/gone/shop', number), RULE).save()]);
    }
    assert.match(sandbox.distill(['skills']).stdout, /Inbox \(1\)\n {2}project-conventions/);
  });

  it('gives an editable draft of any session', () => {
    checks(chat(session(1), `Speed up the CSV import. ${RULE}`)).save();
    const { id, file, name } = JSON.parse(sandbox.distill(['skills', 'draft', '--json']).stdout);
    assert.match(readFileSync(file, 'utf8'), /## Rules\n\n- Never edit.*1\. `npm run lint`/s);
    sandbox.write(file, readFileSync(file, 'utf8').replace(name, 'tune-imports'));
    assert.match(sandbox.distill(['skills', 'accept', id]).stdout, /Accepted tune-imports/);
  });

  it('gives a step the folder that the agent was in', async () => {
    const transcript = session(1);
    for (let round = 0; round < 3; round++) transcript.human('Next change.').bash('npm run lint').bash('npm test');
    const opened = await openSession({ path: transcript.reply('Done.').save() });
    for (const run of opened.ledger.commands) run.cwd = join(sandbox.project, 'web');
    const { proposals } = await reflect(opened, { trigger: 'asked' });
    assert.deepEqual(proposals[0].findings, ['(cd web && npm run lint)', '(cd web && npm test)']);
  });

  it('takes no step from a worktree, unless the session is in it', async () => {
    const tree = join(sandbox.project, '.worktrees/cart');
    mkdirSync(tree, { recursive: true });
    const rounds = (transcript) => {
      for (let round = 0; round < 3; round++) transcript.human('Again.').bash(`cd ${tree} && npm run lint && npm test`);
      return transcript.reply('Done.');
    };
    assert.deepEqual(await proposed(rounds(session(1))), []);
    assert.deepEqual((await proposed(rounds(sessionIn(tree, 2))))[0].findings, ['npm run lint', 'npm test']);
  });

  it('does not count a check as passed when a filter hid its exit code and it printed errors', async () => {
    const transcript = session(1);
    for (let round = 0; round < 3; round++) {
      transcript
        .human('Again.')
        .bash('npm run check | grep error', 'a.ts(1,2): error TS2304: No x.')
        .bash('npm run build');
    }
    assert.deepEqual(await proposed(transcript.reply('Done.')), []);
  });

  it('gives as a fix only the commands that succeeded, each line by itself', async () => {
    const met = (number) =>
      session(number)
        .human('Run the tests.')
        .bash('npm test', "Error: Cannot find module './generated/schema'", 1)
        .bash('npm run generate', 'Missing script', 1)
        .bash('npm install\nnpm run codegen')
        .bash('npm test')
        .reply('They pass.');
    await reflectOn(met(1));
    const { text } = (await proposed(met(2))).find(({ origin }) => origin === 'fix');
    assert.deepEqual(text.match(/^\d\. .*/gm), ['1. Run `npm install`.', '2. Run `npm run codegen`.']);
  });

  it('leaves a routine that deploys to a person, even with autoApply', async () => {
    await libraryIn(sandbox.project, { 'skills.autoApply': true });
    const transcript = session(1);
    for (let round = 0; round < 3; round++) transcript.human('Ship it.').bash('npm run build').bash('npm run deploy');
    const [{ applied, cautions, text }] = await proposed(transcript.reply('Done.'));
    assert.equal(applied, false);
    assert.match(cautions.join(), /publish, deploy or delete: npm run deploy$/);
    assert.doesNotMatch(text, /start again/);
  });
});
