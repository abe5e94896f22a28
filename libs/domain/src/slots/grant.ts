import { schedule } from '../effects/effect.js';
import { record, reviseAssignment, update, type TicketState } from '../tickets/state.js';
import type { Ticket } from '../tickets/ticket.js';

/** A live executor replica that takes work. */
export interface Host {
  name: string;
  lease: string;
  slots: number;
  held: number;
}

export type Waiter = Pick<Ticket, 'id' | 'slotPriority' | 'slotSince' | 'replica'>;

export interface Grant {
  ticketId: number;
  host: Host;
}

/** People first, then whoever has waited longest. A person may use one slot beyond capacity. */
export function planGrants(hosts: Host[], waiters: Waiter[], cap: number | null): Grant[] {
  const pool = hosts.map((host) => ({ ...host }));
  const total = (field: 'slots' | 'held'): number =>
    pool.reduce((sum, host) => sum + host[field], 0);
  const capacity = Math.min(total('slots'), cap ?? Infinity);

  return waiters.toSorted(inLine).flatMap((waiter) => {
    if (total('held') >= capacity + (waiter.slotPriority === 'person' ? 1 : 0)) return [];
    const host = place(pool, waiter);
    if (!host) return [];
    host.held += 1;
    return [{ ticketId: waiter.id, host }];
  });
}

export function grant(state: TicketState, host: Host, now: Date): TicketState {
  const { id: ticketId, inputCount } = state.ticket;
  const epoch = state.ticket.epoch + 1;
  const holding = update(state, {
    slot: 'held',
    slotSince: now,
    replica: host.name,
    lease: host.lease,
    epoch,
    inputsAtGrant: inputCount,
  });
  const started = state.assignment.startedAt
    ? holding
    : reviseAssignment(holding, { startedAt: now });
  return record(
    started,
    schedule({
      kind: 'launch',
      key: `${ticketId}.${epoch}`,
      group: String(ticketId),
      replica: host.name,
      payload: { ticketId, epoch },
    }),
  );
}

function inLine(one: Waiter, other: Waiter): number {
  const rank = (waiter: Waiter): number => (waiter.slotPriority === 'person' ? 0 : 1);
  return (
    rank(one) - rank(other) ||
    one.slotSince.getTime() - other.slotSince.getTime() ||
    one.id - other.id
  );
}

/** The replica that has the directory if it has room, else the least loaded. */
function place(pool: Host[], waiter: Waiter): Host | undefined {
  const home = pool.find(({ name }) => name === waiter.replica);
  const [freest] = pool.toSorted((one, other) => one.held / one.slots - other.held / other.slots);
  const noneHasRoom = pool.every(({ held, slots }) => held >= slots);
  return home && (home.held < home.slots || (noneHasRoom && home.held === home.slots))
    ? home
    : freest;
}
