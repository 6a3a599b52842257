import { openingOf } from '../text';

/** The line that opens a here-document, its body, and the line that ends it unless the command is cut short. */
const HERE_DOCUMENT =
  /(?<!<)(<<-? ?["'\\]?([A-Za-z_]\w{0,40})["']?)(?=\s|$|[;&|)>])([^\n]{0,1000})\n(?:([^]*?)^[ \t]{0,40}\2\r?$|[^]*)/gm;

/** The command's own steps, without the text that it feeds to them. `mark` stands where a here-document began. */
export function withoutHereDocuments(command: string, mark = ''): string {
  return command.includes('<<') ? command.replace(HERE_DOCUMENT, `${mark}$3\n`) : command;
}

/** Cuts each here-document that other steps follow to about `length`, which leaves room for those. */
export function withHereDocumentsCut(command: string, length: number): string {
  const end = command.trimEnd().length;
  const cut = (whole: string, opening: string, word: string, rest: string, body = '', at = 0): string =>
    body.length > length && at + whole.length < end ? `${opening}${rest}\n${openingOf(body, length)}…\n${word}` : whole;
  return command.replace(HERE_DOCUMENT, cut);
}
