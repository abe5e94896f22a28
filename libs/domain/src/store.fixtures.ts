import * as domain from './index.js';
import { ISSUE, POLICY, SCOPE } from './ticket.fixtures.js';

export const SENDERS = Object.fromEntries(
  ['maintainer', 'reviewer', 'outsider', 'linter', 'stranger-bot', 'CI'].map((id, index) => [
    id,
    { id, name: id, kind: index < 3 ? 'human' : 'bot' },
  ]),
);

const KEYS = {
  assignment: ['ticketId', 'number'],
  report: ['ticketId', 'number'],
  subscription: ['ticketId', 'threadId'],
  ownership: ['ticketId', 'triggerId'],
};

/** Holds the settings and the rows in memory, and answers the queries that the engine makes. */
export class MemoryStore {
  policy = POLICY;
  scope = SCOPE;
  listed = ['maintainer', 'reviewer', 'linter'];
  /** Gives, for a sender, the repositories whose own allowlists lack them. */
  barred = {};
  /** A chat can ask for work in these. */
  repositories = ['demo/shop', 'demo/outlet'];
  maxOpenTickets = null;
  takesLessons = true;
  /** These Threads have a stored assessment Effect. */
  evalsDue = new Set();
  answered = new Set();
  tables = {};

  all(type, where = {}) {
    const fields = Object.entries(where);
    return [...(this.tables[type]?.values() ?? [])].filter((row) =>
      fields.every(([name, value]) => row[name] === value),
    );
  }

  get(type, id) {
    return this.tables[type]?.get(String(id));
  }

  said() {
    return this.all('message').map(({ text }) => text);
  }

  apply(changes) {
    for (const change of changes) {
      if (change.row)
        (this.tables[change.type] ??= new Map()).set(
          (KEYS[change.type] ?? ['id']).map((name) => change.row[name]).join(),
          change.row,
        );
      if (change.type === 'unsubscribe')
        this.tables.subscription.delete(`${change.ticketId},${change.threadId}`);
      if (change.effect?.kind === 'assessment') this.evalsDue.add(change.effect.payload.threadId);
    }
  }

  state(ticketId) {
    return {
      ticket: this.get('ticket', ticketId),
      assignment: this.all('assignment', { ticketId }).at(-1),
      following: this.all('subscription', { ticketId }).map((subscription) => ({
        subscription,
        thread: this.get('thread', subscription.threadId),
      })),
      unanswered: this.all('input', { ticketId }).filter(({ id }) => !this.answered.has(id)),
      owned: this.all('ownership', { ticketId, state: 'open' }),
      changes: [],
    };
  }

  gateContext(threadId) {
    const tickets = this.all('subscription', { threadId, contextOnly: false }).map(({ ticketId }) =>
      this.get('ticket', ticketId),
    );
    const decisions = this.all('eval', { threadId, outcome: 'decided' }).at(-1)?.decisions ?? [];
    const thread = this.get('thread', threadId);
    return {
      tickets,
      asked: decisions.find(({ asked }) => asked)?.asked ?? null,
      scopeOf: () => this.scope,
      repository: thread?.kind === 'chat' ? null : (thread ?? ISSUE).repository,
    };
  }

  requesters() {
    return Object.keys(SENDERS).map((id) => ({
      id,
      refusedAt: this.get('requester', id)?.refusedAt ?? null,
      open: this.all('ticket', { outcome: null }).filter(
        ({ mandate }) => mandate.requester.id === id,
      ).length,
    }));
  }

  withBars(trigger) {
    return domain.withBars(trigger, this.barred[trigger.sender.id] ?? []);
  }

  resumable(threadId) {
    const ticket = domain.latestEnded(this.gateContext(threadId).tickets);
    const request = ticket && this.get('trigger', ticket.triggerId);
    const basis = request && {
      request: this.withBars(request),
      listed: this.listed.includes(request.sender.id),
      scope: this.scope,
      repositoryIsListenedTo: true,
      chatExcludesRepository: !this.repositories.includes(ticket.repository),
    };
    return ticket ? { state: this.state(ticket.id), basis } : null;
  }

  running(threadId) {
    return this.all('eval', { threadId, outcome: null })[0] ?? null;
  }

  toTriage(threadId) {
    const givenUp = ({ id, ownerIds }) =>
      ownerIds.some((ticketId) =>
        /handed-back|released/.test(this.get('ownership', `${ticketId},${id}`).state),
      );
    return this.all('trigger', { threadId }).filter(
      (trigger) => trigger.awaitsEval || givenUp(trigger),
    );
  }

  pullRequestFacts(askedIn, { pullRequest: number }) {
    const thread = number ? this.get('thread', `pull-${number}`) : this.get('thread', askedIn);
    const threadId = thread?.id;
    const reviewer = this.gateContext(threadId).tickets.find(
      ({ kind, outcome }) => kind === 'review' && !outcome,
    );
    return {
      thread: thread?.pullRequest ? thread : null,
      reviewerId: reviewer?.id ?? null,
      wasReviewed: this.all('review', { threadId }).length > 0,
    };
  }

  withdrawnIds() {
    return this.all('trigger').flatMap(({ detail }) => detail.withdraws ?? []);
  }
}
