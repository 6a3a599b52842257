import { createInterface } from 'node:readline';

/** True when a person is at the terminal. */
export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Asks on stderr. Anything but yes is no, also the end of the input. */
export function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const decline = (): void => {
      process.stderr.write('\n');
      resolve(false);
    };
    terminal.once('close', decline);
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^y(?:es)?$/i.test(answer.trim()));
      terminal.off('close', decline).close();
    });
  });
}
