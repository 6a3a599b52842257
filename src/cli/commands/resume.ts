import { plainText } from '../../checkpoint/block/format';
import { DistillError } from '../../errors';
import { plural } from '../../ledger/text';
import { findBlock, listEntries, openBlock, whyMissing } from '../../store/blocks';
import type { Project } from '../../store/project';
import { approveLines } from '../../workflows/curate';
import { resumeText } from '../../workflows/resume';
import { canAsk, confirm } from '../ask';
import type { Call, Command } from '../command';
import { storedProject } from '../stored-project';

export const command: Command = {
  usage: '[WORKSTREAM] [--budget TOKENS] [--approve]',
  options: {
    budget: { type: 'string', value: 'TOKENS', help: 'The most to print. The default is 2,400 tokens.' },
    approve: { type: 'boolean', help: 'Show the lines that came with the repository, and ask whether they are yours.' },
  },
  async run(call) {
    const project = await storedProject(call);
    const options = { name: call.words.join(' ') || undefined, budget: call.count('budget') };
    let resumed = await resumeText(project, options);
    const missing = whyMissing(await listEntries(project));
    if (missing) call.say(missing);
    if (resumed.unconfirmed > 0 && call.flag('approve')) {
      await askApproval(call, project, resumed.name);
      resumed = await resumeText(project, options);
    } else if (resumed.unconfirmed > 0) {
      const review = `distill resume ${resumed.name} --approve`;
      call.say(`${plural(resumed.unconfirmed, 'line')} came with the repository; \`${review}\` reviews them.`);
    }
    return { text: resumed.text, json: resumed };
  },
};

/** No flag can stand in for the answer, since an unconfirmed line could tell an agent to pass that flag. */
async function askApproval(call: Call, project: Project, name: string): Promise<void> {
  if (!canAsk()) throw new DistillError('usage', 'Only a person can approve lines, at a terminal or in the editor.');
  const { lines } = await openBlock(project, await findBlock(project, name));
  const unconfirmed = lines.filter((line) => line.unconfirmed);
  for (const { section, text } of unconfirmed) call.say(`${section || 'State'}: ${plainText(text)}`);
  if (await confirm('Treat these lines as your own?')) await approveLines(project, unconfirmed);
}
