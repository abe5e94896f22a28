import { mayOwn } from '../follow-ups/ownership.js';
import { because, explained } from '../reasons/reason.js';
import { withBars } from '../requesters/barred.js';
import { latestEnded, resumesAtOnce } from '../tickets/resume.js';
import type { Policy } from '../types/policy.js';
import type { Trigger } from '../types/trigger.js';
import { applyGate, deliveredTo, type GateContext } from './admission.js';
import type { Admission } from './gate.js';
import { isMessage, unrouted } from './trigger.js';

// A trial puts a stored Trigger through the Gate twice: under the saved settings, and under a draft.

/** Holds what one version of the settings makes of a Trigger's Thread. */
export interface TrialSide {
  policy: Policy;
  context: GateContext;
  /** These repositories have allowlists of their own, and so could bar a sender. */
  ownAllowlists: string[];
}

/** Says how a sender stands with the allowlists. Only a platform can tell. */
export interface Membership {
  listed: boolean;
  barredFrom: string[];
}

/** Returns what would become of a stored Trigger if it arrived now, in its Thread as that was. */
export function retrial(
  stored: Trigger,
  { listed, barredFrom }: Membership,
  { policy, context }: TrialSide,
): Admission {
  const text = isUnreadable(stored) ? 'Erased.' : stored.text;
  const incoming = withBars({ ...stored, text, listed }, barredFrom);
  const fresh = unrouted(incoming, 'pending', explained(stored), stored.receivedAt);
  const gated = applyGate(fresh, context, policy);

  // A person's message skips the Gate if a Ticket that was then open would own it.
  const owners = context.tickets.filter(
    (ticket) =>
      (ticket.endedAt === null || ticket.endedAt > stored.receivedAt) &&
      mayOwn(ticket, fresh, policy),
  );
  if (gated.disposition !== 'filtered' && owners.length > 0)
    return { strength: 'explicit', why: deliveredTo(owners.map(({ id }) => id)) };
  // The Gate rejects an unlisted requester, but they may still resume their own Ticket.
  const ended = gated.disposition === 'rejected' && latestEnded(context.tickets);
  if (ended && resumesAtOnce(ended, gated, policy))
    return { strength: 'explicit', why: because('trigger.may-resume', { ticket: ended.id }) };

  const { strength, admission: reason, admissionCodes: reasonCodes } = gated;
  return {
    strength: strength ?? 'reject',
    why: explained(reason === null ? gated : { reason, reasonCodes }),
  };
}

/**
 * Returns false if the two sides agree however the sender stands, so that no platform need be asked.
 * With `sameLists`, the sender stands the same on both.
 */
export function mayDiffer(
  stored: Trigger,
  [before, after]: [TrialSide, TrialSide],
  { sameLists }: { sameLists: boolean },
): boolean {
  const bars = [...before.ownAllowlists, ...after.ownAllowlists];
  const memberships = [true, false].flatMap((listed) =>
    (bars.length > 0 ? [[], bars] : [[]]).map((barredFrom) => ({ listed, barredFrom })),
  );
  const strengthsOn = (side: TrialSide): string[] =>
    memberships.map((membership) => retrial(stored, membership, side).strength);
  const [was, would] = [strengthsOn(before), strengthsOn(after)];
  return sameLists
    ? was.some((strength, at) => strength !== would[at])
    : new Set([...was, ...would]).size > 1;
}

/** The Gate rejects a message that says nothing, and an erased one may have said nothing. */
export function isUnreadable(stored: Trigger): boolean {
  return stored.detail.erased === true && isMessage(stored) && !stored.addressed;
}
