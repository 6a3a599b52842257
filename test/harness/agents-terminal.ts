import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

const PATIENCE_MS = 90_000;

/** Runs an agent's text interface in a tmux server of its own. */
export function openTerminal({ folder, cwd, command, env }) {
  const tmux = (...args) =>
    execFileSync('tmux', ['-S', join(folder, 'tmux'), ...args], { env: { ...process.env, ...env }, encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '160', '-y', '60', '-c', cwd, ...command, ';', 'set', 'remain-on-exit', 'on');
  const pid = Number(tmux('display', '-p', '#{pane_pid}'));

  const terminal = {
    screen: () => tmux('capture-pane', '-p'),
    press: (...keys) => tmux('send-keys', ...keys),
    /** Resolves to the condition's first truthy result. A pattern is looked for on the screen. */
    async until(condition) {
      const test = condition instanceof RegExp ? () => condition.test(terminal.screen()) : condition;
      for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await pause(200)) {
        const result = await test();
        if (result) return result;
      }
      throw new Error(`Waited in vain for ${condition}. The screen:\n${terminal.screen().replace(/\n{3,}/g, '\n\n')}`);
    },
    /** Resolves once the screen's words have stood still for a second. */
    async settled() {
      let [words, polls] = ['', 0];
      await terminal.until(() => {
        const now = terminal.screen().replace(/\W+/g, '');
        [words, polls] = [now, now === words ? polls + 1 : 0];
        return polls >= 5;
      });
    },
    /** Pastes a line and presses Enter until `taken` holds, because an agent drops an Enter that comes too early. */
    async submit(line, taken) {
      const before = terminal.screen();
      writeFileSync(join(folder, 'paste'), line);
      tmux('load-buffer', join(folder, 'paste'), ';', 'paste-buffer', '-p', '-d');
      await terminal.until(() => terminal.screen() !== before);
      let polls = 0;
      return terminal.until(() => {
        const result = taken();
        if (!result && polls++ % 15 === 5) terminal.press('Enter');
        return result;
      });
    },
    close() {
      if (tmux('display', '-p', '#{pane_dead}').trim() === '0') process.kill(-pid, 'SIGKILL');
      tmux('kill-server');
    },
  };
  return terminal;
}
