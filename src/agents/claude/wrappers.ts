/** Tags whose whole content the agent, an editor or another agent put into a user row. */
const INJECTED =
  /<(system[-_](?:reminder|instruction)s?|ide_[a-z_]{1,30}|local-command-[a-z]{1,10}|command-[a-z]{1,10}|bash-[a-z]{1,10}|task-notification|teammate-message|[a-z-]{1,30}-hook)(?: [^<>]{0,500})?>/g;
const NOTICES = /^(?:\[Request interrupted|Caveat: The messages below|This session is being continued from a previous)/;

/** What is left of a text block once all that the human did not write is taken out. */
export function humanWords(block: string): string {
  const text = block.includes('<') ? withoutInjected(block).replace(/<\/?pasted_content[^<>]{0,200}>/g, '') : block;
  const words = text.trim();
  return NOTICES.test(words) ? '' : words;
}

function withoutInjected(text: string): string {
  const unclosed = new Set<string>();
  let kept = '';
  let from = 0;
  for (const { 0: opening, 1: tag = '', index } of text.matchAll(INJECTED)) {
    if (index < from || unclosed.has(tag) || unclosed.size > 20) continue;
    const end = text.indexOf(`</${tag}>`, index + opening.length);
    // A tag that never closes is one that the human is talking about.
    if (end < 0) unclosed.add(tag);
    else {
      kept += text.slice(from, index);
      from = end + tag.length + 3;
    }
  }
  return kept + text.slice(from);
}

/** The trimmed text between a tag's first opening and the closing that follows it. */
export function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}
