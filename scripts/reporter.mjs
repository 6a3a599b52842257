// Mocha's spec reporter, which also leaves its totals in the file that DISTILL_TEST_TOTALS names.
import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

const totalsFile = process.env.DISTILL_TEST_TOTALS;

class TotalsReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => {
      writeFileSync(totalsFile, JSON.stringify({ passed: this.stats.passes, failed: this.stats.failures }));
    });
  }
}

export { TotalsReporter as default, TotalsReporter as 'module.exports' };
