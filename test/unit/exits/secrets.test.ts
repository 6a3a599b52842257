import assert from 'node:assert/strict';
import { join } from 'node:path';
import { projectOf } from '../../../src/store/project';
import { mirrorSettings } from '../../../src/store/settings';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { distillAsync, filesBelow, readingExits } from '../../harness/exits';
import { addRemote, commitFiles, git, makeRepository } from '../../harness/git';
import { useModelServer } from '../../harness/model-server';
import { useSandbox } from '../../harness/sandbox';
import { madeUpSecrets } from '../../harness/secrets';

const PIECE = 9;

describe('a planted secret', () => {
  const sandbox = useSandbox();
  const server = useModelServer();
  const planted = new Map();
  let seed = 0;
  /** Named once in the transcript, and used bare before and after that. */
  let password;

  /** A new secret of each kind. Any nine characters of one in a row count as a leak. */
  function plant(place) {
    return madeUpSecrets(++seed).map(({ kind, text, value }) => {
      for (let at = 0; at + PIECE <= value.length; at++)
        planted.set(value.slice(at, at + PIECE), `${kind} in ${place}`);
      return text;
    });
  }

  function leaksIn(exits) {
    const leaks = new Set();
    for (const [exit, text] of Object.entries(exits)) {
      for (let at = 0; at < text.length; at++) {
        const origin = planted.get(text.slice(at, at + PIECE));
        if (origin) leaks.add(`${origin} reached ${exit}`);
      }
    }
    return [...leaks];
  }

  function transcriptWithSecrets() {
    const session = new ClaudeTranscript({ cwd: sandbox.project });
    session.human(`Fix the checkout. ${plant('the first prompt').join('\n')}`).reply('I will look.');
    for (const text of plant('a rule')) session.human(`Always deploy with ${text} from now on.`).reply('Noted.');
    for (const text of plant('a reply')) session.say(`The root cause was that ${text} had expired.`);
    for (const [at, text] of plant('a command').entries())
      session.bash(`./deploy-${at}.sh ${text}`, 'Error: refused', 1);
    for (const [at, text] of plant('output').entries()) session.bash(`npm run check-${at}`, `Error: bad ${text}`, 1);
    for (const [at, text] of plant('an edit').entries())
      session.edit(`src/part-${at}.ts`, `export function part${at}() {}\n${text}`);
    // The lengths step through every limit up to 3,000 characters, from the start of a text and from its end.
    for (const [at, text] of [...plant('a clipped text'), ...plant('a clipped text')].entries()) {
      const filler = 'and so on '.repeat(at * 3);
      session
        .human(`Never stop ${filler}${text} ${filler}`)
        .bash(`make step-${at}`, `Error: ${filler}${text} ${filler}`, 1);
    }
    const [todo, job, cron, findings, title, plan, question, commit, named] = plant('a tool').reverse();
    [, password] = /password is (\S+)/.exec(job);
    return session
      .human(`Always sign in to the shop with ${password} first.`)
      .compact(plant('a summary').join('\n'))
      .todos({ [`Rotate ${todo}`]: 'in_progress' })
      .background(`npm run serve ${job}`)
      .schedule(`Check with ${cron}`, '0 * * * *')
      .subagent('Look around', `I found ${findings}`)
      .title(title)
      .plan(`# Plan ${plan}\n1. Use ${plan}`)
      .commit('1a2b3c4', `Use ${commit}`)
      .human(`Fix the cart with ${named} please.`)
      .edit('cart.js')
      .reply(`Fixed the cart. I decided to keep ${password} because it works.`)
      .ask(`Keep ${question}`, ['Yes', 'No'])
      .save();
  }

  it('reaches no output, hook, cache, store, skill, model request, commit or log', async () => {
    const remote = addRemote(makeRepository(sandbox.project, { 'cart.js': 'old\n' }));
    await mirrorSettings(projectOf(sandbox.project), { ...server.settings, 'store.folder': 'notes' });
    const transcript = transcriptWithSecrets();
    sandbox.write('cart.js', 'new\n');
    const content = `## Steps\n1. Run the deploy script.\n${plant("a model's reply").join('\n')}`;
    const skill = { action: 'create', name: 'deploy-the-shop', description: 'Use when deploying the shop.', content };
    server.reply({ ...skill, resumable: true, specific: true, subject: `Fix the cart ${plant("a model's reply")[0]}` });

    const exits = await readingExits(sandbox.project, transcript);
    const run = async (...args) => {
      const { stdout, stderr } = await distillAsync(sandbox.project, args);
      exits[`${args[0]} ${Object.keys(exits).length}`] = stdout + stderr;
      return stdout;
    };
    const session = ['--transcript', transcript];
    await run('rules', ...session, 'add', `Log in with ${plant('an added rule').at(-2)} only.`);
    await run('rules', ...session, 'add', `Never print ${password} anywhere.`);
    await run('checkpoint', ...session, '--task', `Try ${password} on the cart`);
    const note = `Try ${password}. Next use ${plant('a note').join('\n')}`;
    await run('wrap-up', ...session, '--yes', '--json', '--note', note);
    sandbox.write('cart.js', 'newer\n');
    await run('wrap-up', ...session, '--yes', '--message', `Stop using ${password}`);
    sandbox.write('settings.txt', plant('a diff').join('\n'));
    await run('wrap-up', ...session, '--dry-run');
    await run('wrap-up', ...session, '--yes');
    await run('reflect', ...session, '--json');
    await run('skills', 'accept', skill.name);
    assert.match(await run('resume'), /\[REDACTED\\?]/);
    assert.match(await run('search', 'deploy'), /deploy/i);
    await run('doctor');

    const { [join(sandbox.project, 'settings.txt')]: _held, ...project } = filesBelow(sandbox.project);
    const pushed = git(remote, 'log', '--patch');
    const requests = server.requests.map(({ text }) => text).join('\n');
    assert.match(pushed, /\+new/);
    assert.match(requests, /THE BLOCK/);
    assert.match(project[join(sandbox.project, '.agents/skills', skill.name, 'SKILL.md')], /Run the deploy script/);
    assert.deepEqual(
      leaksIn({ ...exits, ...filesBelow(join(sandbox.home, '.distill')), ...project, pushed, requests }),
      [],
    );
  });

  it('leaves by no pull request, refusal, echoed script, background job, subagent or stash, nor in a resumed session', async () => {
    addRemote(makeRepository(sandbox.project, { 'cart.js': 'old\n' }));
    await mirrorSettings(projectOf(sandbox.project), server.settings);
    server.reply({ resumable: true, specific: true, subject: 'Fix the cart' });
    const passwordIn = (place) => /^DB_PASSWORD=(.+)/m.exec(plant(place).join('\n'))[1];
    const some = (place) => plant(place).filter((text, at) => at % 7 === seed % 7 && !/['\n]/.test(text));
    const [late, printed, delegated] = ['a late name', 'a server', "a subagent's command"].map(passwordIn);
    const address = (number) => `https://example.com/shop/shop/pull/${number}`;

    const first = new ClaudeTranscript({ cwd: sandbox.project, start: new Date(Date.now() - 1e6).toISOString() });
    first.user('Fix the cart.', { entrypoint: 'claude-vscode' }).edit('cart.js');
    const places = {
      title: (text, at) => first.bash(`gh pr create --title 'Use ${text}'`, address(at)),
      address: (text, at) => first.raw({ type: 'pr-link', prUrl: `${address(at)}#${text}` }),
      refusal: (text) => first.call('Bash', { command: 'make deploy' }).error(`no, use ${text} for that`),
      echo: (text, at) => first.bash(`npm run test${at}`, `> vitest ${text}\nFAIL cart\n`, 1),
      report: (text) => first.subagent('Look around', `The root cause is that ${text} has expired in \`cart.js\`.`),
      plan: (text) => first.plan(`# Plan ${text}\n1. Use ${text}`),
      job: (text, at) =>
        first
          .background(`npm run lint${at}`, `b${at}`)
          .tool(
            'TaskOutput',
            { task_id: `b${at}` },
            `<status>failed</status><exit_code>1</exit_code><output>Error: ${text}</output>`,
          ),
    };
    for (const [place, add] of Object.entries(places)) [...some(place), late].forEach(add);
    first
      .background('npm run serve', 'server')
      .tool(
        'TaskOutput',
        { task_id: 'server' },
        `<status>completed</status><exit_code>0</exit_code><output>DB_PASSWORD=${printed}</output>`,
      );
    const command = `gh pr create --title 'Rotate ${delegated}' --body 'Set DB_PASSWORD=${delegated} first'`;
    first.call('Bash', { command }).result(address(99));
    for (const row of first.rows.slice(-2)) row.isSidechain = true;
    first.leaf = first.rows.at(-3).uuid;
    first.reply(`The root cause was that ${printed} had expired.`);

    const exits = {};
    const run = async (session, ...args) => {
      const { stdout, stderr } = await distillAsync(sandbox.project, [...args, '--transcript', session.save()]);
      exits[`${args.join(' ')} ${Object.keys(exits).length}`] = stdout + stderr;
    };
    await distillAsync(sandbox.project, ['save', '--transcript', first.save()]);
    // What was sent before a secret is named cannot be taken back.
    server.requests.length = 0;
    first.compact('A summary.').human(`Never edit the client. The staging password is ${late}`).reply('Noted.');
    for (const text of [...some('a stash'), late]) {
      sandbox.write('cart.js', 'stashed\n');
      git(sandbox.project, 'stash', 'push', '--message', `Try ${text}`);
    }
    commitFiles(sandbox.project, { 'tax.js': '' }, `Try ${late}`);
    sandbox.write('cart.js', 'new\n');
    await run(first, 'wrap-up', '--dry-run');
    await run(first, 'wrap-up', '--dry-run', '--json');
    await run(first, 'wrap-up', '--yes', '--json');
    await run(first, 'save');
    const { stdout: resumed } = await distillAsync(sandbox.project, ['resume', '--budget', '50000']);
    const second = new ClaudeTranscript({ cwd: sandbox.project, id: 'second' }).human(resumed).reply('Ready.');
    await run(second, 'checkpoint', '--mode', 'comprehensive', '--budget', '50000');
    Object.assign(exits, await readingExits(sandbox.project, first.save()));
    // A call that waits for its result is part of the reader's state.
    first.call('Bash', { command: `git commit -m '${some('a waiting call')[0]}'` }).rows.at(-1).isSidechain = true;
    await run(first, 'checkpoint');

    assert.match(resumed, /Rotate \[REDACTED\]/);
    assert.match(resumed, /`stash@\{0\}` On main: Try \[REDACTED\]/);
    assert.match(exits.comprehensive, /with the words `no, use \[REDACTED\] for that`/);
    const requests = server.requests.map(({ text }) => text).join('\n');
    assert.match(requests, /RECENT SUBJECTS/);
    assert.deepEqual(leaksIn({ ...exits, resumed, requests, ...filesBelow(join(sandbox.home, '.distill')) }), []);
  });
});
