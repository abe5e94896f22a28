import type { TicketState } from '#domain';
import { TABLES } from '#store';
import type { Transaction } from '../transactions/transaction.js';

/** Locks a Ticket, with those linked to it if they are wanted. Links never change, so they are read first. */
export async function lockNamed(
  tx: Transaction,
  id: number,
  { withLinked }: { withLinked?: boolean },
): Promise<{ named: TicketState | null; linked: TicketState[] }> {
  const known = withLinked ? await tx.db.findOneBy(TABLES.ticket, { id }) : null;
  const states = await tx.lockTickets([id, ...(known?.mandate.linked ?? [])]);
  return {
    named: states.find(({ ticket }) => ticket.id === id) ?? null,
    linked: states.filter(({ ticket }) => ticket.id !== id),
  };
}
