import {
  STAGE_LABELS,
  type Assignment,
  type Input,
  type Mandate,
  type Message,
  type PullRequest,
  type Report,
  type Ticket,
  type TicketState,
  type Tie,
} from '#domain';
import {
  executorSessionId,
  followedThreads,
  TABLES,
  ticketSpend,
  unreadInputs,
  type Db,
} from '#store';

type Shown =
  | 'id'
  | 'title'
  | 'shortName'
  | 'repository'
  | 'branch'
  | 'stage'
  | 'outcome'
  | 'slot'
  | 'replica'
  | 'triggerId'
  | 'createdAt'
  | 'updatedAt'
  | 'endedAt';

export interface TicketSummary extends Pick<Ticket, Shown> {
  stageLabel: string | null;
  threadIds: string[];
  pullRequests: (Pick<PullRequest, 'number' | 'url' | 'state'> & { tie: Tie })[];
}

export interface TicketDetail extends TicketSummary {
  sessionId: string;
  mandate: Mandate;
  question: Ticket['question'];
  assignments: Assignment[];
  inputs: (Input & { read: boolean })[];
  reports: Report[];
  messages: Message[];
  usage: Awaited<ReturnType<typeof ticketSpend>>;
}

export async function ticketSummaries(db: Db, tickets: Ticket[]): Promise<TicketSummary[]> {
  const following = await followedThreads(
    db,
    tickets.map(({ id }) => id),
  );
  return tickets.map((ticket) =>
    summarise(
      ticket,
      following.filter(({ subscription }) => subscription.ticketId === ticket.id),
    ),
  );
}

export async function ticketDetail(db: Db, ticket: Ticket): Promise<TicketDetail> {
  const ticketId = ticket.id;
  const inOrder = { where: { ticketId }, order: { number: 'ASC' } } as const;
  const unread = new Set((await unreadInputs(db, ticketId)).map(({ id }) => id));
  const sessionId = executorSessionId(ticketId);
  return {
    ...summarise(ticket, await followedThreads(db, [ticketId])),
    sessionId,
    mandate: ticket.mandate,
    question: ticket.question,
    assignments: await db.find(TABLES.assignment, inOrder),
    inputs: (await db.find(TABLES.input, inOrder)).map((input) => ({
      ...input,
      read: !input.gathering && !unread.has(input.id),
    })),
    reports: await db.find(TABLES.report, inOrder),
    messages: await db.find(TABLES.message, { where: { ticketId }, order: { createdAt: 'ASC' } }),
    usage: await ticketSpend(db, ticketId),
  };
}

function summarise(ticket: Ticket, following: TicketState['following']): TicketSummary {
  const {
    id,
    title,
    shortName,
    repository,
    branch,
    stage,
    outcome,
    slot,
    replica,
    triggerId,
    createdAt,
    updatedAt,
    endedAt,
  } = ticket;
  return {
    ...{
      id,
      title,
      shortName,
      repository,
      branch,
      stage,
      outcome,
      slot,
      replica,
      triggerId,
      createdAt,
      updatedAt,
      endedAt,
    },
    stageLabel: stage && STAGE_LABELS[stage],
    threadIds: following.map(({ thread }) => thread.id),
    pullRequests: following.flatMap(({ subscription: { tie }, thread: { pullRequest } }) =>
      tie && pullRequest
        ? [{ number: pullRequest.number, url: pullRequest.url, state: pullRequest.state, tie }]
        : [],
    ),
  };
}
