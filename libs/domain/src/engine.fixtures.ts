import * as domain from './index.js';
import { MemoryStore, SENDERS } from './store.fixtures.js';
import { CONTEXT, incomingTrigger, HOST, ISSUE, NOW } from './ticket.fixtures.js';

export const WORK = {
  action: 'accept',
  title: 'Fix',
  shortName: 'fix',
  scope: 'Fix it.',
  language: 'en',
  message: 'On it.',
};
export const ASSESSMENT = {
  verdicts: [{ rule: 'copy', matches: true, reason: 'A typo.' }],
  evidence: 'please fix',
  target: 'specified',
  designDecisionOpen: false,
};

/**
 * Runs the engine's handlers on rows in memory, so that a test can follow the rules through many
 * steps.
 */
export class MemoryEngine extends MemoryStore {
  count = 0;

  constructor(thread = ISSUE) {
    super();
    this.home = thread.id;
    this.apply([{ type: 'thread', row: thread }]);
  }

  get context() {
    return {
      ...CONTEXT,
      policy: this.policy,
      maxOpenTickets: this.maxOpenTickets,
      now: new Date(NOW.getTime() + (this.count += 1) * 1000),
    };
  }

  /** Applies a rule that returns a state, or an answer with one. */
  rule(ticketId, rule) {
    const { context } = this;
    const result = rule(this.state(ticketId), context);
    if (result.ok !== false) this.apply(domain.changesOf(result.state ?? result, context.now));
    return result;
  }

  read(thread, all, binding = null) {
    const followers = this.all('subscription', { threadId: thread.id }).map(
      ({ ticketId }) => ticketId,
    );
    const concerned = this.all('ticket').filter(
      ({ id, shortName }) =>
        followers.includes(id) || shortName === domain.claimedShortName(thread),
    );
    const tickets = concerned.map(({ id }) => this.state(id));
    this.apply(
      domain.applyEvent(
        { thread, triggers: all, tickets, binding, gateContext: this.gateContext(thread.id) },
        this.context,
      ),
    );
  }

  /** Returns the Trigger's id. */
  hears(from, { threadId = this.home, ...fields } = {}) {
    const id = `trigger-${(this.count += 1)}`;
    const one = incomingTrigger({
      id,
      threadId,
      sender: SENDERS[from],
      listed: this.listed.includes(from),
      ...fields,
    });
    this.read(this.get('thread', threadId) ?? { ...ISSUE, id: threadId }, [this.withBars(one)]);
    const withdrawn = this.get('trigger', one.detail.withdraws);
    if (withdrawn) this.apply(domain.cancelIfUndecided(withdrawn, this.running(threadId), NOW));
    return id;
  }

  /**
   * Runs the Thread's assessment Effect, if it has one, up to the model call. Returns the running
   * Eval.
   */
  triage(threadId = this.home) {
    if (this.evalsDue.delete(threadId)) {
      const triggers = this.toTriage(threadId).map((trigger) => ({
        ...this.withBars(trigger),
        listed: this.listed.includes(trigger.sender.id),
      }));
      const thread = {
        threadId,
        running: this.running(threadId),
        triggers,
        ownerships: this.all('ownership'),
        requesters: this.requesters(),
        newEvalId: this.all('eval').length + 1,
      };
      this.apply(
        domain.triage(
          {
            ...thread,
            gateContext: this.gateContext(threadId),
            resumable: this.resumable(threadId),
            followers: this.all('subscription', { threadId, contextOnly: false })
              .map(({ ticketId }) => this.state(ticketId))
              .filter(({ ticket }) => !ticket.outcome),
          },
          this.context,
        ).changes,
      );
    }
    return this.running(threadId);
  }

  decide(proposal, threadId = this.home, evaluation = this.triage(threadId)) {
    const resumable = this.resumable(threadId);
    const evalContext = {
      evaluation,
      thread: this.get('thread', threadId),
      batch: evaluation.triggerIds.map((id) => this.get('trigger', id)),
      named: this.get('ticket', proposal.ticketId) ? this.state(proposal.ticketId) : null,
      resumable: resumable?.state.ticket.id === proposal.ticketId ? resumable : null,
      threadHasTicket: this.all('subscription', { threadId }).length > 0,
      repositories: this.repositories,
      requesters: this.requesters(),
      pullRequest: this.pullRequestFacts(threadId, proposal),
      newTicketId: this.all('ticket').length + 1,
      notebook: {
        isEnabled: this.takesLessons,
        known: this.all('lesson'),
        newIds: [1, 2, 3].map((step) => this.all('lesson').length + step),
      },
      spanning: {
        permits: Object.keys(SENDERS).flatMap((senderId) =>
          this.repositories
            .filter((name) => !this.barred[senderId]?.includes(name))
            .map((repository) => ({ senderId, named: repository, repository })),
        ),
        ticketIds: [1, 2, 3].map((step) => this.all('ticket').length + step),
      },
      linked: proposal.withLinked
        ? this.get('ticket', proposal.ticketId).mandate.linked.map((id) => this.state(id))
        : [],
    };
    const decided = domain.decide(
      evalContext,
      { triggerIds: domain.undecided(evaluation), reason: 'Because.', ...proposal },
      this.context,
    );
    if (decided.ok) this.apply(decided.changes);
    if (decided.undecided?.length === 0 && this.toTriage(threadId).length > 0)
      this.evalsDue.add(threadId);
    return decided;
  }

  evaluateAgain(id) {
    const stored = this.withBars(this.get('trigger', id));
    const trigger = { ...stored, listed: this.listed.includes(stored.sender.id) };
    const facts = {
      gateContext: this.gateContext(trigger.threadId),
      withdrawnIds: this.withdrawnIds(),
    };
    const answer = domain.evaluateAgain(trigger, facts, this.policy);
    if (answer.ok) this.apply(answer.changes);
    return answer;
  }

  accepts(from = 'maintainer', threadId = this.home) {
    this.hears(from, { threadId, addressed: true });
    return this.decide(WORK, threadId).ticketId;
  }

  changePolicy({ listed = this.listed, scope = this.scope, ...policy }) {
    Object.assign(this, {
      listed,
      scope,
      policy: { ...this.policy, ...policy, version: this.policy.version + 1 },
    });
    for (const { threadId } of this.all('eval', { outcome: null })) this.evalsDue.add(threadId);
  }

  /** Grants the slot if it is awaited, and has the model respond to every Input. */
  works(id = 1) {
    if (this.get('ticket', id).slot === 'awaited')
      this.rule(id, (state, { now }) => domain.grant(state, HOST, now));
    for (const input of this.state(id).unanswered)
      if (!input.gathering) this.answered.add(input.id);
  }

  reports(id, status, question = null) {
    return this.rule(id, (state, context) =>
      domain.applyReport(
        state,
        {
          status,
          summary: `It is ${status}.`,
          question,
          withdrawQuestion: false,
          unpushedCommits: 0,
        },
        context,
      ),
    );
  }

  endsTurn(id = 1, end = { how: 'finished', lastWords: '' }) {
    this.rule(id, (state, { now }) => domain.endTurn(state, end, now));
  }

  /** Runs one whole turn, and ends it with this Report if one is given. */
  turn(status, id = 1) {
    this.works(id);
    if (status) this.reports(id, status);
    this.endsTurn(id);
  }

  handsBack(ticketId, triggerId) {
    return this.rule(ticketId, (state) =>
      domain.handBack(state, this.get('ownership', `${ticketId},${triggerId}`) ?? null),
    );
  }

  /** Pushes, and opens a pull request from the Ticket's branch. Returns its Thread's id. */
  opensPull(id = 1) {
    this.rule(id, (state) => domain.notePush(state, 'head'));
    const number = this.all('thread').length + 1;
    const pullRequest = {
      number,
      url: `pull/${number}`,
      state: 'open',
      headBranch: this.get('ticket', id).branch,
      headCommit: 'head',
      closedAt: null,
    };
    this.read({ ...ISSUE, id: `pull-${number}`, kind: 'pull-request', number, pullRequest }, [], {
      openedBy: 'agent',
      received: [],
    });
    return `pull-${number}`;
  }

  changePull(threadId, fields) {
    const thread = this.get('thread', threadId);
    this.read(
      {
        ...thread,
        pullRequest: {
          ...thread.pullRequest,
          closedAt: fields.state ? this.context.now.toISOString() : null,
          ...fields,
        },
      },
      [],
    );
  }

  checks(threadId, verdict, head = this.get('thread', threadId).pullRequest.headCommit) {
    const failures =
      verdict === 'failed' ? [{ name: 'test', url: '', log: '', failsOnBase: false }] : [];
    return this.hears('CI', {
      threadId,
      text: '',
      ...(verdict === 'conflict'
        ? { kind: 'conflict', detail: { head } }
        : { kind: 'ci', detail: { ci: { head, failures } } }),
    });
  }
}

/** Ticket 1 awaits review on the pull request `pull`. */
export function inReview(thread = ISSUE) {
  const engine = new MemoryEngine(thread);
  engine.accepts();
  engine.works();
  const pull = engine.opensPull();
  engine.turn('ready');
  return { engine, pull, ticket: () => engine.get('ticket', 1) };
}
