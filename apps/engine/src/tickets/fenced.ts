import { holdsEpoch, refuse, type Answer, type TicketState } from '#domain';
import type { Transaction } from '../transactions/transaction.js';

/** Applies a rule on an Executor's behalf, if its epoch is still the Ticket's. */
export async function applyFenced(
  tx: Transaction,
  { ticketId, epoch }: { ticketId: number; epoch: number },
  rule: (state: TicketState) => Answer<{ state: TicketState }>,
): Promise<Answer> {
  const state = await tx.lockTicket(ticketId);
  if (!state || !holdsEpoch(state.ticket, epoch))
    return refuse('This Executor no longer runs the Ticket.');
  const outcome = rule(state);
  if (!outcome.ok) return outcome;
  await tx.save(outcome.state);
  return { ok: true };
}
