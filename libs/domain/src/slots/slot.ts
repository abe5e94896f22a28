import { schedule } from '../effects/effect.js';
import type { Input } from '../follow-ups/input.js';
import { record, update, type TicketState } from '../tickets/state.js';
import type { Ticket } from '../tickets/ticket.js';

/** Whether the Executor that was started under this epoch is still the Ticket's only one. */
export function holdsEpoch(ticket: Ticket, epoch: number): boolean {
  return ticket.slot === 'held' && ticket.epoch === epoch;
}

export function wakingInputs({ unanswered }: TicketState): Input[] {
  return unanswered.filter((input) => input.wakes && !input.gathering);
}

/** Gets waking Inputs read: by the Executor that runs, or else by asking for a slot. */
export function wake(state: TicketState, now: Date): TicketState {
  const { slot, slotSince } = state.ticket;
  const inputs = wakingInputs(state);
  if (inputs.length === 0 || state.ticket.overBudget) return state;
  if (slot === 'held') return nudge(state, state.ticket);

  const forPerson = inputs.some(({ kind, trust }) => kind !== 'mandate' && trust === 'person');
  return update(state, {
    slot: 'awaited',
    slotPriority: forPerson ? 'person' : 'ordinary',
    slotSince: slot === 'awaited' ? slotSince : now,
  });
}

/** Has the Executor under this grant look at its Ticket: for new Inputs, or to find itself revoked. */
function nudge(state: TicketState, { id: ticketId, epoch, replica }: Ticket): TicketState {
  return record(
    state,
    schedule({
      kind: 'delivery',
      key: `${ticketId}.${epoch}`,
      group: String(ticketId),
      replica,
      payload: { ticketId, epoch },
    }),
  );
}

/** Takes the slot from an Executor that may still be running, and tells it so. */
export function revoke(state: TicketState, now: Date): TicketState {
  const freed = freeSlot(state, now);
  return state.ticket.slot === 'held' ? nudge(freed, state.ticket) : freed;
}

/** Gives up the slot, or the place in line for one. That revokes the epoch. */
export function freeSlot(state: TicketState, now: Date): TicketState {
  const freed = update(state, { slot: 'none', slotSince: now, lease: null, deliveryFailed: false });
  return record(freed, {
    type: 'cancel-effects',
    kinds: ['launch', 'delivery'],
    group: String(state.ticket.id),
  });
}
