import { DistillError } from '../errors';
import { frontMatterOf, MARK, readSkillText } from './format';

/** The text with our mark added, and every other byte as it was. */
export function withMark(text: string): string {
  if (readSkillText(text).isOurs) return text;
  const mark = `${MARK.key}: ${MARK.value}`;
  const marked = spliced(text, (lines) => {
    const at = lineOf('metadata', lines);
    if (at < 0) return lines.toSpliced(-1, 0, 'metadata:', `  ${mark}`);
    const firstKey = lines.slice(at + 1).find((line) => /^\s*[^\s#]/.test(line));
    return lines.toSpliced(at + 1, 0, `${/^ +/.exec(firstKey ?? '')?.[0] ?? '  '}${mark}`);
  });
  if (readSkillText(marked).isOurs) return marked;
  throw new DistillError('bad-input', `The metadata of this SKILL.md cannot be extended; add "${mark}" to it by hand.`);
}

/** The text under another name, and every other byte as it was. */
export function withName(text: string, name: string): string {
  const line = `name: ${/^[a-z].*-/.test(name) ? name : JSON.stringify(name)}`;
  const renamed = spliced(text, (lines) => {
    const at = lineOf('name', lines);
    return at < 0 ? lines.toSpliced(1, 0, line) : lines.with(at, line);
  });
  if (readSkillText(renamed).name === name) return renamed;
  throw new DistillError('bad-input', 'The name in this SKILL.md is not on one line; change it by hand.');
}

/** The text with the description and the body of one that we have `rendered`, and its other keys as they were. */
export function withContentOf(text: string, rendered: string): string {
  const { description, body } = readSkillText(rendered);
  const line = rendered.split('\n').find((candidate) => candidate.startsWith('description:')) ?? '';
  const described = spliced(text, (lines) => {
    const at = lineOf('description', lines);
    if (at < 0) return lines.toSpliced(-1, 0, line);
    const end = lines.findIndex((candidate, index) => index > at && /^\S/.test(candidate));
    return lines.toSpliced(at, end - at, line);
  });
  const read = readSkillText(described);
  if (read.description !== description) {
    throw new DistillError('bad-input', 'The description in this SKILL.md cannot be replaced; change it by hand.');
  }
  return withAppended(described.slice(0, described.length - read.body.length), body);
}

/** The text with more at its end, in its own line endings. */
export function withAppended(text: string, addition: string): string {
  const ending = endingOf(text);
  return `${text}${text.endsWith('\n') ? '' : ending}${addition.trimEnd().split(/\r?\n/).join(ending)}${ending}`;
}

function spliced(text: string, edit: (lines: string[]) => string[]): string {
  const { before, raw, body } = frontMatterOf(text);
  if (!raw) throw new DistillError('bad-input', 'This SKILL.md has no front matter; add a name and a description.');
  const fenced = raw.trimEnd();
  return before + edit(fenced.split(/\r?\n/)).join(endingOf(raw)) + raw.slice(fenced.length) + body;
}

function lineOf(key: string, lines: string[]): number {
  return lines.findIndex((line) => /^["']?([\w-]+)["']?[ \t]*:/.exec(line)?.[1] === key);
}

function endingOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
