import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readBody } from 'node:stream/consumers';
import { protocols } from './scripted-model-protocols';

/**
 * A model on loopback that speaks the Anthropic, Responses, Chat Completions and Gemini protocols.
 *
 * `script(request)` gets `{ protocol, path, body, text, last, tools }`: `text` is every string in the request, `last`
 * those of the newest turn, and `tools` the names on offer. It returns, or resolves to, one of `{ text }`,
 * `{ json }` for a structured reply, `{ tool, input }` or `{ status }` for an error. `tokens` sets the context use
 * that the reply reports.
 */
export async function startScriptedModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readBody(incoming);
    const path = incoming.url.split('?')[0];
    if (/count_?tokens$/i.test(path)) return sendJson(response, 200, { input_tokens: 100, totalTokens: 100 });
    const protocol = protocols.find((candidate) => candidate.path.test(path));
    if (!protocol || incoming.method !== 'POST') return sendJson(response, 404, { error: { message: 'Not found.' } });

    const body = JSON.parse(raw);
    const turns = protocol.turns(body);
    const request = {
      protocol: protocol.name,
      path,
      body,
      text: stringsIn(body).join('\n'),
      last: stringsIn(turns.slice(turns.findLastIndex(isFromModel) + 1)).join('\n'),
      tools: protocol.tools(body),
    };
    const id = String(requests.push(request));
    const reply = await script(request);
    if (reply.status) return sendJson(response, reply.status, { error: { type: 'api_error', message: 'Scripted.' } });

    const { whole, events } = protocol.answer({ id, tokens: 1000, ...structured(reply, request) }, body);
    if (!body.stream && !path.includes('stream')) return sendJson(response, 200, whole);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      const data = typeof event === 'string' ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Claude Code asks for a structured reply through a tool; the others take it as text. */
function structured(reply, request) {
  if (reply.json === undefined) return reply;
  return request.tools.includes('StructuredOutput')
    ? { ...reply, tool: 'StructuredOutput', input: reply.json }
    : { ...reply, text: JSON.stringify(reply.json) };
}

const isFromModel = (turn) => ['assistant', 'model'].includes(turn.role) || turn.type === 'function_call';

function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function sendJson(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
