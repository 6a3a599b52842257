// What the extension host loads: it runs one bundled suite with mocha.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import Mocha from 'mocha';
import * as vscode from 'vscode';
import { root } from '../sandbox';
import { TEST_LIMIT } from './until';

// The bundle has no exports of its own, and the editor wants `run` from the file that it loads.
require.cache[__filename].exports.run = async () => {
  const { DISTILL_TEST_SUITE, DISTILL_TEST_GREP, DISTILL_TEST_REPORT } = process.env;
  Mocha.reporters.Base.consoleLog = (...args) => appendFileSync(DISTILL_TEST_REPORT, `${format(...args)}\n`);
  await vscode.extensions.getExtension('session-distiller.session-distiller').activate();
  const mocha = new Mocha({
    reporter: require(join(root, 'scripts/reporter.mjs')),
    grep: DISTILL_TEST_GREP,
    timeout: TEST_LIMIT,
    bail: true,
    failZero: true,
    forbidOnly: true,
    forbidPending: true,
  }).addFile(DISTILL_TEST_SUITE);
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error('A test failed.');
};
