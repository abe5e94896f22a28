import { randomUUID } from 'node:crypto';
import { Chat, chatRequest } from './chat.js';
import { argumentPieces, THOUGHT, tokensIn, type Protocol } from './protocol.js';

/** Chat completions, with DeepSeek's reasoning. */
export const OPENAI: Protocol = {
  path: '/v1/chat/completions',
  keyOf: (request) => request.get('authorization')?.replace(/^Bearer /, ''),
  read: (body) => new Chat(chatRequest.parse(body), { api: 'openai', tokens: tokensIn(body) }),
  refusal: ({ message }) => ({ error: { message } }),

  stream(chat, { text, calls = [] }) {
    const { model, tokens } = chat;
    const head = { id: randomUUID(), object: 'chat.completion.chunk', model };
    const chunk = (delta: object, more: object = {}, usage?: object): string =>
      `data: ${JSON.stringify({ ...head, choices: [{ index: 0, delta, ...more }], usage })}\n\n`;
    const deltas = [
      { role: 'assistant', reasoning_content: THOUGHT },
      ...(text ? [{ content: text }] : []),
      ...calls.flatMap((call, index) => {
        const [first, rest] = argumentPieces(call);
        const id = chat.newCallId();
        return [
          { index, id, type: 'function', function: { name: call.tool, arguments: first } },
          { index, function: { arguments: rest } },
        ].map((piece) => ({ tool_calls: [piece] }));
      }),
    ];
    const usage = { prompt_tokens: tokens, completion_tokens: tokensIn([text, calls]) };
    return {
      content: deltas.map((delta) => chunk(delta)),
      ending: [
        chunk({}, { finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' }, usage),
        'data: [DONE]\n\n',
      ],
    };
  },
};
