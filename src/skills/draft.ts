import { code, inline } from '../checkpoint/markdown';
import type { Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { wordsOf } from '../ledger/words';
import { portableDraft } from './admit';
import { START } from './cursor';
import { observationOf } from './evidence/observe';
import { procedureOf, textOf } from './evidence/side-steps';
import { fingerprintOf, renderSkill, skillNameOf } from './format';
import { type Proposal, storeProposal } from './inbox';
import type { Library } from './places';
import { portable } from './portable';
import { evidenceAfter } from './reflector';

const MOST_LINES = 12;
/** With the file and git commands between them. */
const MOST_STEPS = 60;

/** Puts a draft in the inbox, made of what the session shows, for a person to finish. */
export async function draftFromSession(library: Library, ledger: Ledger): Promise<Proposal> {
  const { root, name: projectName } = library.project;
  const roots = [root, ledger.session.cwd ?? root];
  const topic = clip(portable(ledger.session.title ?? ledger.goal?.text ?? `Work on ${projectName}`, roots), 160);
  const { rules, streaks, fixes } = observationOf(ledger, root);
  const work = [...new Set(streaks.flat().map(({ step }) => step))].slice(-MOST_LINES);
  const rounds = streaks.map((streak) => streak.filter(({ step }) => work.includes(step)));
  const steps = [...new Set(rounds.flatMap((round) => procedureOf([round]).map(textOf)))];
  const lessons = ledger.facts.filter(({ kind }) => kind === 'gotcha' || kind === 'dead-end' || kind === 'cause');
  const check = work.findLast((step) => /test|check|lint|verify/.test(step));
  const sections = [
    section(
      'Rules',
      rules.filter(({ inForce }) => inForce).map(({ text }) => `- ${inline(text)}`),
    ),
    section(
      'Steps',
      steps.map((step, at) => `${at + 1}. ${code(step)}`),
      MOST_STEPS,
    ) || '## Steps\n\nWrite the steps here.',
    section('Check', check ? [`${code(check)} exits with 0.`] : []),
    section('Pitfalls', [
      ...fixes.map(({ command, error }) => `- ${code(command)} can fail with ${code(clip(error, 200))}.`),
      ...lessons.map(({ text }) => `- ${inline(clip(text, 300))}`),
    ]),
  ];
  const words = topic.split(/\s+/).filter((word) => wordsOf(word).size > 0);
  const draft = portableDraft(
    {
      name: skillNameOf(words.slice(0, 5)) || 'new-skill',
      description: `Use for tasks like this one: ${topic}`,
      content: [`# ${inline(topic)}`, ...sections.filter(Boolean)].join('\n\n'),
    },
    roots,
  );
  const text = renderSkill(draft);
  const proposal: Proposal = {
    id: `${draft.name}-${fingerprintOf(text).slice(0, 6)}`,
    name: draft.name,
    description: draft.description,
    text,
    origin: 'draft',
    reason: 'You asked for a draft from this session.',
    findings: [],
    evidence: evidenceAfter(ledger, START),
    cautions: ['Reword it for a class of task, and take out what belongs to this session alone.'],
    createdAt: Date.now(),
  };
  await storeProposal(library, proposal);
  return proposal;
}

function section(title: string, lines: string[], most = MOST_LINES): string {
  return lines.length === 0 ? '' : `## ${title}\n\n${[...new Set(lines)].slice(-most).join('\n')}`;
}
