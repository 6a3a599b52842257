// Edits that leave every other byte of a JSON file as it is. The library's own edits reformat the neighbouring lines
// and drop the comments beside a removed value.
import { createScanner, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { DistillError } from '../errors';

/** The tree of a JSON object that may hold comments. `path` is named in the refusal of anything else. */
export function parseSettings(text: string, path: string): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text.replace(/^\ufeff/, ' '), errors);
  } catch (error) {
    throw new DistillError('too-large', `${path} is nested too deeply, so it was left alone.`, { cause: error });
  }
  if (errors[0]) throw refusal(text, path, errors[0].offset, 'does not parse');
  if (tree?.type !== 'object') throw refusal(text, path, tree?.offset ?? 0, 'holds no JSON object');
  return tree;
}

export function refusal(text: string, path: string, offset: number, fault: string): DistillError {
  const line = text.slice(0, offset).split('\n').length;
  return new DistillError('settings', `${path} ${fault} at line ${line}, so it was left alone.`);
}

/** An object's value for a key. Of two with one key it is the last, as in `JSON.parse`. */
export function member(object: Node | undefined, key: string): Node | undefined {
  if (object?.type !== 'object') return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** Adds a value at the end of an array or, with a key, of an object, in the file's own indentation and line ends. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const line = text.slice(text.lastIndexOf('\n', parent.offset) + 1, parent.offset);
  const outer = newline + (/^[ \t]*/.exec(line)?.[0] ?? '');
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const added = `\n${label}${JSON.stringify(value, undefined, unit)}`.replaceAll('\n', outer + unit);

  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const before = last ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}` : text.slice(0, at);
  return before + added + (at === close && !last ? outer : '') + text.slice(at);
}

/** Takes a value out of its array or object, with its key and one comma. */
export function remove(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  const previous = siblings[index - 1];
  const head = text.slice(0, node.offset);
  let tail = text.slice(endOf(node));
  if (index < siblings.length - 1) tail = withoutCommaAfter(tail, 0);

  // The line break before the value may be all that ends a comment.
  const trimmed = head.trimEnd();
  const kept = endsInLineComment(trimmed) && !/^[ \t]*\r?\n/.test(tail) ? head : trimmed;
  if (siblings.length === 1 && kept.length === (node.parent?.offset ?? 0) + 1) return kept + tail.trimStart();
  return (previous && index === siblings.length - 1 ? withoutCommaAfter(kept, endOf(previous)) : kept) + tail;
}

export function replace(text: string, node: Node, value: unknown): string {
  return text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node));
}

function withoutCommaAfter(text: string, offset: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text.slice(0, scanner.getTokenOffset()) + text.slice(scanner.getTokenOffset() + 1);
}

function endsInLineComment(text: string): boolean {
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) scanner.scan();
  return text.startsWith('//', scanner.getTokenOffset());
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
