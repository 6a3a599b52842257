import { homedir } from 'node:os';
import { version } from '../../../package.json';
import { messageOf } from '../../errors';
import { oneLine } from '../../ledger/text';
import { modelStatus } from '../../models/status';
import { redact } from '../../secrets/redact';
import { projectOf, type Project } from '../../store/project';
import { loadSettings, settingsFrom, type Settings } from '../../store/settings';
import { checkAgents } from './agents';
import type { Check, Diagnosis } from './check';
import { checkStore } from './store';

/**
 * Looks at everything and changes nothing. The result names no project, session or user, and holds no secret.
 * An empty window has no `folder`, and then no sessions or blocks are counted.
 */
export async function diagnose(folder: string | undefined): Promise<Diagnosis> {
  const project = projectOf(folder ?? homedir());
  const loaded = await loadSettings(project).catch((error: unknown) => messageOf(error));
  const settings = typeof loaded === 'string' ? settingsFrom({}) : loaded;
  const checks = [
    ...(await checkAgents({ folders: folder ? [project.root] : [] }, settings)),
    await checkStore(project, typeof loaded === 'string' || !folder ? undefined : loaded),
    checkSettings(loaded),
    await checkModel(settings),
  ];
  const safe = (text: string): string => anonymous(text, project);
  return {
    version,
    runtime: `Node ${process.versions.node} on ${process.platform} ${process.arch}`,
    checks: checks.map(({ subject, facts, problems }) => ({
      subject,
      facts: facts.map(safe),
      problems: problems.map((problem) => ({ ...problem, what: safe(problem.what), fix: safe(problem.fix) })),
    })),
  };
}

function checkSettings(loaded: Settings | string): Check {
  const subject = 'Settings';
  if (typeof loaded === 'string') {
    const fix = 'Correct the setting in the editor, or delete that file: the editor writes it again.';
    return { subject, facts: [], problems: [{ severity: 'error', what: loaded, fix }] };
  }
  const what = 'The workspace is not trusted, so no git, gate or model runs.';
  const fix = 'Run "Workspaces: Manage Workspace Trust" in the editor.';
  return { subject, facts: ['Valid.'], problems: loaded.trusted ? [] : [{ severity: 'advice', what, fix }] };
}

async function checkModel(settings: Settings): Promise<Check> {
  const subject = 'Model';
  try {
    const { summary, provider, name, spentToday, dailyTokenCap } = await modelStatus(settings);
    // The summary would give the endpoint, which can be a private host.
    const facts = [
      provider === 'openai-compatible' && settings.trusted ? `The settings name ${name}, at an endpoint.` : summary,
    ];
    const what = `Today's ${spentToday} tokens have used up the daily cap.`;
    const fix = 'Raise distill.model.dailyTokenCap, or wait until tomorrow.';
    return {
      subject,
      facts,
      problems: spentToday > 0 && spentToday >= dailyTokenCap ? [{ severity: 'advice', what, fix }] : [],
    };
  } catch (error) {
    const fix = 'Correct the distill.model settings, or clear them: everything works without a model.';
    return { subject, facts: [], problems: [{ severity: 'error', what: messageOf(error), fix }] };
  }
}

function anonymous(text: string, project: Project): string {
  const names: [string, string][] = [
    [project.folder, '$DISTILL_HOME/projects/PROJECT'],
    [homedir(), '~'],
    [project.root, 'PROJECT'],
  ];
  const longestFirst = names.filter(([path]) => path.length > 1).toSorted(([a], [b]) => b.length - a.length);
  return oneLine(redact(longestFirst.reduce((rest, [path, name]) => rest.replaceAll(path, () => name), text)));
}
