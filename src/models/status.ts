import { redact } from '../secrets/redact';
import type { Settings } from '../store/settings';
import { tokensSpentToday } from './allowance';
import { chosenModel } from './choose';
import { type Consent, consentTo } from './consent';

export interface ModelStatus {
  /** One sentence on which model is used, if any. */
  summary: string;
  provider: string | null;
  name: string | null;
  consent: Consent;
  spentToday: number;
  dailyTokenCap: number;
}

export async function modelStatus(settings: Settings): Promise<ModelStatus> {
  const chosen = chosenModel(settings);
  const consent = await consentTo('model');
  const places = {
    editor: "among the editor's models",
    agent: "through each session's own agent",
    'openai-compatible': `at ${redact(settings['model.endpoint'])}`,
  };
  const unnamed = consent === 'allowed' ? "Each session's own agent is used as the model." : 'No model is used.';
  const trusted = chosen ? `The settings name ${chosen.name}, ${places[chosen.provider]}.` : unnamed;
  return {
    summary: settings.trusted ? trusted : 'No model is used, because the workspace is not trusted.',
    provider: chosen?.provider ?? null,
    name: chosen?.name ?? null,
    consent,
    spentToday: await tokensSpentToday(),
    dailyTokenCap: settings['model.dailyTokenCap'],
  };
}
