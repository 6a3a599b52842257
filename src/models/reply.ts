import { type GenericSchema, getDotPath, safeParse } from 'valibot';
import type { JsonObject } from '../agents/agent';
import { isObject, parseObject } from '../agents/json';
import { DistillError } from '../errors';
import { redact } from '../secrets/redact';

interface SchemaParts {
  type: string;
  entries?: Record<string, GenericSchema>;
  item?: GenericSchema;
  wrapped?: GenericSchema;
  options?: string[];
}

/** The strict form that OpenAI's servers demand: every member is required, and an optional one may be null. */
export function jsonSchemaOf(schema: GenericSchema): JsonObject {
  const { type, entries, item, wrapped, options }: SchemaParts = schema;
  if (wrapped) return { anyOf: [jsonSchemaOf(wrapped), { type: 'null' }] };
  if (item) return { type: 'array', items: jsonSchemaOf(item) };
  if (type === 'picklist') return { type: 'string', enum: options };
  if (!entries) return { type };
  const properties = Object.fromEntries(Object.entries(entries).map(([name, entry]) => [name, jsonSchemaOf(entry)]));
  return { type: 'object', properties, required: Object.keys(entries), additionalProperties: false };
}

/** Takes the JSON object out of a reply, which may have thinking or a code fence around it. */
export function parseReply<Reply>(text: string, schema: GenericSchema<unknown, Reply>): Reply {
  // The opening tag of the thinking may be in the server's template, and so not in the reply.
  const answer = text.replace(/^\s*<think>[^]*?(?:<\/think>|$)|^[^]*?\n<\/think>/, '');
  const object = parseObject(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
  if (!object) throw new DistillError('bad-input', 'its reply is not a JSON object');
  const result = safeParse(schema, cleaned(object, 0));
  if (result.success) return result.output;
  throw new DistillError('bad-input', `its reply has no valid "${getDotPath(result.issues[0]) ?? 'shape'}"`);
}

/** Redacted, and without the nulls that stand for absent members. */
function cleaned(value: unknown, depth: number): unknown {
  if (depth > 20) throw new DistillError('bad-input', 'its reply is nested too deeply');
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map((member) => cleaned(member, depth + 1));
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(present.map(([name, member]) => [name, cleaned(member, depth + 1)]));
}
