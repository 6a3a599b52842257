import { fold, ledgerOf, startJournal } from '../../src/ledger';

/** Tells a session as events, one a line: `new Story().turn('Fix it.', 'Done.').ledger()`. */
export class Story {
  events = [];

  constructor(particulars = {}) {
    this.add({ kind: 'session', cwd: '/repo', ...particulars });
  }

  /** The line of the last event. */
  get line() {
    return this.events.length;
  }

  add(event) {
    const line = this.line + 1;
    this.events.push({ ...event, line, time: line * 1000 });
    return this;
  }

  human(text, via = 'prompt', about?) {
    return this.add({ kind: 'activity', state: 'busy' }).add({ kind: 'human', text, via, about });
  }

  /** The agent's closing message, which ends the turn. */
  reply(text) {
    return this.add({ kind: 'reply', text }).add({ kind: 'activity', state: 'idle' });
  }

  turn(prompt, answer = 'Done.') {
    return this.human(prompt).reply(answer);
  }

  run(command, exitCode = 0, output = '') {
    return this.add({ kind: 'command', command, exitCode, output });
  }

  file(path, action = 'edited', added?) {
    return this.add({ kind: 'file', path, action, added });
  }

  journal(id = 'first') {
    const journal = startJournal('agent', id);
    for (const event of this.events) fold(journal, event);
    return journal;
  }

  ledger(additions?) {
    return ledgerOf(this.journal(), additions);
  }
}

export const textsOf = (items, status?) =>
  items.filter((item) => status === undefined || item.status === status).map(({ text }) => text);
