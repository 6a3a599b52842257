import { join } from 'node:path';
import type { SyncOutcome } from '../../git/outcome';
import type { CommitSummary, RepositoryState } from '../../git/state';
import type { Ledger } from '../../ledger/ledger';
import { plural } from '../../ledger/text';
import type { Asset, Inventory } from '../../workflows/inventory';
import { isLeftBehind } from '../in-hand';
import { code, inline } from '../markdown';
import { SECTION, type BlockLine } from './format';
import { minuteOf } from './heading';
import { itemLine, pasteable, plainLine, WORTH } from './line';

const LISTED_CHANGES = 200;

/** The lines on what lies outside the conversation. Without an inventory, they say what the transcript does. */
export function inventoryLines(ledger: Ledger, inventory: Inventory | undefined, outcomes: SyncOutcome[]): BlockLine[] {
  const scratch = ledger.scratch.map((item) =>
    itemLine(ledger, item, {
      section: SECTION.assets,
      text: `${code(item.text)}, in a temporary folder`,
      worth: WORTH.history,
    }),
  );
  return [
    ...waitingLines(ledger, inventory ?? ledger),
    ...runningLines(ledger, inventory ?? ledger),
    ...outcomes.flatMap(outcomeLines),
    ...(inventory?.repositories ?? []).flatMap((state) =>
      repositoryLines(
        state,
        outcomes.find(({ root }) => root === state.root),
      ),
    ),
    ...(inventory?.unread ?? []).map(({ root, reason }) =>
      plainLine(
        'repository',
        SECTION.pending,
        WORTH.unsynced,
        `Whether ${code(root)} is committed or pushed is unknown. ${inline(reason)}`,
      ),
    ),
    ...(inventory ? inventory.assets.map(assetLine) : scratch),
  ];
}

export function syncPhrase({ repositories, unread }: Inventory): string | undefined {
  if (repositories.length === 0) return undefined;
  const total = (count: (state: RepositoryState) => number | undefined): number =>
    repositories.reduce((sum, state) => sum + (count(state) ?? 0), 0);
  const uncommitted = total((state) => state.uncommitted.length);
  const unpushed = total(({ ahead, aside }) => ahead + (aside ? aside.commits.length + aside.stranded.length : 0));
  const [stashes, ignored] = [total(({ aside }) => aside?.stashes.length), total(({ aside }) => aside?.ignored.length)];
  const phrases = [
    uncommitted > 0 && `${plural(uncommitted, 'file')} uncommitted`,
    unpushed > 0 && `${plural(unpushed, 'commit')} not pushed`,
    stashes > 0 && `${stashes} ${stashes === 1 ? 'stash' : 'stashes'} kept`,
    ignored > 0 && `${plural(ignored, 'changed file')} ignored by git`,
  ].filter(Boolean);
  if (phrases.length > 0) return phrases.join(', ');
  if (unread.length > 0) return undefined;
  const local = repositories.filter(({ hasRemote }) => !hasRemote).length;
  if (local === 0) return 'all committed and pushed';
  if (local === repositories.length) return 'all committed, with no remote to push to';
  return `all committed, and pushed but for ${local} ${local === 1 ? 'repository' : 'repositories'} with no remote`;
}

function waitingLines(ledger: Ledger, { questions, logins }: Pick<Inventory, 'questions' | 'logins'>): BlockLine[] {
  return [
    ...questions.map((question) =>
      itemLine(ledger, question, {
        section: SECTION.pending,
        text: `Asked of the user, not yet answered: ${inline(question.text)}`,
        worth: WORTH.open,
        under: question.options.map((option) => `- ${inline(option)}`),
      }),
    ),
    ...logins.map((login) =>
      itemLine(ledger, login, {
        section: SECTION.access,
        text: `To log in again: ${code(login.text)}`,
        worth: WORTH.useful,
      }),
    ),
  ];
}

function runningLines(
  ledger: Ledger,
  { processes, schedulers }: Pick<Inventory, 'processes' | 'schedulers'>,
): BlockLine[] {
  const section = SECTION.processes;
  const processLines = processes.map((process) => {
    const { alive, pid, cwd, outputFile, expected, pickUp, source } = process;
    const by = source.session === ledger.session.id ? '' : ' by an earlier session';
    const started = source.time || by ? `, started${source.time ? ` ${minuteOf(source.time)}` : ''}${by}` : '';
    const state = `${alive ? 'Running' : 'Not seen to end'}${pid ? `, process ${pid}` : ''}${started}`;
    const under = [
      cwd && cwd !== ledger.session.cwd && `- In ${code(cwd)}`,
      expected && `- Agent said: ${inline(expected)}`,
      pickUp ? pasteable('Pick it up', pickUp) : outputFile && `- Output: ${code(outputFile)}`,
    ];
    const worth = by && !alive && isLeftBehind(process, ledger) ? WORTH.history : WORTH.commit;
    return itemLine(ledger, process, { section, text: `${state}: ${code(process.text)}`, worth, under });
  });
  const schedulerLines = schedulers.map((scheduler) =>
    itemLine(ledger, scheduler, {
      section,
      text: `Scheduled for ${code(scheduler.text)}; a new session must set it up again`,
      worth: WORTH.open,
      under: [pasteable('Prompt', scheduler.prompt)],
    }),
  );
  // One that was started before the last request and never reported is not still at work.
  const since = ledger.requests.at(-1)?.source.line ?? 0;
  const subagents = ledger.subagents.filter(({ findings, source }) => findings || source.line >= since);
  const subagentLines = subagents.map((subagent) => {
    const { text: task, findings } = subagent;
    const parts = findings
      ? {
          section: SECTION.accomplished,
          text: `Subagent on "${inline(task)}" said: ${inline(findings)}`,
          worth: WORTH.history,
        }
      : { section, text: `Subagent that has not reported: ${inline(task)}`, worth: WORTH.background };
    return itemLine(ledger, subagent, parts);
  });
  return [...processLines, ...schedulerLines, ...subagentLines];
}

function outcomeLines({ root, commit, pushed, problems }: SyncOutcome): BlockLine[] {
  const done = [
    commit && `Commit ${code(commit.hash.slice(0, 7))} ${inline(commit.subject)} (made by this save in ${code(root)})`,
    pushed &&
      `Pushed ${code(pushed.hash.slice(0, 7))} to ${code(`${pushed.remote}/${pushed.branch}`)}, which the remote confirmed`,
  ];
  return [
    ...done.flatMap((text) => (text ? plainLine('sync', SECTION.accomplished, WORTH.open, text) : [])),
    ...problems.map(({ message }) =>
      plainLine('sync', SECTION.pending, WORTH.unsynced, `The sync of ${code(root)} is incomplete: ${inline(message)}`),
    ),
  ];
}

function repositoryLines(state: RepositoryState, outcome?: SyncOutcome): BlockLine[] {
  const { root, branch, uncommitted, unpushed, ahead, operation, target } = state;
  const line = (text: string, under?: string[]): BlockLine =>
    plainLine('repository', SECTION.pending, WORTH.unsynced, text, under);
  const reasons = new Map(outcome?.leftOut.map(({ path, reason }) => [path, `; ${inline(reason)}`]));
  const changes = uncommitted.map(({ path, kind }) => `${code(join(root, path))} ${kind}${reasons.get(path) ?? ''}`);
  const named = ({ hash, subject }: CommitSummary): string => `${code(hash.slice(0, 7))} ${inline(subject)}`;
  const { commits: elsewhere = [], stranded = [], stashes = [], ignored = [] } = state.aside ?? {};
  const destination = target ? ` to ${code(`${target.remote}/${target.branch}`)}` : '';
  return [
    operation && line(`A ${operation} is under way in ${code(root)}`),
    !branch && !operation && line(`HEAD is detached in ${code(root)}`),
    changes.length > 0 && line(`Uncommitted in ${code(root)}: ${plural(changes.length, 'file')}`, listed(changes)),
    ahead > 0 &&
      line(
        `Not pushed from ${code(root)}${destination}: ${plural(ahead, 'commit')}`,
        listed(unpushed.map(named), ahead),
      ),
    elsewhere.length > 0 &&
      line(
        `Not pushed from other branches of ${code(root)}: ${plural(elsewhere.length, 'commit')}`,
        listed(elsewhere.map((one) => `${named(one)} (${code(one.branch)})`)),
      ),
    stranded.length > 0 &&
      line(
        `Not pushed from ${code(root)}, and on no branch: ${plural(stranded.length, 'commit')}`,
        listed(stranded.map(named)),
      ),
    stashes.length > 0 &&
      line(`Stashed in ${code(root)}:`, listed(stashes.map(({ name, subject }) => `${code(name)} ${inline(subject)}`))),
    ignored.length > 0 &&
      line(
        `Changed, but ignored by git in ${code(root)}: ${plural(ignored.length, 'file')}`,
        listed(ignored.map((path) => code(join(root, path)))),
      ),
  ].flatMap((found) => found || []);
}

/** The first entries as bullets, and a count of the rest of `total`. */
function listed(entries: string[], total = entries.length): string[] {
  const shown = entries.slice(0, LISTED_CHANGES);
  const rest = total - shown.length;
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].map((entry) => `- ${entry}`);
}

function assetLine(asset: Asset): BlockLine {
  const fate =
    asset.copy === undefined ? `was not copied: ${inline(asset.skipped)}` : `is copied to ${code(asset.copy)}`;
  return plainLine('asset', SECTION.assets, WORTH.background, `${code(asset.path)} ${fate}`);
}
