import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { prepareAgent } from '../harness/agents';
import { cli, useSandbox } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';
import { chat, libraryIn, RELEASE_NOTES, sessionIn } from '../harness/skills';

const ONE_PROMPT = { claude: ['-p', 'Hello.'], codex: ['exec', '--skip-git-repo-check', 'Hello.'] };

describe('an accepted skill', () => {
  const sandbox = useSandbox();
  let model;
  beforeEach(async () => {
    model = await startScriptedModel(({ text }) =>
      text.includes('viewsLeft') ? { json: RELEASE_NOTES } : { text: 'Hi.' },
    );
  });
  afterEach(() => model.close());

  function run(program, args, env = {}) {
    const running = promisify(execFile)(program, args, { cwd: sandbox.project, env: { ...process.env, ...env } });
    running.child.stdin.end();
    return running;
  }

  for (const [agent, args] of Object.entries(ONE_PROMPT)) {
    for (const root of ['project', 'user']) {
      it(`is listed in the next request of ${agent}, from the ${root} root`, async () => {
        const { program, env } = prepareAgent(agent, { ...sandbox, url: model.url });
        const isListed = async () => {
          const start = model.requests.length;
          await run(program, args, env);
          assert.ok(model.requests.length > start);
          return model.requests.slice(start).some(({ text }) => text.includes(RELEASE_NOTES.name));
        };
        await libraryIn(sandbox.project, {
          'model.provider': 'openai-compatible',
          'model.name': 'scripted',
          'model.endpoint': `${model.url}/v1`,
          'skills.targetRoot': root,
        });
        const transcript = chat(sessionIn(sandbox.project), 'Draft the notes.', 'Shorter.', 'Publish them.').save();
        await run(process.execPath, [cli, 'reflect', '--transcript', transcript]);
        assert.equal(await isListed(), false);
        await run(process.execPath, [cli, 'skills', 'accept', RELEASE_NOTES.name]);
        assert.equal(await isListed(), true);
      });
    }
  }
});
