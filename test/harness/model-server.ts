import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * Call inside `describe`: an OpenAI-compatible endpoint on loopback. `reply` queues answers, of which the last one
 * repeats: an object, a string, or a function of the request and the response that returns one or answers itself.
 * `requests` holds `{ path, headers, body, text }`, and `settings` point the product at it.
 */
export function useModelServer() {
  let replies = [];
  let server;
  const model = { requests: [], settings: {}, reply: (...answers) => void (replies = answers) };
  beforeEach(async () => {
    [replies, model.requests] = [[], []];
    server = createServer(async (incoming, response) => {
      const body = await json(incoming);
      const text = body.messages.map(({ content }) => content).join('\n');
      const request = { path: incoming.url, headers: incoming.headers, body, text };
      model.requests.push(request);
      const next = replies.length > 1 ? replies.shift() : replies[0];
      const answer = typeof next === 'function' ? await next(request, response) : (next ?? '');
      if (answer === undefined || response.headersSent) return;
      const content = typeof answer === 'string' ? answer : JSON.stringify(answer);
      response.end(
        JSON.stringify({ choices: [{ message: { role: 'assistant', content } }], usage: { total_tokens: 1000 } }),
      );
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    model.settings = {
      'model.provider': 'openai-compatible',
      'model.name': 'scripted',
      'model.endpoint': `http://127.0.0.1:${server.address().port}/v1`,
    };
  });
  afterEach(() => {
    server.closeAllConnections();
    server.close();
  });
  return model;
}
