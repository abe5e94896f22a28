import { expect, it } from 'vitest';
import { ASSESSMENT, MemoryEngine, WORK } from '../engine.fixtures.js';
import { acceptObserved, checkMandate, dismissObserved, supersedeObserved } from '../index.js';
import { SCOPE } from '../ticket.fixtures.js';

/** Records a "would accept" for each of `count` messages, all in Eval 1. */
function observed(count = 1) {
  const engine = new MemoryEngine();
  engine.changePolicy({ mode: 'observe', scope: { ...SCOPE, hears: 'everything' } });
  const ids = Array.from({ length: count }, () => engine.hears('maintainer'));
  for (const id of ids) engine.decide({ ...WORK, triggerIds: [id], assessment: ASSESSMENT });

  const read = () => ({
    evaluation: engine.get('eval', 1),
    batch: ids.map((id) => engine.get('trigger', id)),
  });
  const applied = (answer) => (engine.apply(answer.changes ?? []), answer);
  const accept = (triggerId, listens = true) => {
    const evalContext = {
      ...read(),
      thread: engine.get('thread', engine.home),
      requesters: engine.requesters(),
      newTicketId: engine.all('ticket').length + 1,
    };
    const choice = { actor: 'ada', triggerId };
    return applied(
      acceptObserved(evalContext, choice, { isListenedTo: () => listens }, engine.context),
    );
  };
  const actions = () => {
    const history = {
      withdrawnIds: engine.withdrawnIds(),
      subscriptions: engine.all('subscription'),
    };
    engine.apply(supersedeObserved(read(), history));
    return read().evaluation.decisions.map(({ action }) => action);
  };
  return {
    engine,
    ids,
    accept,
    actions,
    dismiss: () => applied(dismissObserved(read(), { actor: 'ada' })),
  };
}

it('opens one Ticket for a "would accept", whose Mandate holds while the mode stays observe', () => {
  const { engine, ids, accept } = observed();
  accept();
  expect(accept().reason).toContain('ada accepted it');
  const [ticket, ...more] = engine.all('ticket');
  const request = engine.get('trigger', ids[0]);
  expect([ticket.mandate, more, engine.said()]).toMatchObject([
    { rules: ['copy'], acceptedBy: 'ada' },
    [],
    ['On it.'],
  ]);
  expect(request.reason).toBe('Accepted as Ticket 1: ada accepted it. Because.');
  const basis = { request, listed: true, scope: engine.scope, repositoryIsListenedTo: true };
  expect(checkMandate(ticket, basis, engine.policy).ok).toBe(true);
});

it('accepts what an earlier release observed, in the language of the request', () => {
  const { engine, ids, accept } = observed();
  delete engine.get('eval', 1).decisions[0].draft;
  engine.get('trigger', ids[0]).text = '这里有错别字';
  accept();
  expect(engine.said()).toEqual(['我来处理：Fix']);
});

it('says nothing to anyone of what is dismissed, and lets it be evaluated again', () => {
  const { engine, ids, accept, dismiss, actions } = observed();
  dismiss();
  expect([accept().ok, actions(), engine.said()]).toEqual([false, ['dismissed'], []]);
  expect(engine.evaluateAgain(ids[0]).ok).toBe(true);
});

it("settles an Eval's pieces of work one at a time", () => {
  const { ids, accept, actions } = observed(2);
  expect(accept().reason).toContain(ids.join(', '));
  accept(ids[1]);
  expect(actions()).toEqual(['would-accept', 'accept']);
});

it('keeps a "would accept" that cannot be accepted now', () => {
  const { engine, accept, actions } = observed();
  expect(accept(undefined, false).reason).toContain('no longer listened to');
  engine.accepts('maintainer', 'elsewhere');
  engine.tables.subscription.clear();
  engine.maxOpenTickets = 1;
  expect([accept().reason, actions()]).toEqual([
    expect.stringContaining('has 1 open'),
    ['would-accept'],
  ]);
});

it.each([
  ['is evaluated again', (engine, id) => engine.evaluateAgain(id)],
  [
    'is deleted',
    (engine, withdraws) => engine.hears('maintainer', { kind: 'withdrawn', detail: { withdraws } }),
  ],
  ['gets a Ticket by a mention', (engine) => engine.accepts()],
])('sets a "would accept" aside when its request %s', (_when, happen) => {
  const { engine, ids, actions } = observed();
  expect(actions()).toEqual(['would-accept']);
  happen(engine, ids[0]);
  expect(actions()).toEqual(['superseded']);
});

it('evaluates no deleted request again, and sends the Router none that the Gate still rejects', () => {
  const engine = new MemoryEngine();
  const deleted = engine.hears('maintainer', { addressed: true });
  engine.hears('maintainer', { kind: 'withdrawn', detail: { withdraws: deleted } });
  expect(engine.evaluateAgain(deleted).reason).toContain('was deleted');

  const rejected = engine.hears('outsider', { addressed: true });
  engine.evaluateAgain(rejected);
  expect(engine.get('trigger', rejected)).toMatchObject({
    disposition: 'rejected',
    awaitsEval: false,
  });
  engine.listed = ['outsider'];
  engine.evaluateAgain(rejected);
  expect(engine.decide(WORK).ticketId).toBe(1);
});
