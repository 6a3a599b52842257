import assert from 'node:assert/strict';
import { commands } from '../../../src/cli/commands';
import { dispatch } from '../../../src/cli/dispatch';

describe("a command's help", () => {
  it('says what SESSION stands for wherever the command takes one', async () => {
    for (const name of commands.keys()) {
      const { output } = await dispatch([name, '--help']);
      assert.equal(output.includes('SESSION is --session ID'), /^ {2}--session ID/m.test(output), name);
    }
  });
});
