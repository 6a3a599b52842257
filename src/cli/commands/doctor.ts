import { DistillError } from '../../errors';
import { diagnose } from '../../workflows/doctor';
import { diagnosisText, errorsIn } from '../../workflows/doctor/check';
import type { Command } from '../command';

export const command: Command = {
  usage: '',
  options: {},
  async run(call) {
    if (call.words.length > 0) throw new DistillError('usage', '`distill doctor` takes no arguments.');
    const diagnosis = await diagnose(process.cwd());
    return { text: diagnosisText(diagnosis), json: diagnosis, failed: errorsIn(diagnosis) > 0 };
  },
};
