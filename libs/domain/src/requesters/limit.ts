import { decline } from '../intake/admission.js';
import { because } from '../reasons/reason.js';
import type { Change } from '../types/change.js';
import type { Context } from '../types/policy.js';
import type { Explained } from '../types/reason.js';
import type { RequesterLoad } from '../types/requester.js';
import type { Sender, Trigger } from '../types/trigger.js';

/** Describes a request that is refused because its sender has too many Tickets open. */
export interface OverLimit {
  why: Explained;
  limit: number;
  /** The sender has been told of the limit, and has been refused without a break since. */
  told: boolean;
  changes: Change[];
}

/**
 * Returns null if the sender may have another Ticket. Someone who is not among `requesters` has no
 * limit.
 */
export function overLimit(
  { id, name }: Sender,
  requesters: RequesterLoad[],
  { maxOpenTickets: limit, remindAfterMs, now }: Context,
): OverLimit | null {
  const load = requesters.find((requester) => requester.id === id);
  if (!load || limit === null || load.open < limit) return null;
  return {
    why: because('gate.over-limit', { name, open: load.open, limit }),
    limit,
    told: load.refusedAt !== null && now.getTime() - load.refusedAt.getTime() < remindAfterMs,
    // Each refusal extends the silence, so a flood gets one explanation however long it lasts.
    changes: [{ type: 'requester', row: { id, refusedAt: now } }],
  };
}

/** Counts how many more Tickets the sender may have. */
export function roomFor(
  { id }: Sender,
  requesters: RequesterLoad[],
  { maxOpenTickets: limit }: Context,
): number {
  const load = requesters.find((requester) => requester.id === id);
  return load && limit !== null ? Math.max(0, limit - load.open) : Infinity;
}

/**
 * Refuses, with no Eval, the waiting Triggers of people at their limit. A request still goes to the
 * Router until its sender has been told, since it may be a question or a stop, and the explanation
 * needs their language. Inferred work is refused in silence, and so counts as no telling.
 */
export function refuseOverLimit(
  triggers: Trigger[],
  requesters: RequesterLoad[],
  context: Context,
): { triggers: Trigger[]; changes: Change[] } {
  const changes: Change[] = [];
  const screened = triggers.map((trigger) => {
    const over = trigger.awaitsEval ? overLimit(trigger.sender, requesters, context) : null;
    const explicit = trigger.strength === 'explicit';
    if (!over || !(explicit ? over.told : context.policy.mode === 'auto')) return trigger;
    if (explicit) changes.push(...over.changes);
    return decline({ ...trigger, decision: 'refuse' }, 'rejected', over.why);
  });
  return { triggers: screened, changes };
}
