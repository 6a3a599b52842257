import { DistillError } from '../../errors';
import { archiveSkills, restoreSkills } from '../../skills/archive';
import { type Change, listChanges, undo } from '../../skills/changes';
import { adoptSkills, editSkill, mergeSkills, moveSkills, pinSkills, renameSkill } from '../../skills/curate';
import { draftFromSession } from '../../skills/draft';
import { acceptProposals, editableCopy, listProposals, rejectProposals } from '../../skills/inbox';
import { readSkillFile, listSkills, pickSkill } from '../../skills/library';
import { type Library, SCOPES } from '../../skills/places';
import { type Project, projectOf } from '../../store/project';
import { loadSettings } from '../../store/settings';
import { survey } from '../../workflows/survey';
import type { Call, Command, Result } from '../command';
import { localSessionOf } from '../local-session';
import { printable } from '../printable';
import { sessionOptions } from '../session-options';
import { listing, shown } from '../skills-output';

interface Action {
  usage: string;
  /** The fewest and the most words after the action. */
  words: [number, number];
  options?: string[];
  run(library: Library, names: string[], call: Call): Promise<Result>;
}

const ACTIONS: Record<string, Action> = {
  list: { usage: '', words: [0, 0], run: (library) => survey(library).then(() => listing(library)) },
  show: { usage: 'NAME', words: [1, 1], run: (library, [name = '']) => shown(library, name) },
  accept: { ...onEach(accept), usage: 'NAME... | NAME --file FILE', options: ['file'] },
  reject: onEach(rejectProposals),
  edit: { usage: 'NAME [--file FILE]', words: [1, 1], options: ['file'], run: edit },
  draft: {
    usage: '[SESSION]',
    words: [0, 0],
    options: Object.keys(sessionOptions),
    run: (_library, _names, call) => draft(call),
  },
  rename: {
    ...onEach((library, [name = '', newName = '']) => renameSkill(library, name, newName)),
    usage: 'NAME NEW-NAME',
    words: [2, 2],
  },
  merge: { ...onEach(mergeSkills), usage: 'KEPT OTHER...', words: [2, Infinity] },
  move: { ...onEach(move), usage: 'NAME... [--to project|user]', options: ['to'] },
  adopt: onEach(adoptSkills),
  pin: onEach((library, names) => pinSkills(library, names, true)),
  unpin: onEach((library, names) => pinSkills(library, names, false)),
  archive: onEach(archiveSkills),
  restore: onEach(restoreSkills),
  history: { usage: '', words: [0, 0], run: history },
  undo: { usage: '[NUMBER]', words: [0, 1], run: takeBack },
};

export const command: Command = {
  usage: Object.entries(ACTIONS)
    .map(([name, { usage }]) => `${name} ${usage}`.trim())
    .join('\n       distill skills '),
  options: {
    file: { type: 'string', value: 'FILE', help: 'For accept and edit: the SKILL.md to write instead.' },
    to: { type: 'string', value: 'SCOPE', help: 'For move: project or user. Without it, the other one.' },
    ...sessionOptions,
  },
  async run(call) {
    const [name = 'list', ...names] = call.words;
    const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
    if (!action) throw new DistillError('usage', `"${name}" is not one of ${Object.keys(ACTIONS).join(', ')}.`);
    const hasStrayOption = Object.keys(command.options).some(
      (option) => call.text(option) !== undefined && !action.options?.includes(option),
    );
    if (hasStrayOption || names.length < action.words[0] || names.length > action.words[1]) {
      throw new DistillError('usage', `Usage: distill skills ${name} ${action.usage}`.trim());
    }
    return action.run(await libraryOf(projectOf(process.cwd())), names, call);
  },
};

function onEach(work: (library: Library, names: string[], call: Call) => Promise<Change>): Action {
  return { usage: 'NAME...', words: [1, Infinity], run: async (...args) => reported(await work(...args)) };
}

function reported({ id, title, steps }: Change): Result {
  if (steps.length === 0) return { text: 'Nothing needed changing.', json: { changed: false } };
  return {
    text: printable(`${title}. Take it back with: distill skills undo ${id}`),
    json: { changed: true, id, title },
  };
}

async function accept(library: Library, names: string[], call: Call): Promise<Change> {
  const text = await givenText(call);
  if (text !== undefined && names.length > 1) throw new DistillError('usage', '--file goes with one proposal.');
  return acceptProposals(library, names, text);
}

async function edit(library: Library, [name = '']: string[], call: Call): Promise<Result> {
  const text = await givenText(call);
  if (text !== undefined) return reported(await editSkill(library, name, text));
  const isProposal = (await listProposals(library)).some((proposal) => [proposal.id, proposal.name].includes(name));
  const file = isProposal ? await editableCopy(library, name) : pickSkill(await listSkills(library), name).file;
  return { text: printable(file), json: { file } };
}

async function draft(call: Call): Promise<Result> {
  const { project, ledger } = await localSessionOf(call);
  const library = await libraryOf(project);
  const proposal = await draftFromSession(library, ledger);
  const file = await editableCopy(library, proposal.id);
  call.say(`Edit this file, then run: distill skills accept ${proposal.id}`);
  return { text: file, json: { ...proposal, file } };
}

function move(library: Library, names: string[], call: Call): Promise<Change> {
  const to = SCOPES.find((scope) => scope === call.text('to'));
  if (!to && call.text('to') !== undefined) throw new DistillError('usage', '--to is project or user.');
  return moveSkills(library, names, to);
}

async function history(library: Library): Promise<Result> {
  const changes = await listChanges(library);
  const lines = changes.map(({ id, time, title }) => `${id}  ${new Date(time).toISOString().slice(0, 16)}Z  ${title}`);
  return { text: printable(lines.join('\n')) || 'There is no change to undo.', json: changes };
}

async function takeBack(library: Library, [number]: string[]): Promise<Result> {
  if (number !== undefined && !/^[1-9]\d*$/.test(number)) {
    throw new DistillError('usage', 'undo takes a number from "distill skills history".');
  }
  const { id, title } = await undo(library, number === undefined ? undefined : Number(number));
  return { text: printable(`Undone: ${title}.`), json: { id, title } };
}

async function givenText(call: Call): Promise<string | undefined> {
  const file = call.text('file');
  if (file === undefined) return undefined;
  const text = await readSkillFile(file);
  if (text === undefined) throw new DistillError('not-found', `There is no file ${file}.`);
  return text;
}

async function libraryOf(project: Project): Promise<Library> {
  return { project, settings: await loadSettings(project) };
}
