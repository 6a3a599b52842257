import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { recordConsent } from '../../src/models/consent';
import { projectOf } from '../../src/store/project';
import { settingsFrom } from '../../src/store/settings';
import { pointMemories } from '../../src/workflows/point';
import { prepareAgent } from '../harness/agents';
import { makeRepository } from '../harness/git';
import { useSandbox } from '../harness/sandbox';
import { startScriptedModel } from '../harness/scripted-model';

describe('a memory pointer', function () {
  this.timeout(300_000);
  const sandbox = useSandbox();
  let scripted;
  afterEach(() => scripted.close());

  for (const [id, args] of Object.entries({ claude: ['-p', 'Hello'], gemini: ['-m', 'flash', '-p', 'Hello'] })) {
    it(`is listed in the first request of the next ${id} session`, async () => {
      scripted = await startScriptedModel(() => ({ text: 'Hello.' }));
      const { program, env } = prepareAgent(id, { ...sandbox, url: scripted.url });
      const cwd = makeRepository(sandbox.project);
      const runSession = () => {
        const running = promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });
        running.child.stdin.end();
        return running;
      };
      await runSession();
      await recordConsent('pointers', 'allowed');
      const pointer = { anchor: 'compact-resume-cart', workstream: 'cart', path: '/store/project.md' };
      assert.equal((await pointMemories({ project: projectOf(cwd) }, settingsFrom({}), pointer)).files.length, 1);
      const before = scripted.requests.length;
      await runSession();
      assert.match(
        scripted.requests
          .slice(before)
          .map(({ text }) => text)
          .join('\n'),
        /project_project\.md/,
      );
    });
  }
});
