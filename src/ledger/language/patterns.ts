/** A case-blind pattern from a template in which line breaks and the indentation after them do not count. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(String.raw(parts, ...values).replace(/\n\s*/g, ''), 'i');
}
