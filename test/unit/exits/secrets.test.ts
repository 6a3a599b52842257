import assert from 'node:assert/strict';
import { join } from 'node:path';
import { projectOf } from '../../../src/store/project';
import { mirrorSettings } from '../../../src/store/settings';
import { ClaudeTranscript } from '../../harness/claude-transcript';
import { distillAsync, filesBelow, readingExits } from '../../harness/exits';
import { addRemote, git, makeRepository } from '../../harness/git';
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
});
