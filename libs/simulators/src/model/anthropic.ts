import { createHash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { Chat, type WireMessage } from './chat.js';
import { argumentPieces, THOUGHT, tokensIn, type Protocol } from './protocol.js';

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const callId = z.string().regex(/^[\w-]+$/);
const text = z.object({ type: z.literal('text'), text: z.string().min(1) });
const blocksOf = <Block extends z.ZodType>(block: Block): z.ZodType<z.infer<Block>[]> =>
  z.preprocess(
    (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
    z.array(block),
  );

const block = z.discriminatedUnion('type', [
  text,
  z.object({
    type: z.literal('image'),
    source: z.object({ type: z.literal('base64'), media_type: z.string(), data: z.base64() }),
  }),
  z
    .object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() })
    .refine(
      ({ thinking, signature }) => signature === signatureOf(thinking),
      'Invalid `signature` in `thinking` block',
    ),
  z.object({ type: z.literal('tool_use'), id: callId, name: z.string(), input: z.looseObject({}) }),
  z.object({ type: z.literal('tool_result'), tool_use_id: callId, content: blocksOf(text) }),
]);
type Block = z.infer<typeof block>;

const messagesRequest = z.object({
  model: z.string(),
  stream: z.literal(true),
  max_tokens: z.int().positive(),
  system: blocksOf(text).default([]),
  tools: z
    .array(
      z.object({ name: z.string(), input_schema: z.looseObject({ type: z.literal('object') }) }),
    )
    .default([]),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: blocksOf(block) })),
});

/** The Messages API. A script sees its requests in the same terms as any other. */
export const ANTHROPIC: Protocol = {
  path: '/v1/messages',
  keyOf: (request) => request.get('x-api-key'),

  read(body) {
    const { model, system, tools, messages } = messagesRequest.parse(body);
    const request = {
      model,
      tools: tools.map(({ name, input_schema: parameters }) => ({
        function: { name, parameters },
      })),
      messages: [
        { role: 'system' as const, content: system, tool_calls: [] },
        ...messages.flatMap(({ role, content }) =>
          role === 'assistant' ? fromAssistant(content) : fromUser(content),
        ),
      ],
    };
    return new Chat(request, { api: 'anthropic', tokens: tokensIn(body) });
  },

  refusal: ({ status, message }) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),

  stream(chat, { text, calls = [] }) {
    const { model, tokens } = chat;
    const blocks: [start: object, ...deltas: object[]][] = [
      [
        { type: 'thinking', thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: THOUGHT },
        { type: 'signature_delta', signature: signatureOf(THOUGHT) },
      ],
    ];
    if (text)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text },
      ]);
    for (const call of calls) {
      blocks.push([
        { type: 'tool_use', id: chat.newCallId(), name: call.tool, input: {} },
        ...argumentPieces(call).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
      ]);
    }

    const usage = { input_tokens: tokens, output_tokens: 1 };
    const message = { id: randomUUID(), type: 'message', role: 'assistant', model, usage };
    return {
      content: [
        event('message_start', { message: { ...message, content: [] } }),
        ...blocks.flatMap(([start, ...deltas], index) => [
          event('content_block_start', { index, content_block: start }),
          ...deltas.map((delta) => event('content_block_delta', { index, delta })),
          event('content_block_stop', { index }),
        ]),
      ],
      ending: [
        event('message_delta', {
          delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: tokensIn([text, calls]) },
        }),
        event('message_stop', {}),
      ],
    };
  },
};

function event(type: string, data: object): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
}

function signatureOf(thinking: string): string {
  return createHash('sha256').update(thinking).digest('base64');
}

/** Thinking counts only where the API wants it: ahead of everything else in the reply. */
function fromAssistant(blocks: Block[]): WireMessage {
  const [first] = blocks;
  return {
    role: 'assistant',
    content: blocks.filter((one) => one.type === 'text'),
    reasoning_content: first?.type === 'thinking' ? first.thinking : undefined,
    tool_calls: blocks
      .filter((one) => one.type === 'tool_use')
      .map(({ id, name, input }) => ({ id, function: { name, arguments: JSON.stringify(input) } })),
  };
}

/** Order is kept, so that a result which comes after text is seen as out of place. */
function fromUser(blocks: Block[]): WireMessage[] {
  return blocks.map((one) =>
    one.type === 'tool_result'
      ? { role: 'tool', tool_call_id: one.tool_use_id, content: one.content, tool_calls: [] }
      : { role: 'user', content: [one], tool_calls: [] },
  );
}
