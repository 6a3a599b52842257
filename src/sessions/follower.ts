import type { Agent, Location, Skipped } from '../agents/agent';
import { DistillError } from '../errors';
import type { Journal } from '../ledger';
import { distillHome } from '../store/home';
import { log } from '../store/log';
import { holdsSecret, loadLeftover, loadProgress, pruneCaches, saveProgress } from './cache';
import { CHEAP_TO_READ } from './position';
import type { Progress } from './progress';
import { readSession } from './read';
import { sourceById } from './sources';

const UNSAVED_SHARE = 0.02;
const FOLLOWER_LIMIT = 32;

export interface Reading {
  agent: Agent;
  /** The follower's own: it changes with the next read. */
  journal: Journal;
  skipped: Skipped;
  progress: Progress;
  /** The transcript is gone, and this is what was known of it. */
  isDeleted: boolean;
}

export interface FollowOptions {
  /** Leaves the cache as it is when only a little was appended. For callers that run on every turn. */
  lazy?: boolean;
  /** With `lazy`, for a process that keeps following: a longer session's cache costs more, so it is written less often. */
  stays?: boolean;
  /** Answers from the cache when the transcript has been deleted. */
  evenIfDeleted?: boolean;
}

const followers = new Map<string, Follower>();

/** Reads what is new in a transcript. Within one process, the sessions read last stay in memory. */
export function follow(location: Location, options: FollowOptions = {}): Promise<Reading> {
  const key = JSON.stringify([distillHome(), location.path, location.key]);
  const follower = followers.get(key) ?? new Follower(location);
  followers.delete(key);
  followers.set(key, follower);
  for (const oldest of [...followers.keys()].slice(0, -FOLLOWER_LIMIT)) followers.delete(oldest);
  return follower.read(options);
}

/** Keeps one transcript's journal up to date, starting from the cache and reading only appended bytes. */
export class Follower {
  private progress?: Progress;
  /** What the cache holds, as far as this follower knows. */
  private saved?: { stamp?: string; offset?: number };
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly location: Location) {}

  /** Calls wait for each other, since two at once would fold the same lines twice. */
  read(options: FollowOptions = {}): Promise<Reading> {
    const next = (): Promise<Reading> => this.catchUp(options);
    const reading = this.queue.then(next, next);
    this.queue = reading;
    return reading;
  }

  private async catchUp({ lazy, stays, evenIfDeleted }: FollowOptions): Promise<Reading> {
    const earlier = this.progress ?? (await this.load());
    // A read that fails half-way leaves a journal that matches no offset.
    this.progress = undefined;
    try {
      this.progress = await readSession(this.location, { onMilestone: (progress) => this.save(progress) }, earlier);
    } catch (error) {
      if (!(error instanceof DistillError) || error.code !== 'not-found') throw error;
      const leftover = evenIfDeleted && !earlier ? loadLeftover(this.location) : undefined;
      if (leftover) return readingOf(leftover, true);
      if (!earlier?.stamp) throw error;
      this.progress = earlier;
      if (earlier.stamp !== this.saved?.stamp) await this.save(earlier);
      if (evenIfDeleted) return readingOf(earlier, true);
      throw error;
    }

    const { stamp, resume } = this.progress;
    const little = Math.max(CHEAP_TO_READ, stays ? (resume?.offset ?? 0) * UNSAVED_SHARE : 0);
    const isNear =
      this.progress === earlier && (resume?.offset ?? Infinity) - (this.saved?.offset ?? -Infinity) < little;
    if (stamp === this.saved?.stamp || (lazy && isNear)) return readingOf(this.progress, false);
    // A cache that can be continued is worth more than a newer one that cannot.
    const canWait = this.progress === earlier && this.saved?.offset && holdsSecret(this.progress);
    if (!canWait) await this.save(this.progress);
    return readingOf(this.progress, false);
  }

  private async load(): Promise<Progress | undefined> {
    try {
      const progress = loadProgress(this.location);
      this.saved = progress && { stamp: progress.stamp, offset: progress.resume?.offset };
      return progress;
    } catch (error) {
      await log('A session cache could not be read', error);
      return undefined;
    }
  }

  /** A full or read-only disk costs only speed. */
  private async save(progress: Progress): Promise<void> {
    try {
      const canContinue = await saveProgress(this.location, progress);
      if (!this.saved) await pruneCaches();
      this.saved = { stamp: progress.stamp, offset: canContinue ? progress.resume?.offset : undefined };
    } catch (error) {
      await log('A session cache could not be written', error);
    }
  }
}

function readingOf(progress: Progress, isDeleted: boolean): Reading {
  const { agent: id, journal, skipped } = progress;
  const agent = sourceById(id);
  if (!agent) throw new DistillError('bad-input', `There is no agent "${id}".`);
  return { agent, journal, skipped, progress, isDeleted };
}
