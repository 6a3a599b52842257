import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { until, WAIT_LIMIT } from './until';

/** The editor's API, reached through the bridge extension. Arguments and results cross as JSON. */
export function apiOver(socketPath) {
  /** Runs `(vscode, ...args) => …` in the extension host. It sees none of the test's variables. */
  async function evaluate(work, ...args) {
    const response = await new Promise((resolve, reject) => {
      const call = request({ socketPath, method: 'POST', agent: false }, resolve).on('error', reject);
      call.end(JSON.stringify({ source: String(work), args }));
    });
    const { value, error } = await json(response);
    if (error !== undefined) throw new Error(error);
    return value;
  }

  /** Opens and shows a terminal of this name, unless there is one, and waits for its shell. */
  async function openTerminal(name = 'test') {
    await evaluate((vscode, name) => {
      (vscode.window.terminals.find((it) => it.name === name) ?? vscode.window.createTerminal(name)).show();
    }, name);
    await until('shell integration', () =>
      evaluate((vscode, name) => !!vscode.window.terminals.find((it) => it.name === name)?.shellIntegration?.cwd, name),
    );
  }

  async function inTerminal(command, { name = 'test', input }, wait) {
    await openTerminal(name);
    return evaluate(
      (vscode, { name, command, input, wait, limit }) =>
        new Promise((resolve, reject) => {
          setTimeout(() => reject(new Error(`The terminal reported nothing for ${command}.`)), limit);
          const terminal = vscode.window.terminals.find((it) => it.name === name);
          const started = vscode.window.onDidStartTerminalShellExecution((event) => {
            if (event.execution !== execution) return;
            started.dispose();
            if (input !== undefined) terminal.sendText(input);
            if (!wait) resolve();
          });
          const ended = vscode.window.onDidEndTerminalShellExecution((event) => {
            if (event.execution !== execution) return;
            ended.dispose();
            resolve(event.exitCode);
          });
          const execution = terminal.shellIntegration.executeCommand(command);
        }),
      { name, command, input, wait, limit: WAIT_LIMIT },
    );
  }

  return {
    evaluate,
    openTerminal,
    /** Runs a command to its end, and gives its result. */
    execute: (...call) => evaluate((vscode, ...call) => vscode.commands.executeCommand(...call), ...call),
    /** Starts a command that will ask something. */
    begin: (...call) => evaluate((vscode, ...call) => void vscode.commands.executeCommand(...call), ...call),
    configure: (name, value) =>
      evaluate((vscode, it) => vscode.workspace.getConfiguration().update(it.name, it.value, true), { name, value }),
    clipboard: () => evaluate((vscode) => vscode.env.clipboard.readText()),
    activeText: () => evaluate((vscode) => vscode.window.activeTextEditor?.document.getText() ?? ''),
    /**
     * Runs a shell command to its end and gives its exit code. The editor can lose what a command prints at once, so
     * one whose output matters should first `read` the `input` line, which is typed when the start has been seen.
     */
    runInTerminal: (command, options = {}) => inTerminal(command, options, true),
    startInTerminal: (command, options = {}) => inTerminal(command, options, false),
  };
}
