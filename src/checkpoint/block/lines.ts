import type { SyncOutcome } from '../../git/outcome';
import { isResumeText } from '../../ledger/fold/our-texts';
import { repeatable } from '../../ledger/language/shell';
import type { Ledger } from '../../ledger/ledger';
import { clip, itemId, plural } from '../../ledger/text';
import { redact } from '../../secrets/redact';
import type { Note } from '../../store/records';
import type { Inventory } from '../../workflows/inventory';
import { laterEditsNote } from '../command-lines';
import { runsTests } from '../failure-lines';
import { goesOn, isLeftBehind, isPassedOver } from '../in-hand';
import { lineOf } from '../line';
import { code, inline } from '../markdown';
import { ageIn } from '../ranking';
import { onOneTimeline } from '../timeline';
import { branchText, whereabouts } from '../whereabouts';
import { factLines } from './facts';
import { CURRENT, SECTION, type BlockLine } from './format';
import { minuteOf } from './heading';
import { itemLine, pasteable, plainLine, WORTH } from './line';
import { givenAtOf } from './merge';
import { inventoryLines, syncPhrase } from './outside';
import { requestLines } from './requests';

/** What a save knows beyond the ledger. A snapshot has none of it. */
export interface Circumstances {
  inventory?: Inventory;
  outcomes?: SyncOutcome[];
  note?: Note;
  /** The ids of files and commits that were looked for and not found. */
  missing?: string[];
}

/** A block's lines, before hand edits. Each section's are in the order in which they are shown. */
export function blockLines(given: Ledger, circumstances: Circumstances): BlockLine[] {
  const ledger = onOneTimeline(given);
  const { inventory, outcomes = [], note, missing = [] } = circumstances;
  const facts = factLines(ledger);
  const lines = [
    stateLine(ledger, inventory),
    ...(note
      ? [plainLine('note', SECTION.next, WORTH.note, `Note of ${minuteOf(note.time)}: ${inline(note.text)}`)]
      : []),
    ...ruleLines(ledger),
    ...requestLines(ledger, facts),
    ...progressLines(ledger),
    ...changeLines(ledger, new Set(missing)),
    ...failureLines(ledger),
    ...facts,
    ...inventoryLines(ledger, inventory, outcomes),
  ];
  // Paths, branch names and git's own messages have not been through the ledger's redaction.
  return inOrderTold(lines).map((line) => ({ ...line, text: redact(line.text) }));
}

/** A quotation means little away from the request that it answers, and a later one outranks an earlier. */
function inOrderTold(lines: BlockLine[]): BlockLine[] {
  const isTold = ({ section }: BlockLine): boolean => section === SECTION.accomplished || section === SECTION.current;
  const place = ({ at }: BlockLine): number => at ?? Number.MAX_SAFE_INTEGER;
  return [
    ...lines.filter((line) => !isTold(line)),
    ...lines.filter(isTold).sort((one, other) => place(one) - place(other)),
  ];
}

function stateLine(ledger: Ledger, inventory?: Inventory): BlockLine {
  const { session, todos, requests, failures, questions } = ledger;
  const branch = inventory?.repositories[0]?.branch;
  const failing = failures.filter((failure) => failure.status === 'open' && !isLeftBehind(failure, ledger)).length;
  const open = requests.filter((request) => request.status === 'open').length;
  const answered = `the last request was answered${goesOn(ledger) ? ' and the agent has kept working' : ''}`;
  // A list that was finished for an earlier request says nothing of this one.
  const age = ageIn(ledger);
  const hasSteps = todos.some((todo) =>
    todo.status === 'done' ? age(todo.source) === 0 : !isLeftBehind(todo, ledger),
  );
  const phrases = [
    open > 0 ? `${plural(open, 'request')} open` : requests.length > 0 && answered,
    hasSteps && `${todos.filter((todo) => todo.status === 'done').length} of ${plural(todos.length, 'step')} done`,
    failing > 0 && `${plural(failing, 'command')} failing`,
    questions.length > 0 && `${plural(questions.length, 'question')} waiting for the user`,
    inventory && syncPhrase(inventory),
  ].filter(Boolean);
  const on = branch ? ` on ${code(branch)}` : branchText(ledger, ' on ');
  const where = `${session.cwd ? ` in ${code(session.cwd)}` : ''}${on}`;
  const title = session.title && !isResumeText(session.title) ? `${inline(clip(session.title, 80))}: ` : '';
  const origin = `Session ${code(session.id.slice(0, 8))} of ${inline(session.agent)}${where}, as of turn ${session.turns}.`;
  const state = `${title}${phrases.join(', ') || 'no request recorded'}`;
  const text = `**State:** ${state}. ${origin}`;
  return { section: SECTION.state, id: itemId('state', text), worth: WORTH.state, text };
}

function ruleLines(ledger: Ledger): BlockLine[] {
  return ledger.rules
    .filter((rule) => rule.status === 'active' && !rule.unconfirmed)
    .map((rule) => {
      const text = `${inline(rule.text)}${rule.scope === 'task' ? ' (for the current task)' : ''}`;
      return {
        ...itemLine(ledger, rule, { section: SECTION.rules, text, worth: WORTH.rule }),
        givenAt: givenAtOf(rule),
      };
    });
}

function progressLines(ledger: Ledger): BlockLine[] {
  const { plan, todos } = ledger;
  const section = SECTION.progress;
  const live = todos.filter((todo) => !isLeftBehind(todo, ledger));
  const current =
    live.find(({ status }) => status === 'in-progress') ?? live.find(({ status }) => status === 'pending');
  const lines = todos.map((todo) => {
    const isDone = todo.status === 'done';
    const isLive = live.includes(todo);
    const mark = todo === current ? CURRENT : isDone || isLive ? '' : ' (on an old list)';
    const text = `[${isDone ? 'x' : ' '}] ${inline(todo.text)}${mark}`;
    return itemLine(ledger, todo, { section, text, worth: isDone || !isLive ? WORTH.background : WORTH.open });
  });
  if (plan) {
    const name = isLeftBehind(plan, ledger) ? 'Plan of an earlier request' : 'Plan';
    const text = `${name}${plan.approved ? ', approved' : ', not yet approved'}: ${inline(plan.text)}`;
    const under = plan.steps.map((step) => `- ${inline(step)}`);
    lines.unshift(itemLine(ledger, plan, { section, text, worth: WORTH.useful, under }));
  }
  if (current) {
    const order = `${current.status === 'pending' ? 'Start' : 'Finish'} the current step`;
    const doubt = isPassedOver(current, ledger) ? ', unless the last answer covers it' : '';
    const text = `${order}${doubt}: ${inline(current.text)}`;
    lines.push(plainLine('step', SECTION.next, WORTH.useful, text));
  }
  return lines;
}

function changeLines(ledger: Ledger, missing: Set<string>): BlockLine[] {
  const commits = ledger.commits.map((commit) => {
    const text = `Commit ${code(commit.hash.slice(0, 7))} ${inline(commit.text)}`;
    const mark = missing.has(commit.id) ? ' (not found in the repository; amended or rebased?)' : '';
    return itemLine(ledger, commit, { section: SECTION.accomplished, text: text + mark, worth: WORTH.commit });
  });
  const pullRequests = (ledger.pullRequests ?? []).map((request) => {
    const title = request.title ? ` ${inline(request.title)}` : '';
    const text = `Pull request ${request.opened ? 'opened' : 'linked to the session'}: ${code(request.text)}${title}`;
    return itemLine(ledger, request, { section: SECTION.accomplished, text, worth: WORTH.commit });
  });
  const files = ledger.files.map((file) => {
    const symbols = file.symbols.length > 0 ? `: ${file.symbols.map(code).join(', ')}` : '';
    const text = `${code(file.text)} ${file.action}${missing.has(file.id) ? ', no longer on disk' : ''}${symbols}`;
    return itemLine(ledger, file, { section: SECTION.files, text, worth: WORTH.file });
  });
  const run = ledger.commands.findLast((command) => command.totals);
  // A later run that printed no totals may have had another result.
  const isLast = !ledger.commands.some((it) => it.check && lineOf(it) > lineOf(run) && runsTests(it));
  const totals = run && `Last test run, ${code(run.text)}: ${inline(run.totals ?? '')}`;
  const tests =
    run && totals && isLast
      ? [
          itemLine(
            ledger,
            { ...run, id: itemId('tests', totals) },
            { section: SECTION.current, text: totals + laterEditsNote(run, ledger), worth: WORTH.commit },
          ),
        ]
      : [];
  const places = whereabouts(ledger).map((place) =>
    itemLine(ledger, place, { section: SECTION.current, text: place.text, worth: WORTH.commit }),
  );
  return [...commits, ...pullRequests, ...files, ...tests, ...places];
}

function failureLines(ledger: Ledger): BlockLine[] {
  return ledger.failures.flatMap((failure): BlockLine[] => {
    const { tried, error, exitCode, cwd, source } = failure;
    const attempts = [
      tried.files.length > 0 && `edits to ${tried.files.map(code).join(', ')}`,
      tried.commands.length > 0 && `running ${tried.commands.map(code).join(', ')}`,
    ].filter(Boolean);
    if (failure.status === 'fixed') {
      const [lead, result] = failure.passUnseen ? ['Probably fixed', 'showed no failure'] : ['Fixed', 'passed'];
      const text = `${lead}: ${code(failure.text)} failed with ${code(error)}, and ${result} after ${attempts.join(' and ')}`;
      const fix = itemLine(ledger, failure, { section: SECTION.accomplished, text, worth: WORTH.background });
      // What passed may only resemble a one-off command, so it counts as fixed where nothing but edits came between.
      return (failure.check ? attempts.length > 0 : tried.files.length > 0 && tried.commands.length === 0) ? [fix] : [];
    }
    const isLeft = isLeftBehind(failure, ledger);
    const state = isLeft ? 'May be fixed by now; failed for an earlier request' : 'Failing';
    const folder = cwd === ledger.session.cwd ? undefined : cwd;
    // The folder is the one that a relative `cd` led to, where that `cd` would fail.
    const command = repeatable(source.quote || failure.text).replace(/^cd (\S+) && /, (move, to: string) =>
      folder?.endsWith(`/${to}`) ? '' : move,
    );
    const debugging = itemLine(ledger, failure, {
      section: SECTION.debugging,
      text: `${state}${exitCode ? ` with exit code ${exitCode}` : ''}: ${code(error)}`,
      worth: isLeft ? WORTH.background : WORTH.open,
      under: [
        pasteable(folder ? `Reproduce in ${code(folder)}` : 'Reproduce', command),
        !isLeft && attempts.length > 0 && `- Tried since, with no passing run yet: ${attempts.join(' and ')}`,
      ],
    });
    return [debugging];
  });
}
