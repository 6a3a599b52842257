import stripAnsi from 'strip-ansi';

/** Far more than is stored, so that the cut never falls inside a secret that the stored part ends. */
const KEPT = 64 * 1024;
/** A program asks for the alternate screen, or for the cursor keys, when it takes over the terminal. */
const FULL_SCREEN = /\u001b\[\?(?:1049|1047|47|1)h/;
const LONGEST_SEQUENCE = 8;

/** The end of a command's output as it looked on the screen. Nothing for a full-screen program. */
export async function endOfOutput(chunks: AsyncIterable<string>): Promise<string> {
  let [tail, isFullScreen] = ['', false];
  for await (const chunk of chunks) {
    isFullScreen ||= FULL_SCREEN.test(tail.slice(-LONGEST_SEQUENCE) + chunk);
    tail = isFullScreen ? '' : (tail + chunk).slice(-KEPT);
  }
  // A carriage return starts the line again, as a progress bar does.
  const lines = stripAnsi(tail).split('\n');
  return lines
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trim();
}
