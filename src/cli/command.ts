import type { ParseArgsConfig } from 'node:util';

export interface Command {
  /** What follows the command's name in its help. */
  usage: string;
  options: Record<string, Option>;
  run(call: Call): Promise<Result>;
}

/** `value` names a string option's value in the help. */
export type Option = NonNullable<ParseArgsConfig['options']>[string] & { help: string; value?: string };

export interface Call {
  words: string[];
  text(option: string): string | undefined;
  flag(option: string): boolean;
  /** Refuses anything but a whole number above 0. */
  count(option: string): number | undefined;
  /** Writes a message to stderr. */
  say(message: string): void;
}

/** `text` or, with `--json`, `json` goes to stdout. */
export interface Result {
  text: string;
  json: unknown;
  failed?: boolean;
}
