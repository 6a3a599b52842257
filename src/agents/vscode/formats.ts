import { dirname } from 'node:path';
import type { JsonObject, WholeFormat } from '../agent';
import { arrayOf, isObject, numberOf, objectOf } from '../json';
import { countUnknown, nothingSkipped, opensWithKeys, readDocument, readWhole, recordsOf } from '../whole';
import { readChat } from './chat';
import { workspaceOf } from './find';

const WHOLE_STATE = 0;
const SET = 1;
const PUSH = 2;
const DELETE = 3;

/** A log of edits to the chat's state. Its first line, the whole state, can be longer than the head. */
export const chatLog: WholeFormat = {
  kind: 'whole',
  recognises: (head) => /^\s*\{\s*"kind"\s*:\s*0\s*,\s*"v"\s*:\s*\{/.test(head.toString('utf8', 0, 200)),
  async read({ path }, at) {
    const { rows, skipped } = recordsOf(await readWhole(path), path);
    let chat: JsonObject = {};
    for (const { record } of rows) {
      if (record.kind === WHOLE_STATE) chat = objectOf(record.v);
      else if (record.kind === SET || record.kind === PUSH || record.kind === DELETE) {
        if (!apply(chat, record)) skipped.damaged += 1;
      } else countUnknown(skipped, `kind ${numberOf(record.kind)}`);
    }
    readChat(chat, await workspaceOf(dirname(path)), at, skipped);
    return skipped;
  },
};

/** The older stored chat, and the file that Export Chat writes. */
export const chatDocument: WholeFormat = {
  kind: 'whole',
  recognises: (head, records) =>
    !chatLog.recognises(head, records) &&
    records.every((record) => !('type' in record && 'timestamp' in record)) &&
    (opensWithKeys(head, 'requests', 'responderUsername') || opensWithKeys(head, 'requests', 'initialLocation')),
  async read({ path }, at) {
    const skipped = nothingSkipped();
    readChat(await readDocument(path), await workspaceOf(dirname(path)), at, skipped);
    return skipped;
  },
};

/** False when the edit's path leads nowhere. Only own keys are followed, so that no edit reaches a prototype. */
function apply(chat: JsonObject, { kind, k, v, i }: JsonObject): boolean {
  const keys = arrayOf(k);
  let parent: unknown = chat;
  for (const key of keys.slice(0, -1)) parent = canHold(parent, key) ? ownValue(parent, key) : undefined;
  const key = keys.at(-1);
  if (!canHold(parent, key)) return false;
  if (kind === PUSH) parent[String(key)] = pushed(arrayOf(ownValue(parent, key)), numberOf(i), arrayOf(v));
  else parent[String(key)] = kind === SET ? v : undefined;
  return true;
}

/** In place, since a long chat pushes to one list many times. `kept` is how many of its items stay. */
function pushed(list: unknown[], kept: number | undefined, items: unknown[]): unknown[] {
  list.splice(kept ?? list.length);
  for (const item of items) list.push(item);
  return list;
}

function canHold(parent: unknown, key: unknown): parent is JsonObject {
  if (Array.isArray(parent)) return typeof key === 'number' && key >= 0 && key <= parent.length;
  return isObject(parent) && typeof key === 'string' && key !== '__proto__';
}

function ownValue(parent: JsonObject, key: unknown): unknown {
  return Object.hasOwn(parent, String(key)) ? parent[String(key)] : undefined;
}
