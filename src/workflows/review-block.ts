import { isAbsolute } from 'node:path';
import { plainText, SECTION, type BlockLine } from '../checkpoint/block/format';
import { isStep } from '../checkpoint/block/merge';
import { DistillError } from '../errors';
import { hasCommit } from '../git/state';
import type { Item, Ledger } from '../ledger/ledger';
import { clip, plural } from '../ledger/text';
import { redact } from '../secrets/redact';
import { listBlocks, openBlock, type OpenBlock } from '../store/blocks';
import { updateManifest } from '../store/manifest';
import { withStoreLock } from '../store/shelves';
import { stampOf } from '../store/surroundings';
import type { Inventory } from './inventory';
import { saveBlock, type SavedBlock, type SaveRequest } from './save-block';

export interface BlockReview {
  block: SavedBlock;
  /** Sentences on what was wrong and is now put right. */
  corrections: string[];
  /** Sentences on what only a person can put right. */
  flags: string[];
}

/** Reads the stored block back, checks it, stores it again if it needs correcting, and confirms the manifest. */
export async function reviewBlock(request: SaveRequest, saved: SavedBlock): Promise<BlockReview> {
  const { session, inventory } = request;
  const { ledger, project } = session;
  const stored = (await listBlocks(project)).find(
    ({ name, entry }) => name === saved.name && entry.path === saved.file,
  );
  if (!stored) throw new DistillError('conflict', `${saved.anchor} was saved, but is no longer in ${saved.file}.`);
  const opened = await openBlock(project, stored);

  const [files, commits] = [await missingFiles(ledger), await missingCommits(ledger, inventory)];
  const missing = [...files, ...commits].map((item) => item.id);
  const hasSecret = redact(stored.text) !== stored.text;
  const block =
    missing.length > 0 || hasSecret ? await saveBlock({ ...request, amends: { ...saved, missing } }) : saved;
  const wasManifestWrong =
    !saved.manifestProblem && (await withStoreLock(project, () => updateManifest(stored.entry.shelf)));

  const corrections = [
    files.length > 0 && `Marked ${plural(files.length, 'file')} as no longer on disk.`,
    commits.length > 0 && `Marked ${plural(commits.length, 'commit')} as not found in the repository.`,
    block.hadSecret && 'Redacted a secret that had been typed into the block.',
    wasManifestWrong && 'Brought the manifest up to date.',
  ].filter((sentence) => sentence !== false);
  const flags = [...absentItems(ledger, opened), ...unlistedWork(inventory, opened), ...vagueActions(opened.lines)];
  return { block, corrections, flags };
}

async function missingFiles({ files }: Ledger): Promise<Item[]> {
  const missing: Item[] = [];
  for (const file of files) {
    if (file.action !== 'deleted' && isAbsolute(file.text) && (await stampOf(file.text)) === '') missing.push(file);
  }
  return missing;
}

/** Where a repository could not be read, a commit that is not found may well be in that one. */
async function missingCommits({ commits, session }: Ledger, { repositories, unread }: Inventory): Promise<Item[]> {
  if (repositories.length === 0 || unread.length > 0) return [];
  const missing: Item[] = [];
  for (const commit of commits.filter(({ source }) => source.session === session.id)) {
    const found = await Promise.all(repositories.map(({ root }) => hasCommit(root, commit.hash)));
    if (!found.includes(true)) missing.push(commit);
  }
  return missing;
}

/** What a person deleted is rightly absent. */
function absentItems(ledger: Ledger, { lines, deleted }: OpenBlock): string[] {
  const present = new Set([...lines.map((line) => line.id), ...Object.keys(deleted)]);
  const expected = [
    ...ledger.rules.filter((rule) => rule.status === 'active' && !rule.unconfirmed),
    ...ledger.requests.filter((request) => request.status === 'open'),
    ...ledger.todos.filter((todo) => todo.status !== 'done'),
    ...ledger.failures.filter((failure) => failure.status === 'open'),
    ...ledger.questions,
  ];
  return expected.filter(({ id }) => !present.has(id)).map(({ text }) => `The block lacks "${clip(text, 100)}".`);
}

function unlistedWork({ repositories }: Inventory, { lines }: OpenBlock): string[] {
  const says = (words: string): boolean => lines.some((line) => line.text.includes(words));
  return repositories.flatMap(({ root, uncommitted, ahead }) => [
    ...(uncommitted.length > 0 && !says('Uncommitted in')
      ? [`The block no longer lists what is uncommitted in ${root}.`]
      : []),
    ...(ahead > 0 && !says('Not pushed from') ? [`The block no longer lists what is unpushed in ${root}.`] : []),
  ]);
}

const COMMAND_OR_FILE = /`|\w[/\\]\w|\w\.[a-z]\w{0,7}\b|\b(?:npm|npx|pnpm|yarn|git|cargo|pytest|docker) \S/i;

function vagueActions(lines: BlockLine[]): string[] {
  return lines
    .filter((line) => line.section === SECTION.next && !line.id.startsWith('said-') && !isStep(line))
    .map((line) => plainText(line.text))
    .filter((text) => text !== '' && !COMMAND_OR_FILE.test(text))
    .map((text) => `This next action names no command or file: "${clip(text, 100)}"`);
}
