import { headlessRoutes } from '../agents/headless-routes';
import { agentById } from '../agents/list';
import { programOf } from '../agents/program';
import { DistillError } from '../errors';
import type { Ledger } from '../ledger/ledger';
import type { Settings } from '../store/settings';
import type { Backend } from './backends/backend';
import { endpointBackend } from './backends/endpoint';
import { headlessBackend } from './backends/headless';
import { consentTo, obtainConsent } from './consent';
import { modelOver } from './dispatch';
import { front } from './front';
import { HEADLESS_VARIABLE } from './headless-marks';
import type { Model } from './model';

export const MODEL_OFFER =
  "Let each session's own agent review resume blocks and propose skills? The block and the session's recent messages, " +
  'commands and file names are sent, with secrets redacted, through your own log-in, and count against your plan.';

/** Undefined when no model is turned on. It offers the session's own agent once. Bad settings throw a `DistillError`. */
export async function modelFor(session: { ledger: Ledger }, settings: Settings): Promise<Model | undefined> {
  if (!settings.trusted || process.env[HEADLESS_VARIABLE]) return undefined;
  const backend = await backendFor(session.ledger.session.agent, settings);
  return backend && modelOver(backend, settings);
}

/** The model that the settings name, or undefined when they name none. */
export function chosenModel(
  settings: Settings,
): { provider: Exclude<Settings['model.provider'], ''>; name: string } | undefined {
  const [provider, name] = [settings['model.provider'], settings['model.name'].trim()];
  if (provider && name) return { provider, name };
  if (!provider && !name) return undefined;
  const [given, missing] = provider ? ['provider', 'name'] : ['name', 'provider'];
  throw new DistillError(
    'settings',
    `distill.model.${given} is set but distill.model.${missing} is not: set both or neither.`,
  );
}

async function backendFor(agent: string, settings: Settings): Promise<Backend | undefined> {
  const chosen = chosenModel(settings);
  switch (chosen?.provider) {
    case 'openai-compatible':
      return endpointBackend(settings['model.endpoint'], chosen.name);
    case 'editor':
      return (
        front().editorModel?.(chosen.name) ??
        missing(chosen.name, "the editor's models cannot be reached from the command line")
      );
    case 'agent':
      return ownAgent(agent, settings, chosen.name) ?? missingAgent(agent);
    case undefined: {
      const backend = ownAgent(agent, settings);
      if (backend) return (await obtainConsent('model', MODEL_OFFER)) ? backend : undefined;
      return headlessRoutes.has(agent) && (await consentTo('model')) === 'allowed' ? missingAgent(agent) : undefined;
    }
  }
}

function ownAgent(id: string, settings: Settings, model?: string): Backend | undefined {
  const [agent, route] = [agentById(id), headlessRoutes.get(id)];
  const program = agent && route && programOf(agent, settings);
  return program ? headlessBackend(agent.name, program, route, model) : undefined;
}

function missingAgent(id: string): Backend {
  const reason = headlessRoutes.has(id)
    ? 'its program is not on the PATH or in distill.agents.paths'
    : 'it cannot be run headless';
  return missing(agentById(id)?.name ?? id, reason);
}

/** A model that was asked for and is absent fails as any request does, so it is a warning and the code's result stands. */
function missing(name: string, reason: string): Backend {
  return { name, complete: () => Promise.reject(new DistillError('not-found', reason)) };
}
