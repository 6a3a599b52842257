import type { Completion, Prompt } from '../models/backends/backend';
import type { JsonObject } from './agent';
import { isObject, parseObject } from './json';

/** How to have an agent answer one prompt, with its tools, hooks and saved session off as far as it allows. */
export interface HeadlessRoute {
  /** `folder` is the empty scratch folder in which it runs. Without `model` the agent uses its own choice. */
  invocation(prompt: Prompt, folder: string, model: string | undefined): Invocation;
  /** Reads what it printed. `error` is the agent's own account of a failure. */
  read(stdout: string): Completion | { error: string };
}

export interface Invocation {
  args: string[];
  stdin: string;
  /** Undefined takes a variable out. */
  env?: NodeJS.ProcessEnv;
  /** Written first, by their paths in the scratch folder. */
  files?: Record<string, string>;
}

/** For the agents that take no separate system prompt. */
export function wholePrompt({ instructions, input }: Prompt): string {
  return `${instructions}\n\n${input}`;
}

export function eventsIn(stdout: string): JsonObject[] {
  return stdout.split('\n').map(parseObject).filter(isObject);
}
