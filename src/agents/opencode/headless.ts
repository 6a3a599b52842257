import { eventsIn, type HeadlessRoute, wholePrompt } from '../headless';
import { numberOf, objectOf, stringOf } from '../json';

export const headless: HeadlessRoute = {
  // A given title saves the request that would write one.
  invocation: (prompt, _folder, model) => ({
    args: ['run', '--pure', '--title', 'distill', '--format', 'json', ...(model ? [`--model=${model}`] : [])],
    stdin: wholePrompt(prompt),
    env: { OPENCODE_DB: ':memory:', OPENCODE_PERMISSION: '{"*":"deny"}' },
  }),

  read(stdout) {
    const events = eventsIn(stdout);
    const failure = events.find(({ type }) => type === 'error');
    if (failure) return { error: stringOf(objectOf(objectOf(failure.error).data).message) ?? '' };
    const last = (type: string): Record<string, unknown> =>
      objectOf(events.findLast((event) => event.type === type)?.part);
    const step = last('step_finish');
    return {
      text: stringOf(last('text').text) ?? '',
      tokens: numberOf(objectOf(step.tokens).total),
      dollars: numberOf(step.cost),
    };
  },
};
