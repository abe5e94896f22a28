import { z } from 'zod';
import type { Failure } from '#domain';

/** During a rolling upgrade, a worker does the jobs of earlier versions, and leaves those of later ones. */
export const JOB_VERSION = 2;

/**
 * An engine of version 1 would fail on newer kinds of event, and drop a command's newer fields, such
 * as the wish for a plan. So it must leave those jobs. An Effect's job keeps its version, or a
 * replica that is not yet upgraded could not start the Tickets that it is given.
 */
export const EFFECT_JOB_VERSION = 1;

const version = z.int().max(JOB_VERSION);
const earlierJob = z.object({ version: z.int().lt(JOB_VERSION) });

/**
 * Says whether a job is from an earlier version. No later worker will understand such a job better
 * than this one.
 */
export function isEarlierJob(data: unknown): boolean {
  return earlierJob.safeParse(data).success;
}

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
  /** The sender waits for the answer on this channel, if it waits at all. */
  replyTo: z.string().nullable(),
});
export type CommandJob = z.infer<typeof commandJob>;

export type CommandReply = { key: string; answer: unknown } | ({ key: string } & Failure);
