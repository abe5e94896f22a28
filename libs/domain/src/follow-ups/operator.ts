import { unrouted, type Heard } from '../intake/trigger.js';
import type { Thread } from '../intake/thread.js';
import { record, subscribe, subscriptionTo, type TicketState } from '../tickets/state.js';
import { handOver } from './deliver.js';

/** A message for one Ticket alone, from the admin API. Its answer comes back on that Thread. */
export function writeTo(state: TicketState, thread: Thread, heard: Heard, now: Date): TicketState {
  const { id } = state.ticket;
  const following = subscriptionTo(state, thread.id) ? state : subscribe(state, thread, null, now);
  const row = {
    ...unrouted(heard, 'delivered', `Delivered to Ticket ${id}.`, now),
    ticketIds: [id],
  };
  return handOver(record(following, { type: 'trigger', row }), 'follow-up', [heard], now);
}
