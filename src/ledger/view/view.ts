import type { SessionEvent } from '../events';
import { runOf } from '../fold/commands';
import { mergeTouches } from '../fold/files';
import { glance } from '../gauge';
import { cutAt, type Journal, type RunEntry, type Touch } from '../journal';
import { gistOf } from '../language/sentences';
import { logsIn } from '../language/shell';
import type { FileChange, Inheritance, Item, Ledger, Rule, RuleEdits, Use } from '../ledger';
import { enclosingAmong, isScratch } from '../paths';
import { oneLine } from '../text';
import { withBestClaims } from './claims';
import { factsOf } from './facts';
import { inherit } from './inherit';
import { distinct, itemOf } from './item';
import { jobsOf } from './jobs';
import { planOf } from './plans';
import { goalOf, questionsOf, requestsOf } from './requests';
import { rulesOf } from './rules';
import { failuresOf, runItem } from './runs';

export interface Additions {
  /** `command` events from the editor's terminals. */
  terminal?: SessionEvent[];
  ruleEdits?: RuleEdits;
  inherited?: Inheritance;
  /** What a person changed in the block that this session saved when its transcript had `after` lines. */
  handEdits?: { after: number; apply(rules: Rule[]): Rule[] };
}

/** `before` gives the ledger as it stood before that line. */
export function ledgerOf(whole: Journal, additions: Additions = {}, before?: number): Ledger {
  const { terminal = [], inherited } = additions;
  const journal = withBestClaims(before === undefined ? whole : cutAt(whole, before));
  const runs = withTerminal(journal, terminal);
  const touches = mergeTouches(journal.touches);
  const removals = touches.filter(({ action }) => action === 'deleted');
  const removalsAbove = enclosingAmong(removals, ({ path }) => path);
  const removedWithFolder = (file: Touch): boolean => removalsAbove(file.path).some(({ line }) => line > file.line);
  const changes = touches.flatMap((it): FileChange[] =>
    it.action === 'read'
      ? []
      : [
          {
            ...itemOf(journal, 'file', it.path, it),
            action: removedWithFolder(it) ? 'deleted' : it.action,
            edits: it.count,
            symbols: it.symbols ?? [],
          },
        ],
  );
  const temporary = ({ text }: Item): boolean => isScratch(text, journal.session.cwd);
  const todos = journal.todoLists.at(-1);
  const edit = journal.lastEdit;
  const said = journal.messages.findLast(({ role }) => role === 'agent');
  const ledger: Ledger = {
    ...glance(journal),
    compactions: journal.compactions,
    ...jobsOf(journal),
    goal: goalOf(journal),
    requests: requestsOf(journal),
    rules: editedRules(journal, additions),
    todos: todos?.items.map(({ text, status }) => ({ ...itemOf(journal, 'todo', text, todos), status })) ?? [],
    plan: planOf(journal),
    lastSaid: said && itemOf(journal, 'said', gistOf(said.text), said, said.text),
    facts: factsOf(journal),
    files: changes.filter((it) => !temporary(it)),
    lastEdit: edit?.text ? itemOf(journal, 'edit', edit.text, edit) : undefined,
    scratch: changes.filter((it) => temporary(it) && it.action !== 'deleted'),
    reads: touches.filter(({ action }) => action === 'read').map((it) => itemOf(journal, 'read', it.path, it)),
    commits: journal.commits.map((it) => ({
      ...itemOf(journal, 'commit', it.hash.slice(0, 7), it, `${it.hash} ${it.subject}`),
      text: it.subject,
      hash: it.hash,
      branch: it.branch,
    })),
    pullRequests: distinct(
      journal.pullRequests.map((it) => ({
        ...itemOf(journal, 'pull-request', it.url, it),
        title: it.title,
        opened: it.opened,
      })),
    ),
    folders: [...new Set([journal.session.cwd, ...runs.map(({ cwd }) => cwd)].filter((it) => it !== undefined))],
    tools: usesOf(journal, undefined),
    skills: usesOf(journal, true),
    commands: runs.filter((it) => it.purpose !== 'probe' || it.by).map((it) => runItem(journal, 'command', it)),
    steps: journal.steps
      .filter(({ turn }) => turn === journal.session.turns)
      .slice(-4)
      .map((it) => runItem(journal, 'command', it)),
    refusals: distinct(
      journal.refusals.map((it) => ({
        ...itemOf(journal, 'refusal', it.text + (it.words ?? ''), it, it.text),
        text: it.text,
        words: it.words,
      })),
    ).slice(-8),
    failures: failuresOf(journal, runs),
    logins: distinct(
      runs.filter((it) => logsIn(it.core) && !it.exitCode).map((it) => itemOf(journal, 'login', it.core, it)),
    ),
    questions: questionsOf(journal),
    conversation: journal.messages,
    seeds: journal.seeds,
  };
  return withoutDeadRules(inherited ? inherit(ledger, inherited, journal, runs) : ledger);
}

/** Hand edits outrank what was said before the save, and what is said after it outranks them. */
function editedRules(journal: Journal, { inherited, ruleEdits, handEdits }: Additions): Rule[] {
  if (!handEdits) return rulesOf(journal, inherited?.rules ?? [], ruleEdits);
  const said = (isAfter: boolean): Journal => ({
    ...journal,
    statements: journal.statements.filter(({ line }) => line > handEdits.after === isAfter),
  });
  const saved = rulesOf(said(false), inherited?.rules ?? [], ruleEdits);
  const edited = handEdits.apply(saved);
  // A rule that was added by command and then deleted from the block is not added again.
  const isListed = ({ text, time }: RuleEdits['added'][number]): boolean =>
    edited.some(({ source }) => source.quote === text && source.time === time);
  const added = ruleEdits?.added.filter((rule) => !isListed(rule)) ?? [];
  return rulesOf(said(true), edited, ruleEdits && { ...ruleEdits, added });
}

/** A prompt that is quoted whole would bring back a rule that no longer holds. */
function withoutDeadRules(ledger: Ledger): Ledger {
  const dead = ledger.rules.filter(({ status }) => status !== 'active');
  const pruned = <Entry extends Item>(item: Entry): Entry => ({
    ...item,
    text: dead.reduce((rest, { text }) => (rest.includes(text) ? oneLine(rest.replace(text, '')) : rest), item.text),
  });
  const goal = ledger.goal && pruned(ledger.goal);
  return {
    ...ledger,
    goal: goal?.text ? goal : undefined,
    requests: ledger.requests.map(pruned).filter(({ text }) => text),
  };
}

function withTerminal(journal: Journal, events: SessionEvent[]): RunEntry[] {
  const runs = [...journal.runs];
  const scratchpad = { ...journal, known: [...journal.known] };
  for (const event of events.slice(-200)) {
    if (event.kind !== 'command') continue;
    const run = runOf(scratchpad, { ...event, by: 'user' }, { line: event.line, time: event.time });
    const after = runs.findLastIndex(({ time }) => (time ?? 0) <= (event.time ?? Infinity));
    runs.splice(after + 1, 0, { ...run, origin: 'terminal' });
  }
  return runs;
}

function usesOf(journal: Journal, skill: true | undefined): Use[] {
  const uses = new Map<string, Use>();
  for (const { name, count, time } of journal.uses.filter((it) => it.skill === skill)) {
    uses.set(name, { name, count: count + (uses.get(name)?.count ?? 0), lastAt: time });
  }
  return [...uses.values()];
}
