const OUTPUT_TOKENS = 10;

const anthropic = {
  name: 'anthropic',
  path: /\/messages$/,
  turns: (body) => body.messages,
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),
  answer({ id, text, tool, input, tokens }, body) {
    const block = tool ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input } : { type: 'text', text };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
      : { type: 'text_delta', text };
    const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, usage };
    const stop = { stop_reason: tool ? 'tool_use' : 'end_turn', stop_sequence: null };
    return {
      whole: { ...message, content: [block], ...stop },
      events: [
        { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
        {
          type: 'content_block_start',
          index: 0,
          content_block: { ...block, ...(tool ? { input: {} } : { text: '' }) },
        },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: stop, usage },
        { type: 'message_stop' },
      ],
    };
  },
};

const responses = {
  name: 'responses',
  path: /\/responses$/,
  turns: (body) => [body.input].flat(),
  tools: (body) =>
    [body, ...[body.input].flat()]
      .flatMap((holder) => holder.tools ?? [])
      .flatMap((tool) => tool.tools ?? [tool])
      .map((tool) => tool.name ?? tool.type),
  answer({ id, text, tool, namespace, input, tokens }) {
    const item = tool
      ? { type: 'function_call', call_id: `call_${id}`, name: tool, namespace, arguments: JSON.stringify(input) }
      : { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] };
    const usage = { input_tokens: tokens, output_tokens: OUTPUT_TOKENS, total_tokens: tokens + OUTPUT_TOKENS };
    const whole = { id: `resp_${id}`, status: 'completed', output: [item], usage };
    return {
      whole,
      events: [
        { type: 'response.created', response: { id: whole.id } },
        { type: 'response.output_item.done', output_index: 0, item },
        { type: 'response.completed', response: whole },
      ],
    };
  },
};

const chat = {
  name: 'chat',
  path: /\/chat\/completions$/,
  turns: (body) => body.messages,
  tools: (body) => (body.tools ?? []).map((tool) => (tool.function ?? tool.custom).name),
  answer({ id, text, tool, input, tokens }, body) {
    const call = {
      index: 0,
      id: `call_${id}`,
      type: 'function',
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    const message = { role: 'assistant', ...(tool ? { content: null, tool_calls: [call] } : { content: text }) };
    const usage = { prompt_tokens: tokens, completion_tokens: OUTPUT_TOKENS, total_tokens: tokens + OUTPUT_TOKENS };
    const head = { id: `chat_${id}`, object: 'chat.completion.chunk', created: 1, model: body.model };
    const end = { index: 0, finish_reason: tool ? 'tool_calls' : 'stop' };
    return {
      whole: { ...head, object: 'chat.completion', choices: [{ ...end, message }], usage },
      events: [
        { ...head, choices: [{ index: 0, delta: message, finish_reason: null }] },
        { ...head, choices: [{ ...end, delta: {} }], usage },
        '[DONE]',
      ],
    };
  },
};

const gemini = {
  name: 'gemini',
  path: /:(?:streamG|g)enerateContent$/,
  turns: (body) => body.contents,
  tools: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map((tool) => tool.name),
  answer({ text, tool, input, tokens }) {
    const parts = [tool ? { functionCall: { name: tool, args: input } } : { text }];
    const whole = {
      candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: tokens,
        candidatesTokenCount: OUTPUT_TOKENS,
        totalTokenCount: tokens + OUTPUT_TOKENS,
      },
    };
    return { whole, events: [whole] };
  },
};

export const protocols = [anthropic, responses, chat, gemini];
