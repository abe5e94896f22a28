import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { verify } from '@octokit/webhooks-methods';
import { z } from 'zod';
import { optional, readEnvironment, type Variable } from '#contracts';
import { formatRepository } from '../contract/repository-ref.js';
import type { RawEvent } from '../contract/source.js';
import type { Delivery, WebhookReceiver } from '../contract/webhook.js';
import type { CommitEvent, ItemEvent } from './activity.js';
import { threadId } from './threads.js';

export class MalformedEvent extends Error {}

export interface ForgeWebhook {
  source: string;
  secret: Variable<string | undefined>;
  /** The names of the headers that say what the event is, and which delivery. */
  headers: { event: string; delivery: string };
  /** Gives null for an event that is not used, and throws `MalformedEvent` for one that cannot be read. */
  parse: (event: RawEvent) => ItemEvent | CommitEvent | null;
}

/** Receives a webhook that is signed with its secret in `X-Hub-Signature-256`. */
export function signedReceiver(env: NodeJS.ProcessEnv, webhook: ForgeWebhook): WebhookReceiver {
  const { secret } = readEnvironment(env, { secret: optional(webhook.secret) });
  const { name: variable } = webhook.secret;
  const forged = (reason: string): Delivery => ({ verdict: 'forged', reason });
  return async (headers, bytes) => {
    if (!secret) return forged(`Webhooks are off. Set ${variable} to take them.`);
    const signature = headers['x-hub-signature-256'];
    if (!signature)
      return forged(`X-Hub-Signature-256 is missing. Give the webhook the secret in ${variable}.`);
    // Only the text that was verified is read afterwards. The library refuses to look at an empty one.
    const text = bytes.toString();
    return text !== '' && (await verify(secret, text, String(signature)))
      ? deliveryOf(webhook, headers, text)
      : forged(`The signature is wrong. The webhook's secret must be the one in ${variable}.`);
  };
}

/** Reads a request that has been verified. */
export function deliveryOf(
  webhook: ForgeWebhook,
  headers: IncomingHttpHeaders,
  text: string,
): Delivery {
  const { source, parse } = webhook;
  const name = headers[webhook.headers.event.toLowerCase()];
  if (typeof name !== 'string')
    return { verdict: 'malformed', reason: `${webhook.headers.event} is missing.` };

  // A webhook can be set to send a form instead of JSON.
  const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  const body = Buffer.from((isForm ? new URLSearchParams(text).get('payload') : null) ?? text);
  let about: string | undefined;
  let scope: string;
  try {
    const event = parse({ name, body });
    if (!event) return { verdict: 'unused' };
    scope = formatRepository({ forge: source, name: event.repository.full_name }).toLowerCase();
    if ('subject' in event)
      about = threadId(source, event.repository.id, event.subject.number, event.subject.sign);
  } catch (error) {
    if (error instanceof MalformedEvent) return { verdict: 'malformed', reason: error.message };
    throw error;
  }

  // The delivery id is not signed, so by itself it must not be able to pass one event off as another.
  const delivery = createHash('sha256')
    .update(`${String(headers[webhook.headers.delivery.toLowerCase()])} ${name} `)
    .update(body)
    .digest('hex');
  return { verdict: 'event', event: { source, delivery, name, body, threadId: about }, scope };
}

const anyObject = z.looseObject({});

export function parseObject(body: Buffer): Record<string, unknown> {
  try {
    return anyObject.parse(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    throw new MalformedEvent('The body is not a JSON object.');
  }
}

/** `what` names the kind of event, for the error. */
export function parseAs<Event>(what: string, schema: z.ZodType<Event>, payload: unknown): Event {
  const parsed = schema.safeParse(payload);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw new MalformedEvent(`The body is not a ${what} event. ${problems.join('; ')}`);
}
