import { beforeAll, expect, it } from 'vitest';
import { call, demoScript } from '#simulators';
import { checkInvariants } from '../../chaos/invariants.ts';
import { startLoad } from '../../chaos/load.ts';
import { randomFrom } from '../../chaos/random.ts';
import { settle } from '../../chaos/run.ts';
import { OpenTickets } from './open-tickets.ts';
import { buildPreviousRelease, startPreviousRelease } from './rollout.ts';

/** This is the manual's order. */
const SERVICES = ['engine', 'outbox', 'ingest', 'executor-pool'];
const PEOPLE = 4;
const SETTLING_MS = 240_000;

beforeAll(buildPreviousRelease);

/** Each step of a plan names the copies that are replaced together, as `[service, index]`. */
const PLANS = {
  'one service after another': SERVICES.flatMap((kind) => [[[kind, 0]], [[kind, 1]]]),
  'all services at once': [0, 1].map((index) => SERVICES.map((kind) => [kind, index])),
};

it.each(Object.keys(PLANS))('loses and doubles nothing when it upgrades %s', async (plan) => {
  const open = new OpenTickets();
  const copies = Object.fromEntries(SERVICES.map((kind) => [kind, 2]));
  const rollout = await startPreviousRelease({ copies, script: open.script });
  const { cluster, evidence } = rollout;
  await open.open(cluster);

  const load = startLoad(cluster, {
    people: PEOPLE,
    random: randomFrom(plan),
    meddling: 0,
    tickets: 0,
  });
  /** A person makes a new request only once the last has ended, so this shows that the mix works. */
  const servesRequests = async (count) => {
    const wanted = load.result.requests + count;
    await expect
      .poll(() => load.result.requests, { timeout: SETTLING_MS })
      .toBeGreaterThanOrEqual(wanted);
  };
  const perStep = Math.ceil(16 / PLANS[plan].length);
  open.freeSlots();
  await rollout.migrate();
  await servesRequests(PEOPLE);
  for (const step of PLANS[plan]) {
    await Promise.all(step.map(([kind, index]) => rollout.replace(cluster.all(kind)[index])));
    await servesRequests(perStep);
  }
  await open.finish();

  const deadline = AbortSignal.timeout(SETTLING_MS);
  const { unmet } = await load.finish(deadline);
  await settle(cluster, evidence, deadline);
  const found = async (query) => (await cluster.sql(query)).map(({ what }) => what);
  expect({
    unmet,
    violations: (await checkInvariants(evidence)).flat(),
    crashes: cluster.services.flatMap(({ crashes }) => crashes),
    logged: rollout.loggedProblems(),
    retried: load.result.retried,
    stillOpen: await found('SELECT id AS what FROM tickets WHERE outcome IS NULL'),
    failed: await found(`SELECT summary AS what FROM reports WHERE status = 'failed'`),
    takenForDead: await found(
      'SELECT name AS what FROM replicas WHERE expires_at < now() AND NOT draining',
    ),
  }).toEqual({
    unmet: [],
    violations: [],
    crashes: [],
    logged: [],
    retried: 0,
    stillOpen: [],
    failed: [],
    takenForDead: [],
  });
});

it.each(['engine', 'executor-pool'])(
  'waits for the approval of a plan, which a remaining old %s knows nothing of',
  async (behind) => {
    const WANTED = 4;
    let understood = 0;
    const script = (chat) => {
      if (chat.asker !== 'router') return demoScript(chat);
      if (!JSON.stringify(chat.request.tools).includes('planFirst'))
        return call('route', { action: 'ignore', reason: 'This Router cannot ask for a plan.' });
      understood += 1;
      return demoScript(chat);
    };
    const copies = { engine: 1, outbox: 1, ingest: 1, 'executor-pool': 1, [behind]: 2 };
    const { cluster, migrate, replace } = await startPreviousRelease({ copies, script });
    await migrate();
    for (const kind of ['engine', 'executor-pool']) await replace(cluster.all(kind)[0]);

    const { people, repo } = cluster.platforms[0].scene;
    const decided = () => cluster.sql('SELECT id FROM evals WHERE ended_at IS NOT NULL');
    for (let asked = 1; understood < WANTED && asked <= 40; asked += 1) {
      await people.maintainer.opens('@superagent page 2 is empty. Fix it, but plan first.');
      await expect.poll(decided, { timeout: SETTLING_MS }).toHaveLength(asked);
    }
    await expect.poll(() => cluster.unfinished(), { timeout: SETTLING_MS }).toEqual([]);
    expect(
      await cluster.sql(`SELECT stage, question -> 'planRevision' AS plan FROM tickets`),
    ).toEqual(Array(WANTED).fill({ stage: 'answer', plan: 1 }));
    expect(repo.issues.filter(({ pull }) => pull)).toEqual([]);
  },
);
