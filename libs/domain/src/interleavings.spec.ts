import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ASSESSMENT, MemoryEngine, WORK } from './engine.fixtures.js';
import { SENDERS } from './store.fixtures.js';
import * as domain from './index.js';
import { NOW, RULE, SCOPE } from './ticket.fixtures.js';

const pick = (items, index) => items[index % items.length];
const running = (engine, index) => pick(engine.all('ticket', { slot: 'held' }), index)?.id;
const openPull = (engine, index) =>
  pick(
    engine.all('thread').filter(({ pullRequest }) => pullRequest?.state === 'open'),
    index,
  )?.id;
const aThread = (engine, index) =>
  pick([...engine.all('thread').map(({ id }) => id), 'another issue'], index);

/** Each step takes three arbitrary numbers, and does nothing if it does not apply. */
const STEPS = {
  message(engine, thread, sender, how) {
    const kind = pick(
      ['comment', 'comment', 'comment', 'review', 'inline-comment', 'closed'],
      how >> 2,
    );
    engine.hears(
      pick(['maintainer', 'maintainer', 'reviewer', 'outsider', 'linter', 'stranger-bot'], sender),
      {
        threadId: aThread(engine, thread),
        kind,
        addressed: how % 2 === 0 && kind !== 'closed',
        mentionsOthers: how % 7 === 0,
      },
    );
  },
  route(engine, thread, action, which) {
    const threadId = pick(
      [...engine.evalsDue, ...engine.all('eval', { outcome: null }).map((one) => one.threadId)],
      thread,
    );
    // A Router in the middle of a turn continues through a pause, and does not know of a new
    // Policy.
    const evaluation =
      engine.running(threadId) ?? (threadId && !engine.paused && engine.triage(threadId));
    if (!evaluation) return;
    const assessment = pick(
      [ASSESSMENT, ASSESSMENT, undefined, { ...ASSESSMENT, evidence: null }],
      which,
    );
    const ticketId = pick(engine.all('ticket'), which)?.id ?? 99;
    const proposals = [
      { ...WORK, assessment },
      { ...WORK, assessment },
      { action: 'ignore' },
      { action: 'answer', message: 'Which?', asks: true },
      { action: 'attach', ticketId, message: 'Noted.' },
      { action: 'stop', ticketId },
    ];
    const triggerIds =
      which % 3 === 0 ? [pick(evaluation.triggerIds, which >> 2)] : domain.undecided(evaluation);
    engine.decide({ ...pick(proposals, action), triggerIds }, threadId, evaluation);
  },
  triage: (engine, thread) =>
    !engine.paused && engine.triage(pick([...engine.evalsDue], thread) ?? engine.home),
  work(engine, index) {
    const ticket = pick(
      engine.all('ticket', { outcome: null }).filter(({ slot }) => slot !== 'none'),
      index,
    );
    if (ticket && !engine.paused) engine.works(ticket.id);
  },
  act(engine, index, action, which) {
    const id = running(engine, index);
    if (!id) return;
    const owned = pick(engine.all('ownership', { ticketId: id }), which)?.triggerId;
    const thread = engine.get('thread', aThread(engine, which));
    pick(
      [
        () => engine.handsBack(id, owned),
        () => engine.handsBack(id, owned),
        () =>
          engine.rule(id, (state, context) =>
            domain.reply(state, engine.get('trigger', owned) ?? null, 'Done.', context),
          ),
        () =>
          engine.reports(
            id,
            pick(domain.REPORT_STATUSES, which),
            which % 5 === 0 ? { text: 'Which?', choices: [] } : null,
          ),
        () => engine.opensPull(id),
        () =>
          thread && engine.rule(id, (state) => domain.follow(state, thread, which % 2 === 0, NOW)),
      ],
      action,
    )();
  },
  finish(engine, index, status, how) {
    const id = running(engine, index);
    if (!id) return;
    if (how % 8 === 0)
      return engine.rule(id, (state) => domain.recover(state, { planned: false }, NOW));
    if (how % 8 === 1) return engine.endsTurn(id, { how: 'failed', failure: 'model', detail: '' });
    if (status % 4 > 0)
      engine.reports(id, pick(['ready', 'ready', 'dropped', 'waiting', 'blocked'], status));
    engine.endsTurn(id);
  },
  close: (engine, index, how) =>
    openPull(engine, index) &&
    engine.changePull(openPull(engine, index), { state: pick(['merged', 'closed'], how) }),
  reopen(engine, index) {
    const closed = engine
      .all('thread')
      .filter(({ pullRequest }) => pullRequest?.state === 'closed');
    if (closed.length > 0) engine.changePull(pick(closed, index).id, { state: 'open' });
  },
  check: (engine, index, how) =>
    openPull(engine, index) &&
    engine.checks(openPull(engine, index), pick(['failed', 'passed', 'conflict'], how)),
  operate(engine, index, action, which) {
    const ticket = pick(engine.all('ticket', { outcome: null }), index);
    const trigger = pick(engine.all('trigger'), which);
    if (action % 3 === 0 && trigger) engine.evaluateAgain(trigger.id);
    else if (ticket)
      engine.rule(ticket.id, (state) =>
        action % 3 === 1
          ? domain.stop(state, null, NOW)
          : domain.unsubscribe(state, aThread(engine, which), NOW),
      );
  },
  pause(engine, how) {
    engine.paused = how % 3 === 0;
    if (how % 6 === 0)
      for (const { id } of engine.all('ticket', { slot: 'held' }))
        engine.endsTurn(id, { how: 'paused' });
  },
  policy(engine, mode, who, how) {
    const cells = {
      ...SCOPE.cells,
      unlistedAddressed: pick(domain.STRENGTHS, how),
      unlisted: pick(['reject', 'inferred'], how >> 2),
    };
    engine.changePolicy({
      mode: pick(['auto', 'auto', 'observe', 'off'], mode),
      listed: pick(
        [['maintainer', 'reviewer', 'linter'], ['maintainer', 'linter'], ['maintainer']],
        who,
      ),
      scope: { hears: pick(['everything', 'addressed'], who >> 2), cells },
      rules: [{ ...RULE, enabled: mode % 7 > 0 }],
    });
  },
};
const WEIGHTS = {
  message: 7,
  route: 6,
  triage: 2,
  work: 5,
  act: 5,
  finish: 4,
  close: 1,
  reopen: 1,
  check: 1,
  operate: 1,
  pause: 1,
  policy: 1,
};

/** Restates the Gate's table independently of the Gate's code. */
function isAdmissible(engine, { mandate, triggerId, threadId, id }) {
  const { sender, addressed, kind } = engine.get('trigger', triggerId);
  const { cells, hears } = engine.scope;
  const listed = engine.listed.includes(sender.id);
  if (
    kind === 'closed' ||
    mandate.requester.id !== sender.id ||
    mandate.policyVersion !== engine.policy.version
  )
    return false;
  if (mandate.strength === 'inferred') {
    const cell =
      sender.kind === 'bot'
        ? listed && 'inferred'
        : addressed
          ? cells.unlistedAddressed
          : listed
            ? cells.listed
            : cells.unlisted;
    return (
      cell === 'inferred' &&
      (addressed || hears === 'everything') &&
      engine.policy.mode === 'auto' &&
      engine.policy.rules[0].enabled
    );
  }
  if (sender.kind === 'bot') return false;
  if (addressed) return listed || cells.unlistedAddressed === 'explicit';
  const wasAsked = engine
    .all('eval', { threadId })
    .some(({ decisions }) => decisions.some(({ asked }) => asked === sender.id));
  return (
    wasAsked ||
    engine
      .all('ticket')
      .some((other) => other.id !== id && (listed || other.mandate.requester.id === sender.id))
  );
}

function breaches(engine, seen) {
  const found = [];
  for (const ticket of engine.all('ticket')) {
    const { id, stage, outcome, slot } = ticket;
    const assignments = engine.all('assignment', { ticketId: id, endedAt: null }).length;
    const sound = outcome
      ? stage === null && slot === 'none' && assignments === 0
      : stage === domain.stageOf(engine.state(id)) && assignments === 1;
    if (!sound) found.push(`Ticket ${id} has not exactly one stage or outcome`);
    if (outcome && engine.state(id).owned.length > 0)
      found.push(`Ticket ${id} has ended, and still owns a message`);
    const { wakeAt, withdrawn, debts } = ticket;
    const isAtRest = !outcome && slot === 'none' && !wakeAt && !withdrawn;
    if (isAtRest && engine.all('message', { ticketId: id }).length === 1)
      found.push(`Ticket ${id} is at rest, and has only acknowledged its request`);
    if (isAtRest && debts.some(({ kind }) => kind === 'addressed'))
      found.push(`Ticket ${id} is at rest, and has not answered a message that addressed it`);
    if (!seen.has(id) && !isAdmissible(engine, ticket))
      found.push(`Ticket ${id} rests on nothing that was admitted`);
    seen.add(id);
  }
  const openers = engine
    .all('eval')
    .flatMap(({ decisions }) =>
      decisions.flatMap(({ action, triggerIds }) => (action === 'accept' ? triggerIds : [])),
    );
  return new Set(openers).size < openers.length
    ? [...found, 'A Trigger opened two Tickets']
    : found;
}

/**
 * Once nothing is due, each of the maintainer's requests has a Decision, or a Ticket that is
 * handling it.
 */
function orphans(engine) {
  const inHand = ({ id, ownerIds }) => {
    const states = ownerIds.map((ticketId) => engine.get('ownership', `${ticketId},${id}`).state);
    return (
      states.some((state) => state === 'open' || state === 'replied') ||
      (states.length > 0 && states.every((state) => state === 'passed'))
    );
  };
  return engine
    .all('trigger', { sender: SENDERS.maintainer, addressed: true })
    .filter(
      (trigger) =>
        trigger.awaitsEval ||
        !(inHand(trigger) || (trigger.decision && trigger.ownerIds.length === 0)),
    );
}

it('keeps its promises however messages, Reports, closes, pauses and Policy changes interleave', async () => {
  const names = Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name));
  const number = fc.nat(839);
  const reached = new Set();

  const property = fc.property(
    fc.array(fc.tuple(fc.constantFrom(...names), number, number, number), {
      maxLength: 90,
      size: 'max',
    }),
    (steps) => {
      const engine = new MemoryEngine();
      const seen = new Set();
      for (const [name, ...numbers] of steps) {
        STEPS[name](engine, ...numbers);
        const found = breaches(engine, seen);
        if (found.length > 0) expect(found).toEqual([]);
      }
      for (const threadId of engine.all('eval', { outcome: null }).map((one) => one.threadId))
        engine.evalsDue.add(threadId);
      for (const threadId of engine.evalsDue)
        if (engine.triage(threadId)) engine.decide({ action: 'ignore' }, threadId);
      expect(orphans(engine)).toEqual([]);

      for (const { outcome, stage, mandate } of engine.all('ticket'))
        reached.add(outcome ?? stage).add(mandate.strength);
      for (const { cause } of engine.all('assignment')) reached.add(cause);
      for (const { state, shared } of engine.all('ownership'))
        reached.add(state).add(shared && 'shared');
      for (const { outcome } of engine.all('eval')) reached.add(outcome);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 2000 });

  const deep =
    'merged closed stopped dropped completed review answer inferred resume recovery handed-back released shared requeued';
  expect([...reached]).toEqual(expect.arrayContaining(deep.split(' ')));
});
