import type { Ticket } from '../types/ticket.js';

/** Describes a Ticket that awaits a slot. */
export interface Waiter extends Pick<Ticket, 'id' | 'slotPriority' | 'slotSince' | 'replica'> {
  pool: string | null;
  requester: string;
  /** Counts the slots that the requester's Tickets hold. */
  requesterHolds: number;
  /** One of the requester's Tickets was last given a slot at this time. */
  requesterServedAt: Date | null;
  /** A replica of the first release could not do this Ticket. */
  needsUpgrade?: boolean;
}

/**
 * Puts waiters in the order in which they get slots. People's messages come first. After that,
 * requesters take turns: whoever would hold the fewest slots goes first, and among those, whoever
 * was served longest ago. One requester's Tickets go longest waiting first.
 */
export function inTurns(waiters: Waiter[]): Waiter[] {
  const lines = Map.groupBy(waiters.toSorted(byWait), ({ pool, requester }) =>
    JSON.stringify([pool, requester]),
  );
  return [...lines.values()]
    .flatMap((line) =>
      line.map((waiter, ahead) => ({ waiter, share: waiter.requesterHolds + ahead })),
    )
    .sort(
      (one, other) =>
        rank(one.waiter) - rank(other.waiter) ||
        one.share - other.share ||
        servedAt(one.waiter) - servedAt(other.waiter) ||
        byWait(one.waiter, other.waiter),
    )
    .map(({ waiter }) => waiter);
}

function byWait(one: Waiter, other: Waiter): number {
  return (
    rank(one) - rank(other) ||
    one.slotSince.getTime() - other.slotSince.getTime() ||
    one.id - other.id
  );
}

function rank({ slotPriority }: Waiter): number {
  return slotPriority === 'person' ? 0 : 1;
}

function servedAt({ requesterServedAt }: Waiter): number {
  return requesterServedAt?.getTime() ?? 0;
}
