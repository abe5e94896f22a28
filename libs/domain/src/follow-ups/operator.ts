import { deliveredTo } from '../intake/admission.js';
import type { Thread } from '../intake/thread.js';
import { unrouted, type Heard } from '../intake/trigger.js';
import { record, subscribe, subscriptionTo, type TicketState } from '../tickets/state.js';
import { addInput } from './input.js';
import { own } from './ownership.js';

/** A message for one Ticket alone, from the admin API. Its answer comes back on that Thread. */
export function writeTo(state: TicketState, thread: Thread, heard: Heard, now: Date): TicketState {
  const ids = [state.ticket.id];
  const following = subscriptionTo(state, thread.id) ? state : subscribe(state, thread, {}, now);
  const row = {
    ...unrouted(heard, 'delivered', deliveredTo(ids), now),
    ticketIds: ids,
    ownerIds: ids,
  };
  const owning = own(record(following, { type: 'trigger', row }), row);
  return addInput(
    owning,
    { kind: 'follow-up', triggerIds: [heard.id], trust: 'person', wakes: true },
    now,
  );
}
