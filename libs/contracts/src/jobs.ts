import { z } from 'zod';
import type { Failure } from '#domain';

/** During a rolling upgrade, a job of another version waits for a worker that knows it. */
export const JOB_VERSION = 1;

const version = z.literal(JOB_VERSION);

export const eventJob = z.object({ version, eventId: z.string() });
export type EventJob = z.infer<typeof eventJob>;

export const effectJob = z.object({ version, effectId: z.string(), generation: z.int() });
export type EffectJob = z.infer<typeof effectJob>;

export const commandJob = z.object({
  version,
  name: z.string(),
  key: z.string(),
  actor: z.string(),
  body: z.unknown(),
  /** The channel on which the sender waits for the answer, if it does. */
  replyTo: z.string().nullable(),
});
export type CommandJob = z.infer<typeof commandJob>;

export type CommandReply = { key: string; answer: unknown } | ({ key: string } & Failure);
