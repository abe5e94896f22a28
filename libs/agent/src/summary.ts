import { contentText, normalizeContext } from '@earendil-works/pi-ai';
import { streamSimple } from '@earendil-works/pi-ai/api/openai-completions';
import type { Usage } from '#contracts';
import { usageOf } from './messages.js';
import { ModelError, type Model } from './model.js';

export interface Summarising {
  model: Model;
  instructions: string;
  text: string;
  signal: AbortSignal;
}

/** One model call, with no tools and no history. */
export async function summarise({
  model,
  instructions,
  text,
  signal,
}: Summarising): Promise<{ text: string; usage: Usage }> {
  const context = normalizeContext({
    systemPrompt: instructions,
    messages: [{ role: 'user', content: text, timestamp: 0 }],
  });
  const reply = await streamSimple(model.wire.model, context, {
    ...model.wire.options,
    signal,
  }).result();
  signal.throwIfAborted();
  if (reply.stopReason === 'error') throw new ModelError(reply, model);
  return { text: contentText(reply.content), usage: usageOf(reply) };
}
