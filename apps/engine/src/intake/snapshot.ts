import { IsNull } from 'typeorm';
import { repositorySettings } from '#contracts';
import {
  applyEvent,
  automaticRequest,
  cancelIfUndecided,
  claimedShortName,
  isRouted,
  updateThread,
  type IncomingTrigger,
} from '#domain';
import type { ThreadSnapshot } from '#platforms';
import { TABLES, ticketsConcerned, triggersById } from '#store';
import { supersedeObservedIn } from '../evals/supersede.js';
import { watchForLessons } from '../lessons/watch.js';
import type { Transaction } from '../transactions/transaction.js';
import { gateContextOf } from './gate-context.js';

/**
 * Locks a Thread and the Tickets that it concerns, and stores the changes that its snapshot causes.
 */
export async function applySnapshot(
  tx: Transaction,
  { thread: seen, triggers: all, openedBy }: ThreadSnapshot,
): Promise<void> {
  const before = await tx.ensureThread(seen);
  const thread = updateThread(before, seen);
  const shortName = openedBy && claimedShortName(thread);
  const [fresh, concerned] = await Promise.all([
    notYetRouted(tx, all),
    ticketsConcerned(tx.db, thread.id, shortName),
  ]);
  const request =
    openedBy === 'listed' &&
    repositorySettings(await tx.settings(), thread.repository).reviewNewPullRequests &&
    automaticRequest({ before, thread }, fresh, tx.now);
  const triggers = request ? [...fresh, ...(await notYetRouted(tx, [request]))] : fresh;

  const tickets = await tx.lockTickets(concerned);

  const mayBind = openedBy && tickets.some(({ ticket }) => ticket.shortName === shortName);
  const received = mayBind
    ? await tx.db.find(TABLES.trigger, {
        where: { threadId: thread.id },
        order: { receivedAt: 'ASC', kind: 'ASC', occurredAt: 'ASC' },
      })
    : [];
  const binding = mayBind ? { openedBy, received: received.filter(isRouted) } : null;

  await tx.apply(
    applyEvent(
      { thread, triggers, tickets, binding, gateContext: await gateContextOf(tx, thread) },
      await tx.context(),
    ),
  );
  await cancelWithdrawn(tx, thread.id, triggers);
  await watchForLessons(tx, { before, thread }, triggers);
}

/**
 * Returns the Triggers that have not been routed. It leaves out an edit of a message that already
 * addressed the agent. The caller must hold the Thread's lock, or two copies of an event could both
 * pass.
 */
export async function notYetRouted(
  tx: Transaction,
  triggers: IncomingTrigger[],
): Promise<IncomingTrigger[]> {
  const ids = triggers.flatMap(({ id, detail }) => [id, detail.amends ?? []].flat());
  const known = await triggersById(tx.db, ids);
  return triggers.filter(
    ({ id, detail }) =>
      !known.some((trigger) => trigger.id === id && isRouted(trigger)) &&
      ![...known, ...triggers].some(
        (original) => original.id === detail.amends && original.addressed,
      ),
  );
}

async function cancelWithdrawn(
  tx: Transaction,
  threadId: string,
  triggers: IncomingTrigger[],
): Promise<void> {
  for (const request of await triggersById(
    tx.db,
    triggers.flatMap(({ detail }) => detail.withdraws ?? []),
  )) {
    if (request.threadId !== threadId) continue;
    await tx.apply(
      cancelIfUndecided(
        request,
        await tx.db.findOneBy(TABLES.eval, { threadId, endedAt: IsNull() }),
        tx.now,
      ),
    );
    await supersedeObservedIn(tx, threadId);
  }
}
