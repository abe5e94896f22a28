import { refuse, type Answer } from '../change.js';
import { trustOf } from '../follow-ups/deliver.js';
import type { Trigger } from '../intake/trigger.js';
import type { TicketState } from '../tickets/state.js';
import { say } from './message.js';

/** The Executor answers a person where their message came from. Bots get no reply to feed on. */
export function reply(
  state: TicketState,
  trigger: Trigger | null,
  text: string,
  now: Date,
): Answer<{ state: TicketState }> {
  if (!trigger?.ticketIds.includes(state.ticket.id)) {
    return refuse(
      'This Ticket received no message with that id. Use the id of a <message> that you were given.',
    );
  }
  if (trustOf(state.ticket, trigger) !== 'person') {
    return refuse(`${trigger.sender.name} is a bot or an outsider, and gets no reply.`);
  }
  return { ok: true, state: say(state, { kind: 'answer', to: trigger, text }, now) };
}
