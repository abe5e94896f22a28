// Some queries repeat a rule of the domain, so that Postgres can filter or sort. Each test here
// gives both the same cases, and fails if either changes without the other.
import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { repositorySettings } from '#contracts';
import * as domain from '#domain';
import * as store from '#store';
import { startStores } from '../world/stores.js';

const NOW = new Date();
const POLICY = { version: 0, mode: 'observe', rules: [], outsiders: 'context' };
const THREAD = {
  id: 'thread',
  source: 'github',
  repository: 'demo/shop',
  number: 1,
  kind: 'pull-request',
  title: '',
  url: '',
  pullRequest: null,
};
const REPLICA = { name: 'one', lease: randomUUID(), pool: null, slots: 1, held: 0 };

/** Returns every way of picking one value for each field. */
function combinations(fields) {
  return Object.entries(fields).reduce(
    (all, [name, values]) =>
      all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );
}

async function startStore() {
  const { db, sql } = await startStores();
  const put = (table, row) => store.put(db, store.TABLES[table], [row], 'replace');
  await put('thread', THREAD);
  let count = 0;

  async function addTrigger(fields = {}) {
    const incoming = {
      id: `trigger-${(count += 1)}`,
      threadId: THREAD.id,
      scope: 'comments',
      kind: 'comment',
      sender: { id: 'ada', name: 'ada', kind: 'human' },
      listed: true,
      text: 'Fix it.',
      url: '',
      addressed: true,
      mentionsOthers: false,
      replyTo: null,
      detail: {},
      occurredAt: NOW,
    };
    const trigger = {
      ...domain.unrouted(incoming, 'pending', domain.verbatim(''), NOW),
      ...fields,
    };
    await put('trigger', trigger);
    return trigger;
  }

  /** Stores a Ticket that the domain accepted, with these fields changed. Returns its state. */
  async function addTicket(fields = {}) {
    const cited = [await addTrigger()];
    const evaluation = { id: 1, policyVersion: 0, strength: 'explicit' };
    const accepted = domain.accept(
      {
        id: count,
        evaluation,
        thread: THREAD,
        repository: THREAD.repository,
        cited,
        subject: { kind: 'change', followed: null },
        rules: [],
      },
      { title: 'Fix', shortName: 'fix', scope: 'Fix it.', language: 'en', message: 'On it.' },
      { now: NOW, policy: POLICY },
    );
    const state = { ...domain.update(accepted, fields), changes: [] };
    await put('ticket', domain.changesOf(state, NOW)[0].row);
    return state;
  }

  async function putEffects({ changes }) {
    const effects = changes.flatMap(({ effect }) => effect ?? []);
    for (const effect of effects) await store.putEffect(db, effect);
    return effects;
  }

  return { db, sql, put, addTrigger, addTicket, putEffects };
}

it('loads for triage every message that the domain would take from its owners', async () => {
  const { db, put, addTrigger, addTicket } = await startStore();
  const [first, second, former] = [await addTicket(), await addTicket(), await addTicket()].map(
    ({ ticket }) => ticket.id,
  );
  const states = ['open', 'replied', 'passed', 'handed-back', 'released'];
  for (const pair of combinations({ [first]: states, [second]: states })) {
    const trigger = await addTrigger({ ownerIds: [first, second] });
    const ownerships = Object.entries({ ...pair, [former]: 'released' }).map(([id, state]) => ({
      ticketId: Number(id),
      triggerId: trigger.id,
      threadId: THREAD.id,
      shared: true,
      state,
    }));
    for (const ownership of ownerships) await put('ownership', ownership);

    const loaded = (await store.triggersToTriage(db, THREAD.id)).some(
      ({ id }) => id === trigger.id,
    );
    // The query may load a message that another owner is still handling, but no other.
    const isGivenUp = ownerships.some((one) => domain.disown(trigger, [one]) !== null);
    expect({ pair, loaded }).toEqual({ pair, loaded: isGivenUp });
    if (domain.disown(trigger, ownerships)) expect(loaded).toBe(true);
  }
});

it('loads the waiting Tickets that the domain would choose from the whole queue', async () => {
  const { db, sql, addTicket } = await startStore();
  const execution = {
    repositories: [
      { name: 'Demo/Shop', pool: 'gpu' },
      { name: 'demo/shop', pool: 'shadowed' },
    ],
  };
  const requesters = [
    { requester: 'ada', requesterHolds: 2, requesterServedAt: new Date(1000) },
    { requester: 'bo', requesterHolds: 0, requesterServedAt: new Date(3000) },
    { requester: 'cy', requesterHolds: 0, requesterServedAt: new Date(2000) },
    { requester: 'di', requesterHolds: 0, requesterServedAt: null },
  ];
  const mandateOf = (id) => ({ requester: { id } });
  for (const { requester, requesterHolds, requesterServedAt } of requesters) {
    if (requesterServedAt)
      await sql('INSERT INTO slot_turns VALUES ($1, $2)', requester, requesterServedAt);
    for (let held = 0; held < requesterHolds; held += 1)
      await addTicket({ slot: 'held', mandate: mandateOf(requester) });
  }
  const waiters = [];
  for (const { by, ...fields } of combinations({
    by: requesters,
    repository: ['demo/shop', 'DEMO/SHOP', 'demo/other'],
    slotPriority: ['ordinary', 'person'],
    slotSince: [2000, 1000, 1000].map((ms) => new Date(ms)),
  })) {
    const { ticket } = await addTicket({
      ...fields,
      slot: 'awaited',
      mandate: mandateOf(by.requester),
    });
    waiters.push({
      ...ticket,
      ...by,
      pool: repositorySettings({ execution }, ticket.repository).pool,
    });
  }

  for (let slots = 1; slots <= waiters.length; slots += 1) {
    for (const pool of [null, 'gpu']) {
      const grants = (queue) => domain.planGrants([{ ...REPLICA, pool, slots }], queue, null);
      // A person's message may use one slot beyond capacity.
      const loaded = await store.firstWaiters(db, execution, slots + 1);
      expect(grants(loaded)).toEqual(grants(waiters));
      expect(grants(loaded)).not.toEqual([]);
    }
  }
});

it('gives a replica of the first release only the Tickets that it can do, and never takes it for dead', async () => {
  const { db, sql, addTicket } = await startStore();
  const { ticket: plain } = await addTicket();
  const asking = (more) => ({ mandate: { ...plain.mandate, ...more } });
  const { ticket: unplanned } = await addTicket(asking({ planFirst: false }));
  const newer = [
    { kind: 'review' },
    { remote: { branch: plain.branch } },
    ...[{ planFirst: true }, { schedule: {} }, { linked: [1] }, { askedIn: 'a/b' }].map(asking),
  ];
  for (const fields of newer) await addTicket(fields);
  await sql(
    `INSERT INTO replicas (lease, name, slots, sandbox, expires_at)
     VALUES (gen_random_uuid(), 'old', 99, 'none', now() + interval '1 hour')`,
  );
  const waiters = await store.firstWaiters(db, { repositories: [] }, 99);
  const granted = (replicas) =>
    domain.planGrants(replicas, waiters, null).map((one) => one.ticketId);

  expect(granted(await store.liveReplicas(db))).toEqual([plain.id, unplanned.id]);
  expect(await store.disconnectedLeases(db)).toEqual([]);
  await sql(`UPDATE replicas SET enforcement = 'none'`);
  expect(granted(await store.liveReplicas(db))).toHaveLength(2 + newer.length);
});

it('lets an Executor write its history and checkpoint exactly when it holds the epoch', async () => {
  const { db, addTicket } = await startStore();
  for (const { slot, epoch } of combinations({
    slot: ['none', 'awaited', 'held'],
    epoch: [1, 2, 3],
  })) {
    const { ticket } = await addTicket({ slot, epoch: 2 });
    const fence = { ticketId: ticket.id, epoch };
    const session = store.executorSessionId(ticket.id);
    await store.openSession(db, session, {});
    const entry = { number: 1, entry: { role: 'summary' }, inputId: null };
    await store.saveCheckpoint(db, { ...fence, snapshot: 'commit', bundle: Buffer.from('') });

    const holds = domain.holdsEpoch(ticket, epoch);
    expect(await store.appendHistory(db, session, entry, fence)).toBe(holds);
    expect((await store.findCheckpoint(db, ticket.id)) !== null).toBe(holds);
  }
});

it('locks for an event exactly the followers that are open, or that it could reopen', async () => {
  const { db, put, addTicket } = await startStore();
  const pull = (state) => ({ ...THREAD, pullRequest: { state } });
  const expected = [];
  for (const { outcome, tie } of combinations({
    outcome: [null, ...domain.OUTCOMES],
    tie: [null, 'opened', 'followed'],
  })) {
    const state = domain.subscribe(await addTicket({ outcome }), pull('closed'), { tie }, NOW);
    await put('subscription', domain.subscriptionTo(state, THREAD.id));
    if (domain.reopenWith(state, pull('open')).ticket.outcome === null)
      expected.push(state.ticket.id);
  }
  expect(new Set(await store.ticketsConcerned(db, THREAD.id, null))).toEqual(new Set(expected));
});

it("finds a repository's open Tickets under every name that the domain takes for the same", async () => {
  const { db, addTicket } = await startStore();
  const names = ['demo/shop', 'Demo/Shop', 'demo/other', 'gitea:demo/shop', '/srv/shop'];
  for (const repository of names) await addTicket({ repository });
  for (const name of names) {
    const found = (await store.openTicketsIn(db, [name], names.length)).map(
      (one) => one.repository,
    );
    expect(new Set(found)).toEqual(
      new Set(names.filter((one) => domain.sameRepository(one, name))),
    );
  }
});

it('counts a Ticket as launched only once the Effect of its grant is gone', async () => {
  const { db, sql, put, addTicket, putEffects } = await startStore();
  const granted = domain.grant(await addTicket(), REPLICA, NOW);
  await put('ticket', domain.changesOf(granted, NOW)[0].row);
  await putEffects(granted);
  expect(await store.epochsOf(db, REPLICA.lease)).toMatchObject([{ epoch: 1, launched: false }]);
  await sql('DELETE FROM effects');
  expect(await store.epochsOf(db, REPLICA.lease)).toMatchObject([{ epoch: 1, launched: true }]);
});

it("holds a delivery during a pause, but not the domain's interrupt", async () => {
  const { db, sql, addTicket, putEffects } = await startStore();
  const state = await addTicket({ slot: 'held' });
  const [delivery] = await putEffects(domain.notifyExecutor(state));
  const [interrupt] = await putEffects(domain.interrupt(state));
  expect(await store.headsOf(db, [delivery])).toHaveLength(1);
  await sql(`INSERT INTO pauses VALUES (true, 'test', now())`);
  expect(await store.headsOf(db, [delivery])).toHaveLength(0);
  expect(await store.headsOf(db, [interrupt])).toHaveLength(1);
});
