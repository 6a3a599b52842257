import type { Emit, JsonObject } from '../agent';
import { numberOf, objectsOf, parseObject, stringOf, stringsOf } from '../json';
import { todosOf } from '../todos';
import { keep } from '../waiting';
import type { Outcome } from './shell';
import type { Call, State, Step } from './state';

const MOST_STEPS = 20;
const SOURCE_OF_ONE_CALL = 20_000;
const PRINTS_CODE = /(?:`|\\n)([A-Za-z_ ]{1,20}[=:] ?)\$\{\w{1,40}\.exit_code\}/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** Code mode's JavaScript is never run: only the literal arguments of its tool calls are read. */
export function readScript(state: State, source: string, emit: Emit): Call | undefined {
  const steps: Step[] = [];
  for (const rest of source.split(/\btools\.(?=\w+\()/, MOST_STEPS + 1).slice(1)) {
    const call = rest.slice(0, SOURCE_OF_ONE_CALL);
    if (call.startsWith('update_plan(')) {
      const statuses = literalsOf(call, 'status');
      const plan = literalsOf(call, 'step').map((step, index) => ({ step, status: statuses[index] }));
      if (plan.length > 0) emit(todosOf(plan, 'step'));
    } else if (call.startsWith('exec_command(')) {
      const [command = ''] = literalsOf(call, 'cmd');
      const [cwd] = literalsOf(call, 'workdir');
      steps.push({ kind: 'shell', command: keep(state.waiting, command), cwd: cwd && keep(state.waiting, cwd) });
    } else if (call.startsWith('write_stdin(')) {
      steps.push({ kind: 'poll', process: /\bsession_id"?: ?(\d{1,20})/.exec(call)?.[1] ?? '' });
    }
  }
  const codeLabel = steps.length === 1 ? PRINTS_CODE.exec(source.slice(-SOURCE_OF_ONE_CALL))?.[1] : undefined;
  return steps.length > 0 ? { kind: 'script', steps, codeLabel } : undefined;
}

/** A script prints what it likes, so its output is given to its steps only where the match is beyond doubt. */
export function outcomesOfScript(output: unknown, steps: number, codeLabel?: string): Outcome[] {
  const printed = stringsOf(objectsOf(output).map((block) => block.text)).slice(1);
  const results = printed.map((text) => (text.startsWith('{') ? parseObject(text) : undefined)).filter(isResult);
  if (results.length === steps) {
    return results.map((result) => ({
      output: stringOf(result.output) ?? '',
      exitCode: numberOf(result.exit_code) ?? null,
      process: numberOf(result.session_id)?.toString(),
    }));
  }
  if (steps !== 1) return [];
  const text = printed.join('\n');
  const codes = codeLabel ? [...text.matchAll(new RegExp(`^${codeLabel}(\\S*)$`, 'gm'))] : [];
  const [line = '', code = ''] = (codes.length === 1 && codes[0]) || [];
  return [
    /^\d+$/.test(code) ? { output: text.replace(line, ''), exitCode: Number(code) } : { output: text, exitCode: null },
  ];
}

function isResult(value: JsonObject | undefined): value is JsonObject {
  return typeof value?.output === 'string' && ('exit_code' in value || 'session_id' in value);
}

/** The string literals given for a key. A template with a placeholder gives an empty one, as its value is unknown. */
function literalsOf(source: string, key: string): string[] {
  const literals: string[] = [];
  const opening = new RegExp(`\\b${key}["']?: {0,2}(["'\`])`, 'g');
  for (let match = opening.exec(source); match; match = opening.exec(source)) {
    let end = opening.lastIndex;
    while (end < source.length && source[end] !== match[1]) end += source[end] === '\\' ? 2 : 1;
    const body = source.slice(opening.lastIndex, end);
    const isKnown = end < source.length && !(match[1] === '`' && body.includes('${'));
    literals.push(isKnown ? body.replace(/\\(u[\da-f]{4}|[^])/gi, unescaped) : '');
    opening.lastIndex = end;
  }
  return literals;
}

function unescaped(_escape: string, code: string): string {
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code);
}
