import { expect, it } from 'vitest';
import { report } from '../world/scripts.js';
import { REQUEST, startWorld, TOKEN } from '../world/world.js';

const BEARER = { headers: { authorization: `Bearer ${TOKEN}` } };

it('needs the token for the API, Bull Board and the metrics, and for no probe', async () => {
  const world = await startWorld();
  const status = async (url, options) => (await fetch(url, options)).status;
  const engine = world.urlOf('engine');
  const services = ['ingest', 'engine', 'executor-pool', 'outbox'].map(world.urlOf);
  const guarded = [
    '/api/v1/triggers',
    '/API/v1/tickets',
    '/api/v1/settings/policy',
    '/queues',
    '/queues/api/queues',
  ].map((path) => engine + path);

  for (const url of [...guarded, ...services.map((service) => `${service}/metrics`)]) {
    const statuses = [
      await status(url),
      await status(url, { headers: { authorization: 'Bearer wrong' } }),
      await status(url, BEARER),
    ];
    expect([url, ...statuses]).toEqual([url, 401, 401, 200]);
  }
  for (const url of services.flatMap((service) => [`${service}/healthz`, `${service}/readyz`])) {
    expect(await (await fetch(url)).json()).toEqual({ status: 'ok' });
  }
  const refusal = await fetch(guarded[0]);
  expect(refusal.headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect(await refusal.json()).toMatchObject({
    status: 401,
    title: 'Unauthorized',
    detail: expect.stringContaining('SUPERAGENT_ADMIN_TOKEN'),
  });
});

it("signs a browser in to Bull Board, which shows each replica's queues, and lets it change nothing", async () => {
  const world = await startWorld();
  const engine = world.urlOf('engine');
  expect((await fetch(`${engine}/sign-in?token=wrong`)).status).toBe(401);
  const signedIn = await fetch(`${engine}/sign-in?token=${TOKEN}`, { redirect: 'manual' });
  const headers = { cookie: signedIn.headers.get('set-cookie').split(';')[0] };

  const { queues } = await (await fetch(`${engine}/queues/api/queues`, { headers })).json();
  expect(queues.map(({ name }) => name)).toEqual([
    'triggers',
    'commands',
    'assessment',
    'relay',
    'notice',
    'reply',
    'description',
    'links',
    'learn',
    'lessons',
    'launch.pool-0',
    'delivery.pool-0',
  ]);
  expect(
    (
      await fetch(`${engine}/api/v1/settings/policy`, {
        method: 'PUT',
        headers,
        body: '{"revision":0,"value":{}}',
      })
    ).status,
  ).toBe(401);
});

it('pages, searches and filters its lists', async () => {
  const world = await startWorld();
  world.scripts.executor = (chat) => report(chat.news.includes('100%') ? 'ready' : 'waiting');
  for (const body of [`${REQUEST} 100%`, REQUEST, 'a_b 第二页', 'plain', 'plainer']) {
    await world.maintainer.opens(body);
    await world.settled();
  }

  const seen = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await world.get(`/triggers?limit=2&cursor=${cursor}`);
    seen.push([page.total, ...page.items.map(({ text }) => text.slice(-5))]);
    cursor = page.nextCursor;
  }
  expect(seen).toEqual([
    [5, 'ainer', 'plain'],
    [5, 'b 第二页', 'x it?'],
    [5, ' 100%'],
  ]);

  const total = async (query) => (await world.get(query)).total;
  const searches = ['%25', '_', '第二', 'PLAIN', "'; --", '%00'].map((q) =>
    total(`/triggers?q=${q}`),
  );
  expect(await Promise.all(searches)).toEqual([1, 1, 1, 2, 0, 0]);
  const filters = [
    '/tickets?state=open',
    '/tickets?state=ended',
    '/tickets?stage=review',
    '/tickets?q=pagination',
    '/triggers?disposition=rejected',
  ];
  expect(await Promise.all(filters.map(total))).toEqual([1, 1, 0, 2, 3]);
  expect(
    (await world.get(`/tickets?limit=1&cursor=${(await world.get('/tickets?limit=1')).nextCursor}`))
      .items,
  ).toMatchObject([{ id: 1 }]);

  const [first] = await world.triggers();
  expect(await world.get(`/triggers/${first.id}`)).toMatchObject({
    threadId: expect.any(String),
    addressed: true,
    disposition: 'evaluated',
    ticketIds: [1],
  });
});

it('answers a bad request with a problem document that names the cause', async () => {
  const world = await startWorld({ services: ['engine'] });
  const cases = [
    ['/triggers?limit=201', 400, /limit/],
    ['/triggers?cursor=nonsense', 400, /cursor/],
    ['/tickets?state=closed', 400, /state/],
    ['/tickets/99999999999', 404, /no Ticket/],
    ['/tickets/abc', 404, /no Ticket abc/],
    ['/triggers/%00', 404, /no Trigger/],
    ['/triggers/%E0', 400, /decode/],
    ['/evals?result=maybe', 400, /result/],
    ['/messages?ticketId=x', 400, /ticketId/],
    ['/audit?since=yesterday', 400, /since/],
    ['/search', 400, /^q:/],
    ['/evals/0', 404, /no Eval/],
    ['/threads/none', 404, /no Thread/],
    ['/settings/constructor', 404, /The groups are/],
  ];
  for (const [path, status, detail] of cases) {
    expect(await world.request('GET', path)).toMatchObject({
      status,
      type: expect.stringContaining('problem+json'),
      body: { status, detail: expect.stringMatching(detail) },
    });
  }
});

it('keeps every revision of the settings, and refuses a stale or wrong save whole', async () => {
  const world = await startWorld({ services: ['engine'] });
  const save = (revision, value) =>
    world.request('PUT', '/settings/execution', { revision, value });
  expect(await world.get('/settings/execution')).toMatchObject({
    revision: 0,
    value: { slotsPerReplica: 3 },
  });

  const racing = await Promise.all([
    save(0, { slotsPerReplica: 4 }),
    save(0, { slotsPerReplica: 4 }),
  ]);
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await save(7, {})).status).toBe(409);
  expect(await save(1, { slotsPerReplica: 5, maxSlots: 0 })).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('value.maxSlots') },
  });
  expect(await save(1, { model: { nmae: 'x' } })).toMatchObject({
    status: 400,
    body: {
      errors: [
        { path: ['value', 'model', 'nmae'], message: expect.stringContaining('mean name?') },
      ],
    },
  });
  expect((await save(1, { slotsPerReplica: 6 })).status).toBe(200);

  expect(
    await world.sql(
      `SELECT revision, value -> 'slotsPerReplica' AS slots FROM settings WHERE name = 'execution' ORDER BY 1`,
    ),
  ).toEqual([
    { revision: 1, slots: 4 },
    { revision: 2, slots: 6 },
  ]);
  expect((await world.get('/settings/execution/history')).items).toMatchObject([
    { revision: 2, author: 'admin', value: { slotsPerReplica: 6 } },
    { revision: 1, value: { slotsPerReplica: 4 } },
  ]);
  const halfStale = await world.request('PUT', '/settings', {
    settings: { execution: { revision: 2, value: {} } },
    prompts: { scope: { revision: 9, text: 'Anything.' } },
  });
  expect(halfStale.status).toBe(409);
  expect((await world.get('/settings/execution')).revision).toBe(2);
  expect(
    await world.sql(`SELECT actor FROM audit WHERE action = 'settings.save' ORDER BY id`),
  ).toEqual([{ actor: 'command line' }, { actor: 'admin' }, { actor: 'admin' }]);
});

it('keeps a setting that it showed as redacted, when the rest of its group is saved', async () => {
  const world = await startWorld({ services: ['engine'] });
  const save = (body) => world.request('PUT', '/settings/execution', body);
  await save({ revision: 0, value: { model: { name: `model-${TOKEN}` } } });
  const { revision, value } = await world.get('/settings/execution');
  expect(value.model.name).toBe('model-[redacted]');

  await save({ revision, value: { ...value, slotsPerReplica: 9 } });
  expect(
    await world.sql(`SELECT value FROM settings WHERE name = 'execution' AND revision = 2`),
  ).toMatchObject([{ value: { slotsPerReplica: 9, model: { name: `model-${TOKEN}` } } }]);
});

it('refuses a misspelt name in a change, and does not read it as "all"', async () => {
  const world = await startWorld({ services: ['engine'] });
  const settings = { executoin: { revision: 0, value: {} } };
  expect(await world.request('PUT', '/settings', { settings })).toMatchObject({
    status: 400,
    body: { errors: [{ path: ['settings', 'executoin'] }] },
  });
  expect(await world.request('DELETE', '/threads/any/subscriptions?ticket=1')).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('ticket') },
  });
});
