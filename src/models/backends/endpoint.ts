import { numberOf, objectOf, objectsOf, parseObject, stringOf, textOf } from '../../agents/json';
import { DistillError, messageOf } from '../../errors';
import { front } from '../front';
import { type Backend, type Completion, type Prompt, readReply } from './backend';

const KEY_VARIABLE = 'DISTILL_MODEL_API_KEY';

/** A model behind the Chat Completions protocol, such as Ollama's or llama.cpp's. */
export function endpointBackend(address: string, model: string): Backend {
  const url = URL.canParse(address.trim()) ? new URL(address.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new DistillError('settings', 'distill.model.endpoint must be an http or https address with no log-in in it.');
  }
  url.pathname = url.pathname.replace(/\/?(?:chat\/completions\/?)?$/, '/chat/completions');
  return { name: `${model} at ${url.host}`, complete: (prompt, signal) => complete(url, model, prompt, signal) };
}

async function complete(url: URL, model: string, prompt: Prompt, signal: AbortSignal): Promise<Completion> {
  const key = ((await front().endpointKey?.()) ?? process.env[KEY_VARIABLE])?.trim();
  const withoutKey = (text: string): string => (key ? text.replaceAll(key, 'the key') : text);
  const response = await fetch(url, {
    method: 'POST',
    signal,
    // A redirect would send the session's text to an address that the user did not name.
    redirect: 'error',
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({
      model,
      messages: [
        { role: 'system', content: prompt.instructions },
        { role: 'user', content: prompt.input },
      ],
      response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema: prompt.jsonSchema } },
    }),
  }).catch((error: unknown) => {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new DistillError('not-found', `it cannot be reached (${withoutKey(messageOf(cause)) || 'no connection'})`);
  });
  const body = parseObject(response.body ? await readReply(response.body) : '') ?? {};
  if (!response.ok) {
    const said = stringOf(objectOf(body.error).message) ?? stringOf(body.error) ?? response.statusText;
    throw new DistillError('not-found', `it refused the request with status ${response.status} (${withoutKey(said)})`);
  }
  const [choice] = objectsOf(body.choices);
  return { text: textOf(objectOf(choice?.message).content), tokens: numberOf(objectOf(body.usage).total_tokens) };
}
