/** A case-blind pattern from a template in which line breaks and the indentation after them do not count. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(String.raw(parts, ...values).replace(/\n\s*/g, ''), 'i');
}

/** The same for text that is in lower case already. A long pattern that need not be case-blind is much quicker. */
export function cue(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(pattern(parts, ...values), '');
}
