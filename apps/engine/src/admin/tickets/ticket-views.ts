import { In, type DataSource } from 'typeorm';
import { rowId, type ticketDetailView, type ticketView } from '#contracts';
import {
  because,
  explanationOf,
  referenceOf,
  STAGE_LABELS,
  whyEnded,
  whyNoRetry,
  type Ticket,
  type TicketState,
} from '#domain';
import {
  executorSessionId,
  followedThreads,
  rows,
  TABLES,
  ticketSpend,
  unreadInputs,
  type Db,
} from '#store';
import { evalViews } from '../evals/eval-views.js';
import type { View } from '../http/described.js';
import { refusal } from '../http/errors.js';
import { messageViews, threadViews } from '../threads/thread-views.js';
import { triggerViews } from '../triggers/trigger-views.js';
import { ticketEvidence } from './ticket-evidence.js';
import { ticketNetwork } from './ticket-network.js';
import { ticketReviews } from './ticket-reviews.js';

export async function ticketNamed(db: Db, name: string): Promise<Ticket> {
  const ticket = await db.findOneBy(TABLES.ticket, { id: rowId.safeParse(name).data ?? 0 });
  if (!ticket) throw refusal(404, because('missing.ticket', { id: name }));
  return ticket;
}

export async function ticketViews(db: Db, ids: string[]): Promise<View<typeof ticketView>[]> {
  const tickets = await db.findBy(TABLES.ticket, { id: In(ids) });
  const following = await followedThreads(db, ids.map(Number));
  const newest = await rows<{ id: number; summary: string }>(
    db,
    `SELECT t.id, r.summary FROM tickets t JOIN reports r ON r.ticket_id = t.id AND r.number = t.report_count
     WHERE t.id = ANY ($1)`,
    [ids],
  );
  return tickets.map((ticket) =>
    summarise(
      ticket,
      following.filter(({ subscription }) => subscription.ticketId === ticket.id),
      newest.find(({ id }) => id === ticket.id),
    ),
  );
}

/**
 * Reads from one snapshot, so that the stage agrees with the Reports and Inputs shown beside it.
 */
export function ticketDetail(
  database: DataSource,
  name: string,
): Promise<View<typeof ticketDetailView>> {
  return database.transaction('REPEATABLE READ', async (db) => {
    const ticket = await ticketNamed(db, name);
    const ticketId = ticket.id;
    const inOrder = { where: { ticketId }, order: { number: 'ASC' } } as const;
    const unread = new Set((await unreadInputs(db, ticketId)).map(({ id }) => id));
    const inputs = await db.find(TABLES.input, inOrder);
    const reports = await db.find(TABLES.report, inOrder);
    const triggers = await triggerViews(db, [
      ticket.triggerId,
      ...inputs.flatMap(({ triggerIds }) => triggerIds),
    ]);
    const following = await followedThreads(db, [ticketId]);
    const summary = summarise(ticket, following, reports.at(-1));
    return {
      ...summary,
      sessionId: executorSessionId(ticketId),
      linked: (await ticketViews(db, summary.linkedIds.map(String))).sort((a, b) => a.id - b.id),
      mandate: mandateView(ticket.mandate),
      assignments: (await db.find(TABLES.assignment, inOrder)).map((assignment) => ({
        ...assignment,
        endExplanation:
          assignment.endReason === null
            ? null
            : explanationOf(whyEnded(assignment.endReason, ticket.repository)),
      })),
      inputs: inputs.map((input) => ({
        ...input,
        read: !input.gathering && !unread.has(input.id),
      })),
      reports,
      ...(await ticketEvidence(db, ticket, following)),
      reviews: await ticketReviews(db, ticketId),
      messages: await messageViews(db, { ticketId }),
      triggers,
      evals: await evalViews(db, [
        ticket.mandate.evalId,
        ...triggers.flatMap(({ evalId }) => evalId ?? []),
      ]),
      threads: await threadViews(db, summary.threadIds),
      ...(await ticketNetwork(db, ticket)),
      usage: await ticketSpend(db, ticketId),
    };
  });
}

function mandateView({
  basisCodes,
  ...mandate
}: Ticket['mandate']): View<typeof ticketDetailView>['mandate'] {
  return {
    ...mandate,
    basisExplanation: explanationOf({ reason: mandate.basis, reasonCodes: basisCodes }),
  };
}

function summarise(
  ticket: Ticket,
  following: TicketState['following'],
  newestReport: { summary: string } | undefined,
): View<typeof ticketView> {
  return {
    id: ticket.id,
    kind: ticket.kind,
    title: ticket.title,
    shortName: ticket.shortName,
    repository: ticket.repository,
    branch: ticket.branch,
    stage: ticket.stage,
    stageLabel: ticket.stage && STAGE_LABELS[ticket.stage],
    outcome: ticket.outcome,
    slot: ticket.slot,
    replica: ticket.replica,
    requester: ticket.mandate.requester.name,
    question: ticket.question,
    summary: newestReport?.summary ?? null,
    canRetry: !ticket.outcome && !whyNoRetry(ticket),
    triggerId: ticket.triggerId,
    threadIds: following.map(({ thread }) => thread.id),
    linkedIds: ticket.mandate.linked ?? [],
    pullRequests: following.flatMap(({ subscription: { tie }, thread }) => {
      if (!tie || !thread.pullRequest) return [];
      const { number, url, state } = thread.pullRequest;
      return [{ number, reference: referenceOf(thread), url, state, tie }];
    }),
    createdAt: ticket.createdAt,
    updatedAt: ticket.updatedAt,
    endedAt: ticket.endedAt,
  };
}
