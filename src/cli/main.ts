import { DistillError, hasCode, messageOf } from '../errors';
import { useFront } from '../models/front';
import { dispatch } from './dispatch';
import { terminalFront } from './front';

// A reader such as `head` may close the pipe early, which is no failure of ours.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
});

const args = process.argv.slice(2);
useFront(terminalFront(args));
dispatch(args).then(
  ({ output, failed }) => {
    if (output) process.stdout.write(output.endsWith('\n') ? output : `${output}\n`);
    process.exitCode = failed ? 1 : 0;
  },
  async (error: unknown) => {
    const { printable } = await import('./printable');
    const code = error instanceof DistillError ? error.code : 'failed';
    const message = printable(messageOf(error));
    process.stderr.write(`distill: ${message}\n`);
    if (args.includes('--json')) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
    process.exitCode = code === 'usage' ? 2 : 1;
  },
);
