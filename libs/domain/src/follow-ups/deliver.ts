import { isMessage, type Heard } from '../intake/trigger.js';
import { subscriptionTo, type TicketState } from '../tickets/state.js';
import type { Ticket } from '../tickets/ticket.js';
import { gather } from './gather.js';
import { addInput, type Trust } from './input.js';

export interface DeliveryContext {
  now: Date;
  /** How long a reviewer must be quiet before their inline comments are handed over. */
  quietMs: number;
}

export function trustOf(
  { mandate: { requester } }: Ticket,
  { sender, listed }: Pick<Heard, 'sender' | 'listed'>,
): Trust {
  if (sender.kind === 'bot') return listed ? 'listed-bot' : 'bot';
  return listed || sender.id === requester.id ? 'person' : 'outsider';
}

/** A person's message is the Ticket's to deal with, and so does not meet the Gate. */
export function owns(state: TicketState, heard: Heard): boolean {
  const subscription = subscriptionTo(state, heard.threadId);
  return (
    subscription?.contextOnly === false &&
    trustOf(state.ticket, heard) === 'person' &&
    isMessage(heard) &&
    !isForOthers(heard)
  );
}

/** Makes a Trigger on a followed Thread into an Input. */
export function deliver(state: TicketState, heard: Heard, context: DeliveryContext): TicketState {
  const trust = trustOf(state.ticket, heard);
  const input = {
    kind: 'follow-up' as const,
    triggerIds: [heard.id],
    trust,
    wakes: wakes(state, heard, trust),
  };
  return heard.kind === 'inline-comment' || heard.kind === 'review'
    ? gather(state, heard, input, context)
    : addInput(state, { ...input, gathering: null }, context.now);
}

/** Gives the Executor people's Triggers that the Router decided are this Ticket's. */
export function handOver(
  state: TicketState,
  kind: 'mandate' | 'follow-up',
  triggers: Heard[],
  now: Date,
): TicketState {
  const triggerIds = triggers.map(({ id }) => id);
  return addInput(state, { kind, triggerIds, trust: 'person', wakes: true, gathering: null }, now);
}

function wakes(state: TicketState, heard: Heard, trust: Trust): boolean {
  if (!isMessage(heard)) {
    const onOriginIssue =
      heard.threadId === state.ticket.threadId && !subscriptionTo(state, heard.threadId)?.tie;
    return heard.kind === 'closed' && trust === 'person' && onOriginIssue;
  }
  // A person who opens the Ticket's pull request is describing it, not asking for anything.
  if (heard.kind === 'opened' && !heard.addressed) return false;
  return (trust === 'person' || trust === 'listed-bot') && !isForOthers(heard);
}

function isForOthers({ addressed, mentionsOthers }: Heard): boolean {
  return mentionsOthers && !addressed;
}
