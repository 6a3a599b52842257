import { parseArgs } from 'node:util';
import { version } from '../../package.json';
import { DistillError, messageOf } from '../errors';
import { withoutControls } from '../ledger/text';
import type { Call, Command, Option } from './command';
import { commands } from './commands';

const COMMON: Record<string, Option> = {
  json: { type: 'boolean', help: 'Print the result as JSON.' },
  help: { type: 'boolean', short: 'h', help: 'Print this help.' },
};

const SESSION =
  "SESSION is --session ID or --transcript FILE. Without it, the calling agent's or this folder's is used.";

export async function dispatch([name, ...args]: string[]): Promise<{ output: string; failed?: boolean }> {
  if (name === '--version' || name === '-v') return { output: version };
  if (name === 'help' && args[0]) return dispatch([args[0], '--help']);
  if (name === undefined || ['help', '--help', '-h'].includes(name)) return { output: overview() };
  const entry = commands.get(name);
  if (!entry) throw new DistillError('usage', `There is no command "${name}"; \`distill --help\` lists them.`);

  const { command } = await entry.load();
  const call = parse(name, command, args);
  if (call.flag('help')) return { output: help(name, entry.summary, command) };
  const { text, json, failed } = await command.run(call);
  return { output: call.flag('json') ? JSON.stringify(json, null, 2) : withoutControls(text), failed };
}

function parse(name: string, command: Command, args: string[]): Call {
  let parsed: { values: Record<string, unknown>; positionals: string[] };
  try {
    parsed = parseArgs({ args, options: { ...command.options, ...COMMON }, allowPositionals: true });
  } catch (error) {
    const [cause] = messageOf(error).split(/\.\s/);
    throw new DistillError('usage', `${cause}; \`distill ${name} --help\` lists the options.`);
  }
  const { values, positionals } = parsed;
  const text = (option: string): string | undefined =>
    typeof values[option] === 'string' ? values[option] : undefined;
  return {
    words: positionals,
    text,
    flag: (option) => values[option] === true,
    count(option) {
      const value = text(option);
      if (value === undefined) return undefined;
      if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
      throw new DistillError('usage', `--${option} takes a whole number above 0, not "${value}".`);
    },
    say: (message) => void process.stderr.write(`${withoutControls(message)}\n`),
  };
}

function overview(): string {
  const rows = [...commands].map(([name, { summary }]): Row => [name, summary]);
  return `Usage: distill COMMAND [OPTIONS]\n\n${table(rows)}\n\n\`distill COMMAND --help\` lists a command's options.`;
}

function help(name: string, summary: string, command: Command): string {
  const rows = Object.entries({ ...command.options, ...COMMON }).map(([flag, option]): Row => [
    `--${flag}${option.type === 'string' ? ` ${option.value ?? 'TEXT'}` : ''}`,
    option.help,
  ]);
  const usage = `Usage: distill ${name} ${command.usage}`.trim();
  return [usage, summary, ...(usage.includes('[SESSION]') ? [SESSION] : []), table(rows)].join('\n\n');
}

type Row = [string, string];

function table(rows: Row[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}
