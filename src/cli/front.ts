import type { Front } from '../models/front';

/** Only a person at a terminal is asked. `--yes` and `--json` mean "ask nothing", and never "yes" to a model. */
export function terminalFront(args: string[]): Front {
  const ask = async (question: string): Promise<boolean> => (await import('./ask')).confirm(question);
  return {
    waitsForAnswer: true,
    // A getter, because touching standard input costs every command some milliseconds.
    get ask() {
      const isAttended =
        !args.includes('--yes') && !args.includes('--json') && process.stdin.isTTY && process.stderr.isTTY;
      return isAttended ? ask : undefined;
    },
  };
}
