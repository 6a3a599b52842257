import { access, constants, stat } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../errors';
import { plural } from '../../ledger/text';
import { listEntries } from '../../store/blocks';
import { distillHome } from '../../store/home';
import { logFile } from '../../store/log';
import type { Project } from '../../store/project';
import type { Settings } from '../../store/settings';
import type { Check, Problem } from './check';

const OPEN_TO_OTHERS = 0o077;

/** Without `settings`, which say where a shared store is, the project's blocks are not looked at. */
export async function checkStore(project: Project, settings: Settings | undefined): Promise<Check> {
  const home = distillHome();
  const facts = [existsSync(home) ? `At ${home}.` : `It will be made at ${home}.`];
  const problems = await problemsWithFolder(home);
  if (existsSync(logFile())) facts.push(`The log is ${logFile()}.`);
  if (settings?.['store.folder']) facts.push('Blocks are shared through a folder of the repository.');
  try {
    const entries = settings ? await listEntries(project) : [];
    const refused = entries.filter(({ refusal }) => refusal).length;
    if (settings)
      facts.push(`${plural(entries.flatMap(({ blocks }) => blocks).length, 'resume block')} for this project.`);
    if (entries.some(({ lostBlock }) => lostBlock)) {
      const what = 'A resume block cannot be found, because its heading has lost its anchor.';
      problems.push({ severity: 'error', what, fix: 'Run `distill resume`, which names the place, and repair it.' });
    }
    if (refused > 0) {
      const what = `${plural(refused, 'knowledge file')} cannot be read, and is left alone.`;
      problems.push({
        severity: 'error',
        what,
        fix: 'Run `distill resume`, which names each and the cause, and repair it.',
      });
    }
  } catch (error) {
    problems.push({
      severity: 'error',
      what: messageOf(error),
      fix: 'Repair that folder, or correct distill.store.folder.',
    });
  }
  return { subject: 'Store', facts, problems };
}

async function problemsWithFolder(home: string): Promise<Problem[]> {
  let nearest = home;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  const stats = await stat(nearest);
  const isWritable = await access(nearest, constants.W_OK).then(
    () => stats.isDirectory(),
    () => false,
  );
  if (!isWritable) {
    const what = `Nothing can be saved, because ${nearest} is not a folder that you can write to.`;
    return [{ severity: 'error', what, fix: 'Make it one, or set DISTILL_HOME to another folder.' }];
  }
  const isOpen = nearest === home && process.platform !== 'win32' && (stats.mode & OPEN_TO_OTHERS) !== 0;
  return isOpen
    ? [{ severity: 'advice', what: 'Other users can list the store.', fix: `Run \`chmod 700 ${home}\`.` }]
    : [];
}
