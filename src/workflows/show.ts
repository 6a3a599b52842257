import { DistillError } from '../errors';
import type { Item, Ledger } from '../ledger/ledger';

/** What a line of the transcript said, from the ledger's own redacted quotes, so that it outlives the transcript. */
export function wordsAt(ledger: Ledger, line: number): string {
  const messages = ledger.conversation.filter((it) => it.line === line).map(({ text }) => text);
  const { goal, plan, requests, rules, facts, todos, files, reads, scratch, commits, commands, failures } = ledger;
  const { processes, schedulers, subagents, questions, steps, refusals, lastEdit } = ledger;
  const items = [
    goal,
    plan,
    requests,
    rules,
    facts,
    todos,
    files,
    reads,
    scratch,
    commits,
    commands,
    processes,
    schedulers,
    subagents,
    questions,
    steps,
    refusals,
    lastEdit,
  ];
  const here = (item: Item | undefined): item is Item =>
    item?.source.line === line && item.source.session === ledger.session.id && !item.source.origin;
  const quotes = items
    .flat()
    .filter(here)
    .map(({ source }) => source.quote);
  const errors = failures.filter(here).map(({ error }) => error);
  const parts = [...new Set([...messages, ...quotes, ...errors])];
  const text = parts.filter((part, index) => !parts.slice(0, index).some((it) => it.includes(part))).join('\n');
  if (!text) throw new DistillError('not-found', `Nothing was kept from line ${line} of this session.`);
  return text;
}
