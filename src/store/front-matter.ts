import matter from 'gray-matter';
import { DistillError } from '../errors';

/** `before + raw + body` is the text that was parsed, byte for byte. */
export interface FrontMatter {
  data: Record<string, unknown>;
  /** A BOM, empty lines or a title above the front matter. */
  before: string;
  /** The front matter with its fences; empty when there is none. */
  raw: string;
  body: string;
}

const LONGEST = 65_536;
const OPENING = /^(\ufeff?\s{0,200}?(?:# [^\n]{0,500}\n\s{0,200}?)?)(?<![^\n\ufeff])---[ \t]*\r?\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$(?![^]))/m;

/**
 * Only a bare `---` opens front matter, and only its YAML reaches gray-matter, which would run `---js` as code.
 * `name` is the file as the message for broken front matter names it.
 */
export function parseFrontMatter(text: string, name: string): FrontMatter {
  const none = { data: {}, before: '', raw: '', body: text };
  const opening = OPENING.exec(text);
  if (!opening) return none;
  const before = opening[1] ?? '';
  const rest = text.slice(opening[0].length, opening[0].length + LONGEST);
  // Under a title, a line of dashes is as likely to be a horizontal rule.
  if (before.includes('#') && !/^\s*[\w-]+:/.test(rest)) return none;
  const closing = CLOSING.exec(rest);
  if (!closing) throw new DistillError('bad-input', `The front matter of ${name} has no closing "---" line.`);
  const end = opening[0].length + closing.index + closing[0].length;
  const data = parseYaml(rest.slice(0, closing.index), name);
  return { data, before, raw: text.slice(before.length, end), body: text.slice(end) };
}

/** The body under front matter in block-style YAML. */
export function withFrontMatter(data: Record<string, unknown>, body: string): string {
  const options = { language: 'yaml', lineWidth: -1 };
  return matter.stringify({ content: body }, data, options);
}

function parseYaml(yaml: string, name: string): Record<string, unknown> {
  let data: unknown;
  try {
    // Without options gray-matter caches, and then reports broken YAML only once.
    data = matter(`---\n${yaml}\n---\n`, { language: 'yaml' }).data;
  } catch (error) {
    throw new DistillError('bad-input', `The front matter of ${name} is not valid YAML.`, { cause: error });
  }
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw new DistillError('bad-input', `The front matter of ${name} is not a list of "key: value" lines.`);
  }
  return { ...data };
}
