import { schedule } from '../effects/effect.js';
import { record, reviseAssignment, update } from '../tickets/state.js';
import type { TicketState } from '../types/ticket-state.js';
import { inTurns, type Waiter } from './turns.js';

/** Describes a disk that is nearly full. */
export interface DiskShortage {
  folder: string;
  of: 'megabytes' | 'files';
  free: number;
  needed: number;
}

/** Describes a live executor replica that takes work. */
export interface LiveReplica {
  name: string;
  lease: string;
  pool: string | null;
  slots: number;
  held: number;
  /** A replica that is short of disk keeps its running Tickets, and is given no others. */
  shortage?: DiskShortage | null;
  /** It still runs the first release, during an upgrade. */
  outdated?: boolean;
}

export interface Grant {
  ticketId: number;
  host: LiveReplica;
}

/**
 * Grants slots to the waiters in turn. Each Ticket runs in its repository's pool. A person's
 * message may use one slot beyond capacity, which all the pools share.
 */
export function planGrants(
  replicas: LiveReplica[],
  waiters: Waiter[],
  cap: number | null,
): Grant[] {
  const all = replicas.map((host) => ({ ...host }));
  const pools = Map.groupBy(all, ({ pool }) => pool);
  const free = (some: LiveReplica[]): number => total(some, 'slots') - total(some, 'held');

  return inTurns(waiters).flatMap((waiter) => {
    const pool = (pools.get(waiter.pool) ?? []).filter((host) => canStart(host, waiter));
    const underCap = (cap ?? Infinity) - total(all, 'held');
    const hasRoom = underCap > 0 && free(pool) > 0;
    const extraIsFree = underCap >= 0 && [pool, ...pools.values()].every((one) => free(one) >= 0);
    if (!hasRoom && !(waiter.slotPriority === 'person' && extraIsFree)) return [];
    const host = place(pool, waiter);
    if (!host) return [];
    host.held += 1;
    return [{ ticketId: waiter.id, host }];
  });
}

export function grant(state: TicketState, host: LiveReplica, now: Date): TicketState {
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

function canStart({ shortage, outdated }: LiveReplica, { needsUpgrade }: Waiter): boolean {
  return !shortage && !(outdated && needsUpgrade);
}

function total(replicas: LiveReplica[], field: 'slots' | 'held'): number {
  return replicas.reduce((sum, host) => sum + host[field], 0);
}

/**
 * Prefers the replica that has the directory, if it has a free slot. Otherwise it picks the least
 * loaded.
 */
function place(pool: LiveReplica[], waiter: Waiter): LiveReplica | undefined {
  const home = pool.find(({ name }) => name === waiter.replica);
  const [leastLoaded] = pool.toSorted(
    (one, other) => one.held / one.slots - other.held / other.slots,
  );
  const noneHasRoom = pool.every(({ held, slots }) => held >= slots);
  return home && (home.held < home.slots || (noneHasRoom && home.held === home.slots))
    ? home
    : leastLoaded;
}
