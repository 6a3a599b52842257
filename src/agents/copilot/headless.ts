import { join } from 'node:path';
import { type HeadlessRoute, wholePrompt } from '../headless';

/** A scratch home keeps its hooks from running and its session from being saved. */
export const headless: HeadlessRoute = {
  invocation: (prompt, folder, model) => ({
    args: [
      // An empty list of tools would leave them all on.
      ...'-s --available-tools=none --no-custom-instructions --disable-builtin-mcps --no-ask-user'.split(' '),
      ...(model ? [`--model=${model}`] : []),
    ],
    stdin: wholePrompt(prompt),
    env: { COPILOT_HOME: join(folder, 'home') },
  }),

  read: (stdout) => ({ text: stdout }),
};
