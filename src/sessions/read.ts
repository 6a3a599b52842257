import { basename } from 'node:path';
import type { Emit, JsonObject, LineFormat, Location } from '../agents/agent';
import { firstRecordOf } from '../agents/discovery';
import type { SessionEvent } from '../ledger/events';
import { fold } from '../ledger/fold/fold';
import { startJournal, type Journal } from '../ledger/journal';
import { redact, redactKnownIn } from '../secrets/redact';
import { readLines, type Cursor, type LineReading } from './lines';
import { emitterOf, resumeAt, stampOf, wasAppendedTo } from './position';
import type { Progress } from './progress';
import { recognise } from './recognise';
import { sourceById } from './sources';
import { TranscriptFile } from './transcript-file';

const CHAIN_LIMIT = 200;
/** A long read offers its progress each time it has come this much further. */
const MILESTONE = 128 * 1024 * 1024;
/** Less is read about as soon as a second thread would have started. */
const WORTH_A_THREAD = 16 * 1024 * 1024;

export interface ReadOptions {
  /** Parses every line, with no fast path. */
  plain?: boolean;
  /** Sees each event, raw and unredacted. */
  onEvent?: (event: SessionEvent) => void;
  onMilestone?: (progress: Progress) => Promise<void>;
}

/**
 * Reads a transcript into a journal, with no cache. Given earlier progress it reads only what was appended and changes
 * that object; if the file was replaced or cut short it starts afresh.
 */
export async function readSession(
  location: Location,
  options: ReadOptions = {},
  earlier?: Progress,
): Promise<Progress> {
  const file = new TranscriptFile(location.path);
  const { stats } = file;
  try {
    const known = earlier && sourceById(earlier.agent)?.formats[earlier.format];
    if (earlier && known) {
      const stamp = await stampOf(known, location, stats);
      if (stamp === earlier.stamp) return earlier;
      if (known.kind === 'lines' && wasAppendedTo(file, earlier)) {
        return await readOn(file, earlier, known, stamp, options);
      }
    }

    const { agent, format, first } = recognise(file);
    const stamp = await stampOf(format, location, stats);
    const progress: Progress = {
      agent: agent.id,
      format: agent.formats.indexOf(format),
      journal: startJournal(agent.id, location.key ?? basename(location.path).replace(/\.jsonl?(?:\.\w+)?$/i, '')),
      skipped: { damaged: 0, unknown: {} },
      estimate: { tokens: 0, isNeeded: true },
    };
    const at = foldingInto(progress, options);
    if (format.kind === 'whole') {
      const skipped = await format.read(location, at);
      redactEarlierUses(progress.journal, undefined);
      return { ...progress, skipped, stamp };
    }

    const cursor = { offset: 0, line: 1, state: format.start(location.path), skipped: progress.skipped };
    format.shareSecrets?.(cursor.state, progress.journal.known);
    await readEarlierFiles(location.path, first, cursor, { format, at, plain: options.plain });
    redactEarlierUses(progress.journal, undefined);
    progress.resume = { offset: 0, line: cursor.line, state: cursor.state, inode: file.stats.ino, fingerprint: '' };
    return await readOn(file, progress, format, stamp, options);
  } finally {
    file.close();
  }
}

async function readOn(
  file: TranscriptFile,
  progress: Progress,
  format: LineFormat<unknown>,
  stamp: string,
  options: ReadOptions,
): Promise<Progress> {
  const { offset = 0, line = 1, state } = progress.resume ?? {};
  const cursor: Cursor = { offset, line, state, skipped: progress.skipped };
  const { journal } = progress;
  let newestSecret = journal.known.at(-1);
  format.shareSecrets?.(state, journal.known);
  const settle = (): void => {
    progress.resume = resumeAt(file, cursor);
    progress.skipped = cursor.skipped;
    redactEarlierUses(journal, newestSecret);
    newestSecret = journal.known.at(-1);
  };
  const onProgress = async (): Promise<void> => {
    if (cursor.offset - (progress.resume?.offset ?? 0) < MILESTONE) return;
    settle();
    await options.onMilestone?.(progress);
  };
  progress.stamp = undefined;
  const reading = { at: foldingInto(progress, options), onProgress };
  // A reader that shares the journal's secrets must keep step with the fold.
  if (file.stats.size - offset >= WORTH_A_THREAD && !options.plain && !format.shareSecrets) {
    const { readLinesAside } = await import('./aside');
    await readLinesAside(file, cursor, file.stats.size, {
      ...reading,
      agent: progress.agent,
      format: progress.format,
      stride: MILESTONE,
    });
  } else await readLines(file, cursor, file.stats.size, { ...reading, format, plain: options.plain });
  settle();
  progress.stamp = stamp;
  return progress;
}

/** A session can go on in a new file from the middle of an old one. Line numbers then run on through both. */
async function readEarlierFiles(
  path: string,
  first: JsonObject | undefined,
  cursor: Cursor,
  reading: LineReading,
): Promise<void> {
  const chain: { path: string; bytes: number }[] = [];
  for (let later = path, header = first; header && chain.length < CHAIN_LIMIT;) {
    const base = await reading.format.continues?.(header, later);
    if (!base || base.path === path || chain.some((part) => part.path === base.path)) break;
    chain.unshift(base);
    [later, header] = [base.path, await firstRecordOf(base.path)];
  }
  for (const part of chain) {
    const file = new TranscriptFile(part.path);
    cursor.offset = 0;
    await readLines(file, cursor, Math.min(part.bytes, file.stats.size), reading).finally(() => file.close());
  }
}

function foldingInto(progress: Progress, { onEvent }: ReadOptions): (line: number) => Emit {
  return emitterOf(progress, (event, isGuess) => {
    if (!isGuess) onEvent?.(event);
    fold(progress.journal, event);
  });
}

/** A password can be used bare before anything names it, so what was kept earlier is searched for those just learned. */
function redactEarlierUses({ session, known, ...lists }: Journal, newestBefore: string | undefined): void {
  if (known.at(-1) === newestBefore) return;
  redactKnownIn(lists, known);
  session.title &&= redact(session.title, known);
}
