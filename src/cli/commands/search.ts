import { DistillError } from '../../errors';
import { listEntries } from '../../store/blocks';
import { searcherOf } from '../../store/search';
import type { Command } from '../command';
import { storedProject } from '../stored-project';

export const command: Command = {
  usage: 'WORDS [--limit N]',
  options: { limit: { type: 'string', value: 'N', help: 'Print at most this many lines. The default is 20.' } },
  async run(call) {
    const query = call.words.join(' ');
    if (query.trim() === '') throw new DistillError('usage', 'Give the words to search for: `distill search WORDS`.');
    const limit = call.count('limit');
    const project = await storedProject(call);
    const hits = (await searcherOf(project))(query, limit);
    for (const { refusal, text } of await listEntries(project))
      if (refusal && !text) call.say(`Not searched: ${refusal}`);
    if (hits.length === 0) call.say(`Nothing saved for ${project.name} matches.`);
    const text = hits.map(({ name, file, line, text }) => `${name}${file ? `  ${file}:${line}` : ''}\n  ${text}`);
    return { text: text.join('\n'), json: hits };
  },
};
