import { holdsEpoch, refuse, type Answer } from '#domain';
import type { Rule, Transaction } from '../transactions/transaction.js';

/** Applies a rule on an Executor's behalf, if its epoch is still the Ticket's. */
export function applyFenced(
  tx: Transaction,
  { ticketId, epoch }: { ticketId: number; epoch: number },
  rule: Rule,
): Promise<Answer> {
  return tx.applyRule(ticketId, (state, context) =>
    holdsEpoch(state.ticket, epoch)
      ? rule(state, context)
      : refuse('This Executor no longer runs the Ticket.'),
  );
}
