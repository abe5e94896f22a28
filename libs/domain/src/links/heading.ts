import { inlineCode } from '../messages/markdown.js';
import type { Ticket } from '../types/ticket.js';

/**
 * Linked Tickets share the request's Thread, so each starts its messages there with its repository.
 * Returns null anywhere else.
 */
export function headingIn(threadId: string, ticket: Ticket): string | null {
  return ticket.mandate.linked && threadId === ticket.threadId
    ? inlineCode(ticket.repository)
    : null;
}
