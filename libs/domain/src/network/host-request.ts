// The Executor asks for hosts with a question. Only this code decides whether the answer opens them.
import { addInput } from '../follow-ups/input.js';
import { isInOtherRepository, isNotForAgent } from '../follow-ups/trust.js';
import { headingIn } from '../links/heading.js';
import { phrases } from '../messages/phrases.js';
import { isBarred } from '../requesters/barred.js';
import { record, update } from '../tickets/state.js';
import type { Question } from '../types/report.js';
import type { TicketState } from '../types/ticket-state.js';
import type { HostRequest, Ticket } from '../types/ticket.js';
import type { IncomingTrigger } from '../types/trigger.js';
import { readConsent } from './consent.js';

const HOST_OPENED = 'host.open';

/** The host's own words come first, so that nothing the model writes can hide or recast them. */
export function hostQuestion({ language }: Ticket, hosts: string[], reason: string): Question {
  const { mayReach, yesOrNo } = phrases(language);
  return { text: `${mayReach(listed(hosts))}\n\n${reason}`, choices: [...yesOrNo] };
}

/** Attaches the request to the question that a Report has just asked. */
export function requestHosts(
  before: TicketState,
  asked: TicketState,
  hosts: string[],
  now: Date,
): TicketState {
  const { question } = asked.ticket;
  const postedIn = asked.changes
    .slice(before.changes.length)
    .flatMap((change) => (change.type === 'message' ? change.row.threadId : []));
  const earlier = before.ticket.question?.hostRequest;
  // A question that is already open is not posted again.
  const hostRequest =
    earlier && postedIn.length === 0
      ? { ...earlier, hosts }
      : { hosts, threadIds: [asked.ticket.threadId, ...postedIn], askedAt: now.toISOString() };
  return update(asked, { question: question && { ...question, hostRequest } });
}

/**
 * While hosts are asked for, each reply and Report of the Executor says so. Otherwise it could ask
 * something harmless, and have the yes open them.
 */
export function withHostReminder({ question, language }: Ticket, text: string): string {
  const hosts = question?.hostRequest?.hosts;
  return hosts ? `${phrases(language).stillAsking(listed(hosts))}\n\n${text}` : text;
}

/**
 * Opens the hosts if a listed person says yes where they were asked for. An operator sees the
 * question on the Ticket itself. The Executor is told the result in any case.
 */
export function answerHostRequest(
  state: TicketState,
  trigger: IncomingTrigger,
  now: Date,
  { fromOperator = false } = {},
): TicketState {
  const { id, question, openedHosts } = state.ticket;
  const request = question?.hostRequest;
  const { sender } = trigger;
  if (!question || !request || !mayOpenHosts(state.ticket, trigger)) return state;
  if (!fromOperator && !isReplyTo(request, trigger)) return state;

  const { hosts } = request;
  const tell = (next: TicketState, text: string): TicketState =>
    addInput(next, { kind: 'network', trust: 'host', wakes: false, text }, now);
  const consent = readConsent(trigger.text, hosts, headingIn(trigger.threadId, state.ticket));
  if (consent === 'unclear')
    return tell(
      state,
      `The next message is not a plain yes, so ${listed(hosts)} cannot be reached yet. A plain yes would still allow it.`,
    );

  const answered = update(state, { question: { ...question, hostRequest: undefined } });
  if (consent === 'no')
    return tell(answered, `The answer is no: ${listed(hosts)} cannot be reached. Do without.`);
  const opened = record(
    update(answered, { openedHosts: [...new Set([...openedHosts, ...hosts])] }),
    {
      type: 'audit',
      actor: `person:${sender.name}`,
      action: HOST_OPENED,
      subjects: [`ticket ${id}`, ...hosts.map((host) => `host ${host}`), `trigger ${trigger.id}`],
    },
  );
  return tell(opened, `The answer is yes: your commands can now reach ${listed(hosts)}.`);
}

/** In another repository's Thread, only the requester is known to be listed for this one. */
function mayOpenHosts(ticket: Ticket, trigger: IncomingTrigger): boolean {
  const { sender, listed } = trigger;
  if (isInOtherRepository(ticket, trigger) && sender.id !== ticket.mandate.requester.id)
    return false;
  return sender.kind === 'human' && listed && !isBarred(trigger, ticket.repository);
}

function isReplyTo({ threadIds, askedAt }: HostRequest, trigger: IncomingTrigger): boolean {
  // Platforms give times in whole seconds.
  const askedInSecond = Math.floor(Date.parse(askedAt) / 1000) * 1000;
  return (
    trigger.kind === 'comment' &&
    threadIds.includes(trigger.threadId) &&
    trigger.occurredAt.getTime() >= askedInSecond &&
    !isNotForAgent(trigger)
  );
}

function listed(hosts: string[]): string {
  return hosts.map((host) => `\`${host}\``).join(', ');
}
