import * as v from 'valibot';
import { DistillError } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { clip } from '../ledger/text';
import { overlap, wordsOf } from '../ledger/words';
import type { Model } from '../models/model';
import type { Candidate } from './admit';
import { type Cursor, messagesAfter } from './cursor';
import { LONGEST_CONTENT } from './format';
import { type Evidence, listProposals } from './inbox';
import { listSkills } from './library';
import type { Library } from './places';
import instructions from './reflector-prompt.md';
import { topicOf } from './similar';

const Reply = v.object({
  action: v.picklist(['skip', 'view', 'create', 'update']),
  name: v.optional(v.string()),
  description: v.optional(v.string()),
  whenToUse: v.optional(v.string()),
  content: v.optional(v.string()),
});

interface Known {
  name: string;
  description: string;
  updatable: boolean;
  text: string;
  isWaiting?: boolean;
}

const MOST_VIEWS = 2;
const MOST_LISTED = 60;
const TURNS_LENGTH = 40_000;

/** Shows the model the turns after the cursor and the list of skills. Undefined means that it chose to skip. */
export async function askReflector(
  model: Model,
  library: Library,
  ledger: Ledger,
  cursor: Cursor,
  signal?: AbortSignal,
): Promise<Candidate | undefined> {
  const known = await knownSkills(library);
  const turns = turnsAfter(ledger, cursor);
  const said = wordsOf(JSON.stringify(turns));
  const skills = known
    .map((skill) => ({ skill, relevance: overlap(topicOf(skill), said) }))
    .sort((one, other) => other.relevance - one.relevance)
    .slice(0, MOST_LISTED)
    .map(({ skill: { name, description, updatable } }) => ({ name, description: clip(description, 240), updatable }));
  const viewed: { name: string; text: string }[] = [];
  for (;;) {
    const input = JSON.stringify({ turns, skills, viewed, viewsLeft: MOST_VIEWS - viewed.length });
    const reply = await model.ask({ purpose: 'reflection', instructions, input, schema: Reply, signal });
    const { action, name = '', description = '', whenToUse, content = '' } = reply;
    if (action === 'skip') return undefined;
    const skill = known.find((candidate) => candidate.name === name);
    if (action !== 'view') {
      return {
        origin: 'model',
        draft: { name, description, whenToUse, content },
        isUpdate: action === 'update',
        basedOn: skill?.isWaiting ? undefined : skill?.text,
        reason: `Proposed by ${model.name}.`,
        findings: [],
        evidence: evidenceAfter(ledger, cursor),
      };
    }
    if (viewed.length === MOST_VIEWS)
      throw new DistillError('failed', `${model.name} kept viewing skills and gave no answer.`);
    viewed.push({ name: clip(name, 64), text: skill ? clip(skill.text, LONGEST_CONTENT) : 'There is no such skill.' });
  }
}

/** A repository could link a SKILL.md to any file of this machine, so the text behind such a link is never sent. */
async function knownSkills(library: Library): Promise<Known[]> {
  const waiting = (await listProposals(library)).filter(({ origin }) => origin === 'model');
  const skills = (await listSkills(library)).filter(
    ({ name, root, scope }) => (root || scope === 'user') && !waiting.some((proposal) => proposal.name === name),
  );
  return [
    ...waiting.map(({ name, description, text }) => ({ name, description, text, updatable: true, isWaiting: true })),
    ...skills
      .map(({ name, description, text, isOurs }) => ({ name, description, text, updatable: isOurs }))
      .sort((one, other) => Number(other.updatable) - Number(one.updatable)),
  ];
}

/** In order. When they do not all fit, the user's words are the last to go. */
function turnsAfter(ledger: Ledger, cursor: Cursor): object[] {
  const errors = new Map(ledger.failures.map(({ source, error }) => [source.line, error]));
  const messages = messagesAfter(ledger, cursor).map(({ role, text, line }) => ({
    line,
    isUser: role === 'human',
    entry: role === 'human' ? { user: text } : { agent: clip(text, 1200) },
  }));
  const commands = ledger.commands
    .filter(({ source }) => source.line > cursor.line)
    .map(({ text, exitCode, source: { line } }) => ({
      line,
      isUser: false,
      entry: { command: text, exitCode, error: errors.get(line) },
    }));
  let room = TURNS_LENGTH;
  return [...messages, ...commands]
    .sort((one, other) => Number(other.isUser) - Number(one.isUser) || other.line - one.line)
    .filter(({ entry }) => (room -= JSON.stringify(entry).length) >= 0)
    .sort((one, other) => one.line - other.line)
    .map(({ entry }) => entry);
}

export function evidenceAfter(ledger: Ledger, cursor: Cursor): Evidence[] {
  const { agent, id: session } = ledger.session;
  return messagesAfter(ledger, cursor)
    .slice(-20)
    .map(({ role, text, line }) => ({
      agent,
      session,
      line,
      by: role === 'human' ? 'user' : 'agent',
      quote: clip(text, 600),
    }));
}
