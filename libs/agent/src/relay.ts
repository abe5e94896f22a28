import { calculateCost } from '@earendil-works/pi-ai';
import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { Usage } from '#contracts';
import type { Model } from './model.js';

const count = z.number().nullish().catch(null);
const counts = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_cache_hit_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish().catch(null),
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const counted = z.object({
  usage: counts.nullish(),
  message: z.object({ usage: counts }).optional(),
});

/** Where a client of this model's API posts, below the provider's address. */
export function endpointOf({ wire }: Model): '/v1/messages' | '/chat/completions' {
  return wire.model.api === 'anthropic-messages' ? '/v1/messages' : '/chat/completions';
}

/**
 * Sends a request that another program wrote, with our key. It goes to this model whichever it
 * names, and must be answered with its usage, so that the price is the one that budgets count.
 */
export function relay(
  model: Model,
  { body, headers }: { body: Record<string, unknown>; headers: Headers },
  signal: AbortSignal,
): Promise<Response> {
  const endpoint = endpointOf(model);
  const { key, model: described } = model.wire;
  const isAnthropic = endpoint === '/v1/messages';
  const usage = !isAnthropic && body.stream ? { stream_options: { include_usage: true } } : {};
  return fetch(described.baseUrl + endpoint, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...Object.fromEntries([...headers].filter(([name]) => name.startsWith('anthropic-'))),
      ...(isAnthropic ? { 'x-api-key': key } : { authorization: `Bearer ${key}` }),
    },
    body: JSON.stringify({ ...body, ...usage, model: model.name }),
    redirect: 'error',
    signal,
  });
}

/** Reads a relayed reply to its end. A stream gives its counts in several events, of which the later win. */
export async function relayedUsage({ wire }: Model, reply: Response): Promise<Usage> {
  const documents: string[] = [];
  const text = await reply.text();
  if (reply.headers.get('content-type')?.includes('event-stream'))
    createParser({ onEvent: ({ data }) => documents.push(data) }).feed(text);
  else documents.push(text);

  const all = documents
    .filter((document) => document.includes('"usage"'))
    .map((document) => counted.parse(JSON.parse(document)))
    .flatMap(({ usage, message }) => usage ?? message?.usage ?? []);
  const last = (of: (one: z.infer<typeof counts>) => number | null | undefined): number =>
    all.map(of).findLast((value) => typeof value === 'number') ?? 0;

  const cacheRead = last(
    (one) =>
      one.cache_read_input_tokens ??
      one.prompt_tokens_details?.cached_tokens ??
      one.prompt_cache_hit_tokens,
  );
  const cacheWrite = last((one) => one.cache_creation_input_tokens);
  // OpenAI's count of the input includes what was cached, and Anthropic's does not.
  const input = last(
    (one) => one.input_tokens ?? (one.prompt_tokens && one.prompt_tokens - cacheRead),
  );
  const output = last((one) => one.output_tokens ?? one.completion_tokens);
  const inputTokens = input + cacheRead + cacheWrite;
  const tokens = { input, output, cacheRead, cacheWrite };
  const { total: cost } = calculateCost(wire.model, {
    ...tokens,
    totalTokens: inputTokens + output,
    cost: { ...tokens, total: 0 },
  });
  return { inputTokens, cachedTokens: cacheRead, outputTokens: output, cost };
}
