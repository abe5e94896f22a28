import { schedule } from '../effects/effect.js';
import { headingIn } from '../links/heading.js';
import { record, update } from '../tickets/state.js';
import type { Change } from '../types/change.js';
import type { Message, SendResult } from '../types/message.js';
import type { OutgoingReview } from '../types/review.js';
import type { TicketState } from '../types/ticket-state.js';

export interface MessageDraft extends Pick<Message, 'kind' | 'text'> {
  to: Pick<Message, 'threadId' | 'replyTo'>;
  choices?: string[];
  review?: OutgoingReview;
}

export function compose(
  draft: MessageDraft & Pick<Message, 'id' | 'ticketId'>,
  now: Date,
  /** The message is sent in order with this Ticket's. */
  inLineWith = draft.ticketId,
): Change[] {
  const { id, ticketId, kind, to, text, choices = [], review = null } = draft;
  const { threadId, replyTo } = to;
  const unsent = { sentAt: null, url: null, droppedAt: null, dropReason: null, dropCodes: null };
  const group = inLineWith === null ? threadId : `${inLineWith} ${threadId}`;
  return [
    {
      type: 'message',
      row: {
        id,
        ticketId,
        kind,
        threadId,
        replyTo,
        text,
        choices,
        review,
        createdAt: now,
        ...unsent,
      },
    },
    schedule({ kind: 'reply', key: id, group, replica: null, payload: { messageId: id } }),
  ];
}

export function nextMessageId({ ticket }: TicketState): string {
  return `ticket-${ticket.id}.${ticket.messageCount + 1}`;
}

/** In the Thread that linked Tickets share, their messages keep one order, behind the one acknowledgement. */
export function say(state: TicketState, draft: MessageDraft, now: Date): TicketState {
  const { id: ticketId, mandate } = state.ticket;
  const heading = headingIn(draft.to.threadId, state.ticket);
  const linked = heading ? (mandate.linked ?? []) : [];
  const text =
    heading && draft.kind !== 'acknowledgement' ? `${heading}\n\n${draft.text}` : draft.text;
  const messageCount = state.ticket.messageCount + 1;
  const changes = compose(
    { ...draft, text, id: nextMessageId(state), ticketId },
    now,
    Math.min(ticketId, ...linked),
  );
  return record(update(state, { messageCount }), ...changes);
}

export function afterSending(message: Message, sending: SendResult, now: Date): Change {
  const result = sending.sent
    ? { sentAt: now, url: sending.url }
    : { droppedAt: now, dropReason: sending.reason, dropCodes: sending.reasonCodes ?? null };
  return { type: 'message', row: { ...message, ...result } };
}
