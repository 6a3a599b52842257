/** What names a resume block: its anchor, or a handoff's token. */
export const MARKS = /\^compact-resume-[\p{L}\p{N}_.-]{0,200}[\p{L}\p{N}]|distill-resume:[\w-]{1,100}/gu;

/** A case-blind pattern from a template in which line breaks and the indentation after them do not count. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(sourceOf(parts, values), 'i');
}

/** The same for text that is in lower case already. A long pattern that need not be case-blind is much quicker. */
export function cue(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(sourceOf(parts, values));
}

function sourceOf(parts: TemplateStringsArray, values: string[]): string {
  return String.raw(parts, ...values).replace(/\n\s*/g, '');
}

/**
 * Gives a table of cues, which is compiled when it is first asked for. V8 compiles a pattern twice, and the first time
 * four times as slowly, unless the first text that it meets has a thousand characters.
 */
export function compiledOnce<Key>(cues: [Key, RegExp][]): () => [Key, RegExp][] {
  let isCompiled = false;
  return () => {
    if (!isCompiled) for (const [, it] of cues) it.test('~'.repeat(1000));
    isCompiled = true;
    return cues;
  };
}
