import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { pause, report } from '../world/scripts.js';
import { POST_COMMENT, REQUEST, startWorld, TOKEN } from '../world/world.js';

const METRICS_TOKEN = 'planted-metrics-token';
const SERVICES = ['ingest', 'engine', 'executor-pool', 'outbox'];
const get = (url, token) => fetch(url, { headers: { authorization: `Bearer ${token}` } });

async function scrape(world) {
  const pages = await Promise.all(
    SERVICES.map(async (name) => (await get(`${world.urlOf(name)}/metrics`, METRICS_TOKEN)).text()),
  );
  const text = pages.join('\n');
  const samples = [...text.matchAll(/^superagent_(\S+) (\S+)$/gm)];
  return {
    names: [...text.matchAll(/^# TYPE (superagent_\w+)/gm)].map(([, name]) => name),
    ...Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)])),
  };
}

it('measures Tickets, slots, Effects, acknowledgements, tokens and quota, for a token that can do no more', async () => {
  const world = await startWorld({
    env: { SUPERAGENT_METRICS_TOKEN: METRICS_TOKEN },
    settings: { execution: { slotsPerReplica: 1 } },
  });
  const thinking = pause();
  world.scripts.executor = thinking.before(report('blocked'));
  world.github.faults.add(POST_COMMENT, { status: 502 });
  await world.maintainer.opens(REQUEST);
  await world.maintainer.opens(REQUEST);
  await thinking.reached();
  await expect
    .poll(() => scrape(world))
    .toMatchObject({
      'tickets{stage="working"}': 1,
      'tickets{stage="queued"}': 1,
      'slots{pool="",state="offered"}': 1,
      'slots{pool="",state="held"}': 1,
      'slots{pool="",state="awaited"}': 1,
      'effect_failures_total{kind="reply"}': 1,
      'acknowledgement_seconds_count{source="github"}': 2,
    });

  await world.stop('outbox');
  thinking.release();
  const ofEngine = async () =>
    (await get(`${world.urlOf('engine')}/metrics`, METRICS_TOKEN)).text();
  await expect.poll(ofEngine).toMatch(/^superagent_effects\{kind="reply"\} 2$/m);
  expect(await ofEngine()).toMatch(/^superagent_effect_lag_seconds\{kind="reply"\} (?!0$)/m);
  await world.start('outbox');
  await world.settled();

  const metrics = await scrape(world);
  const [{ tokens }] = await world.sql(
    `SELECT sum(output_tokens)::integer AS tokens FROM model_calls WHERE caller = 'executor'`,
  );
  expect(metrics).toMatchObject({
    'tickets{stage="blocked"}': 2,
    'effect_lag_seconds{kind="reply"}': 0,
    'model_tokens_total{caller="executor",model="deepseek-flash",type="output"}': tokens,
    'github_quota{account="GITHUB_TOKEN",state="limit"}': 5000,
  });
  expect((await get(`${world.urlOf('engine')}/api/v1/tickets`, METRICS_TOKEN)).status).toBe(401);

  // The alerts name only what exists, and the manual names it all.
  const used = readFileSync('k8s/monitoring/alerts.yaml', 'utf8').match(/superagent_\w+/g);
  expect(metrics.names).toEqual(
    expect.arrayContaining(used.map((name) => name.replace(/_bucket$/, ''))),
  );
  const manual = readFileSync('docs/reference/monitoring.md', 'utf8');
  expect(metrics.names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

it("lets one request be followed through every service's JSON log", async () => {
  const written = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  const world = await startWorld({ env: { SUPERAGENT_LOG_LEVEL: 'info' } });
  await world.works(report('blocked'));

  const lines = written.mock.calls.map(([line]) => JSON.parse(line));
  const [{ id: triggerId }] = await world.sql('SELECT id FROM triggers');
  const { eventId } = lines.find(({ service, delivery }) => service === 'ingest' && delivery);
  expect(lines).toEqual(
    expect.arrayContaining(
      [
        { service: 'engine', eventId, triggerIds: [triggerId] },
        { service: 'engine', triggerId, disposition: 'pending' },
        { service: 'executor-pool', triggerIds: [triggerId] },
        { service: 'engine', triggerId, ticketId: 1, stage: 'queued' },
        { service: 'executor-pool', triggerId, ticketId: 1, epoch: 1 },
        { service: 'engine', ticketId: 1, stage: 'blocked' },
        { service: 'outbox', ticketId: 1, kind: 'result' },
      ].map((fields) => expect.objectContaining(fields)),
    ),
  );
  expect(JSON.stringify(lines)).not.toContain('page 2 is empty');
});

it("shows a replica's queues in Bull Board for as long as it lives", async () => {
  const world = await startWorld({ services: ['engine', 'executor-pool'] });
  const launches = async () =>
    (await (await get(`${world.urlOf('engine')}/queues/api/queues`, TOKEN)).json()).queues
      .map(({ name }) => name)
      .filter((name) => name.startsWith('launch'));
  await world.start('executor-pool');
  expect(await launches()).toEqual(['launch.pool-0', 'launch.pool-1']);
  await world.stop('executor-pool');
  expect(await launches()).toEqual(['launch.pool-1']);
});
