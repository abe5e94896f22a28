import { setTimeout as sleep } from 'node:timers/promises';
import { modelFaults, pauseFaults, processFaults, storeFaults } from './faults.ts';
import { checkInvariants, evidenceOf } from './invariants.ts';
import { startLoad } from './load.ts';
import { CHATS, FORGES } from './platforms.ts';
import { randomFrom } from './random.ts';
import { Steps } from './steps.ts';
import { injectFaults } from './inject-faults.ts';
import { until } from './until.ts';
import { unreliableModel } from './unreliable-model.ts';
import { WITNESS } from './witness.ts';

const COPIES = { engine: 2, outbox: 2, 'executor-pool': 3, ingest: 2 };

/** The waits are shortened, so that a minute holds as many recoveries as ten would. */
const LEASE_MS = 6000;
export const ENV = { SUPERAGENT_LEASE_MS: String(LEASE_MS), SUPERAGENT_SWEEP_MS: '500' };
export const SETTINGS = {
  deployment: { backoffScale: 0.1 },
  sources: { reviewQuietSeconds: 0.5 },
  execution: {
    slotsPerReplica: 2,
    modelRetrySeconds: [0.5, 1, 2],
    providerProbeSeconds: 1,
    checkpointSeconds: 1,
    graceSeconds: 2,
  },
};
const THINKING_MS = 150;
const SETTLING_MS = 240_000;

/**
 * Starts the cluster, injects faults under load, lets it settle, and checks it. The caller stops
 * the cluster. `meddling` is the share of requests that get meddling people and an unreliable
 * model, and `onlyMeddling` picks what those people do. The load goes on after the faults until `tickets` requests are made. `stopAt` ends the run
 * as soon as it sees the violations that it is looking for.
 */
export async function runChaos(
  cluster,
  {
    seed,
    forge = 'github',
    chat = 'feishu',
    faults: count,
    only = /./,
    without = [],
    copies = COPIES,
    people = 9,
    meddling = 0,
    onlyMeddling = /./,
    tickets = 0,
    gapMs = 1000,
    stopAt = null,
    say = () => undefined,
  },
) {
  const random = randomFrom(`seed ${seed}`);
  const [unreliable, steps] = [unreliableModel(random.fork('model')), new Steps()];
  const model = modelFaults(unreliable.script);
  const modelRequests = new Set();
  const disabling = new URL(`without.js?${without.join('&')}`, import.meta.url);
  await cluster.start({
    copies,
    platforms: [FORGES[forge], CHATS[chat]],
    env: ENV,
    settings: SETTINGS,
    nodeOptions: without.length > 0 ? ['--import', disabling.href] : [],
    script: async (asked) => {
      for (const { text } of asked.messages) modelRequests.add(text);
      steps.note(asked);
      await sleep(THINKING_MS);
      return model.script(asked);
    },
  });
  await cluster.stores.database.query(WITNESS);

  const faults = [
    ...processFaults(cluster, LEASE_MS),
    ...storeFaults(cluster),
    ...pauseFaults(cluster),
    ...model.faults,
    ...cluster.platforms.flatMap((platform) => platform.faults),
  ].filter(({ name }) => only.test(name));
  if (!faults.some(({ weight }) => weight > 0)) throw new Error(`No fault's name matches ${only}.`);

  const evidence = evidenceOf(cluster, modelRequests);
  const load = startLoad(cluster, {
    people,
    random: random.fork('load'),
    meddling,
    onlyMeddling,
    tickets,
    steps,
    unreliable,
  });
  const isOver = async () =>
    cluster.signal.aborted || (stopAt && stopAt(await checkInvariants(evidence)));
  const faultCounts = await injectFaults(faults, {
    count,
    gapMs,
    random: random.fork('faults'),
    say,
    isOver,
  });
  // People who wait in vain make no more requests, so this ends when none has been made for a while.
  for (let made = -1; made < load.result.requests && load.result.requests < tickets;) {
    made = load.result.requests;
    const check = async () => load.result.requests > made || (await isOver());
    await until(check, AbortSignal.timeout(SETTLING_MS), 1000);
    if (await isOver()) break;
    if (load.result.requests % 25 === 0) say(`${load.result.requests} requests`);
  }
  if (stopAt) return { violations: await checkInvariants(evidence) };
  say('The faults have stopped. Waiting for the work to settle.');
  // A pause whose answer was lost may have taken effect late.
  await cluster.operate('/resume');
  const deadline = AbortSignal.any([cluster.signal, AbortSignal.timeout(SETTLING_MS)]);
  const served = await load.finish(deadline);

  await settle(cluster, evidence, deadline);
  const violations = await checkInvariants(evidence);
  const problems = [...served.unmet, ...(await unexpectedFailures(cluster, unreliable))];
  return {
    ...served,
    mistakes: unreliable.mistakes,
    faultCounts,
    violations,
    problems,
    evidence,
    ...(await tally(cluster)),
  };
}

/** Waits until nothing is left to do, and stops ingest so that it stays so. */
export async function settle(cluster, evidence, deadline) {
  await until(() => isSettled(cluster, evidence), deadline, 200);
  // Otherwise a poll could bring something new between one check and the next.
  await Promise.all(
    cluster.all('ingest').map((ingest) => ingest.end('SIGKILL', { restart: false })),
  );
  await until(async () => (await cluster.unfinished()).length === 0, deadline);
}

async function isSettled(cluster, { records }) {
  const missing = await cluster.sql(
    'SELECT unnest($1::text[]) EXCEPT SELECT id FROM triggers',
    records.flatMap((record) => record.triggers()),
  );
  return missing.length === 0 && (await cluster.unfinished()).length === 0;
}

/**
 * Lists failures that no invariant covers. A Ticket may give up once its retries or reminders are
 * used, but for no other reason.
 */
async function unexpectedFailures(cluster, { affected }) {
  const errors = await cluster.sql(
    `SELECT 'Ticket ' || ticket_id || ': ' || summary AS what
     FROM reports JOIN tickets t ON t.id = ticket_id JOIN triggers g ON g.id = t.trigger_id
     WHERE NOT (summary ~ '^The model kept' AND substring(g.text FROM 'note (\\w+)') = ANY ($1))
       AND status = 'failed' AND summary !~ 'kept restarting|model did not answer|is unavailable|cannot be reached|(error:|HTTP|answered) 5\\d\\d'`,
    [...affected],
  );
  return [...cluster.services.flatMap(({ crashes }) => crashes), ...errors.map(({ what }) => what)];
}

async function tally(cluster) {
  const [counts] = await cluster.sql(
    `SELECT (SELECT count(*)::integer FROM triggers) AS triggers,
            (SELECT count(*)::integer FROM messages) AS messages,
            (SELECT count(*)::integer FROM tickets WHERE outcome = 'merged') AS merged,
            (SELECT count(*)::integer FROM assignments WHERE cause = 'recovery') AS recoveries,
            ARRAY(SELECT 'Ticket ' || ticket_id || ': ' || regexp_replace(summary, '\\s+', ' ', 'g') FROM reports WHERE status = 'failed') AS "gaveUp"`,
  );
  return counts;
}
