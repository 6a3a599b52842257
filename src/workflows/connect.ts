import { lstat, readdir, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Connector } from '../agents/connector';
import { connectorById, connectors } from '../agents/connectors';
import { readHookFile, withHooks, withoutHooks } from '../connection/hook-file';
import { writeLauncher } from '../connection/launcher';
import { isUneditedSkill, skillPath, skillText } from '../connection/small-skill';
import { type Connection, connectionOf } from '../connection/status';
import { writeUserFile } from '../connection/user-file';
import { DistillError, messageOf } from '../errors';
import { redact } from '../secrets/redact';
import { readText, withLock, writePrivate } from '../store/files';
import { distillHome } from '../store/home';
import { realPathOf } from '../store/project';

/** A file's text is undefined where the file does not exist. */
export interface Change {
  path: string;
  before?: string;
  after?: string;
}

/** A change is absent where the file is already as it should be. */
export interface ConnectPlan {
  connector: Connector;
  hooks?: Change;
  skill?: Change;
}

export interface Outcome {
  connection: Connection;
  changed: string[];
  backup?: string;
  /** What happened and what is left for the user to do. */
  message: string;
}

export function connectorNamed(name: string | undefined): Connector {
  const connector = connectorById(name);
  if (connector) return connector;
  const choices = connectors.map(({ id }) => id).join(', ');
  throw new DistillError('usage', `${name ? `"${name}" cannot be connected; name` : 'Name'} one of ${choices}.`);
}

export async function planConnect(connector: Connector): Promise<ConnectPlan> {
  const settings = await readHookFile(connector.file());
  const skill = await readText(skillPath(connector));
  const isSkillOurs = skill === undefined || isUneditedSkill(skill);
  return {
    connector,
    hooks: changeOf(connector.file(), settings, withHooks(connector, settings)),
    skill: isSkillOurs ? changeOf(skillPath(connector), skill, skillText()) : undefined,
  };
}

/** A unified diff. It is redacted, because an agent's settings often hold a key. */
export function previewOf({ path, before = '', after = '' }: Change): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, stripTrailingCr: true };
  return createTwoFilesPatch(path, path, redact(before), redact(after), undefined, undefined, options);
}

/** `cli` is the command line that the hooks are to run. */
export async function applyConnect({ connector, hooks, skill }: ConnectPlan, cli: string): Promise<Outcome> {
  await writeLauncher(cli);
  const backup = hooks && (await applyWithBackup(connector, hooks));
  // The hooks work without the skill.
  const skillFault = skill && (await apply(skill).then(() => undefined, messageOf));
  const connection = await connectionOf(connector);
  const { problem } = connection;
  const next = hooks ? connector.afterwards : undefined;
  const sentences = [
    `${connector.name} ${hooks ? 'is' : 'was already'} connected.`,
    problem && (connection.trusted || !next) ? `${problem.what} ${problem.fix}` : next,
    skillFault && `The skill was not written: ${skillFault}`,
  ];
  const changed = pathsOf(hooks, skillFault ? undefined : skill);
  return { connection, changed, backup, message: sentences.filter(Boolean).join(' ') };
}

/** Removes our hooks, and the small skill unless it was edited or another connected agent loads it. */
export async function disconnect(connector: Connector): Promise<Outcome> {
  const settings = await readHookFile(connector.file());
  const hooks = changeOf(connector.file(), settings, withoutHooks(connector, settings));
  const backup = hooks && (await applyWithBackup(connector, hooks));
  if (connector.leavings) await rm(connector.leavings(), { recursive: true, force: true });

  const path = skillPath(connector);
  const text = await readText(path);
  const loadsIt = (other: Connector): boolean => realPathOf(skillPath(other)) === realPathOf(path);
  const sharers = await Promise.all(connectors.filter(loadsIt).map(connectionOf));
  const isSpare = text !== undefined && isUneditedSkill(text) && !sharers.some(({ installed }) => installed);
  const skill = isSpare ? { path, before: text } : undefined;
  if (skill) {
    await apply(skill);
    const folder = dirname(path);
    if ((await lstat(folder)).isDirectory() && (await readdir(folder)).length === 0) await rmdir(folder);
  }
  const message = `${connector.name} ${hooks ? 'is disconnected' : 'was not connected'}.`;
  return { connection: await connectionOf(connector), changed: pathsOf(hooks, skill), backup, message };
}

/** Returns the backup's path, where there was a file to back up. */
function applyWithBackup(connector: Connector, change: Change): Promise<string | undefined> {
  const folder = join(distillHome(), 'backups', connector.id);
  return withLock(folder, async () => {
    const now = await readHookFile(change.path);
    if (now === change.after) return undefined;
    if (now !== change.before) {
      throw new DistillError('conflict', `${change.path} changed after the preview, so it was left alone; try again.`);
    }
    const backup = join(folder, `${new Date().toISOString().replaceAll(':', '')}-${basename(change.path)}`);
    if (now !== undefined) await writePrivate(backup, now);
    await apply(change);
    return now === undefined ? undefined : backup;
  });
}

async function apply({ path, after }: Change): Promise<void> {
  return after === undefined ? rm(path, { force: true }) : writeUserFile(path, after);
}

function changeOf(path: string, before: string | undefined, after: string | undefined): Change | undefined {
  return before === after ? undefined : { path, before, after };
}

function pathsOf(...changes: (Change | undefined)[]): string[] {
  return changes.flatMap((change) => change?.path ?? []);
}
