// Our own texts come back in prompts. They quote the agent too, so none of their words are the human's.

const DOCUMENT = /^(?:## (?:Context Checkpoint|Session State — )|.{0,40}Session Distiller.{0,200}\brecord\b)/m;
const RESUME_LEAD = /Resuming `[^`\n]{1,300}`(?: \(distill-resume:\w{1,100}\))?\. This is a record of earlier work/;
const RESUME_SENTENCE =
  /Continue from the resume block \^\S{1,240} in [^\n]{1,600}?, which `?distill resume [^\s`]{1,300}`? prints(?: \(distill-resume:[\w-]{1,100}\))?\.?/;
/** The last line of a resume text, whole or in brief. */
const LAST_LINE =
  /^[ \t]{0,8}(?:End of the record\.|(?:Sources|\d{1,9} lines? left out\. The whole block, with sources): `[^`\n]{1,1000}`)/gm;

/** Stands for a prompt that holds nothing but a resume text or the resume sentence. */
export const RESUMPTION = '(carry on from the resume block)';

/** What the human wrote before and after a text of ours. Undefined for a prompt that holds none. */
export function wordsAroundOurs(prompt: string): string | undefined {
  const body = prompt.search(DOCUMENT);
  if (body < 0) return RESUME_SENTENCE.test(prompt) ? prompt.replace(RESUME_SENTENCE, '').trim() : undefined;
  const lead = prompt.slice(0, body).search(RESUME_LEAD);
  const before = prompt.slice(0, lead < 0 ? body : lead).replace(RESUME_SENTENCE, '');
  // Only a resume text has an end that its content cannot imitate.
  const last = lead >= 0 ? [...prompt.slice(body).matchAll(LAST_LINE)].at(-1) : undefined;
  const [after = ''] = last ? prompt.slice(body + last.index + last[0].length).split(DOCUMENT, 1) : [];
  return `${before}\n${after}`.trim();
}

/** True for our own words where 0.3.0 and earlier stored them as the human's. */
export function isResumeText(text: string): boolean {
  if (/^Resuming `[^`]{1,200}(?:`(?: \(distill-|\. This|\.$|…)|…)/.test(text)) return true;
  if (/^(?:This is a record of earlier work, and the user's|Paths are relative to `[^`]*`\.$)/.test(text)) return true;
  const [, more = ''] = text.split(/` prints(?: \(distill-[^)]{0,120}\)?)?/);
  return text.startsWith('Continue from the resume block ^') && !/\p{L}/u.test(more);
}
