import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LISTENING_LEVELS, MODES, STRENGTHS } from '#domain';
import { superagent } from '../world/processes.js';
import { ASK } from '../world/scripts.js';
import { GET_PERMISSION, REQUEST, startWorld, TOKEN } from '../world/world.js';

const LOGINS = ['maintainer', 'outsider', 'linter[bot]'];

const tryOut = async (world, draft) => (await world.request('POST', '/settings/trial', draft)).body;
const changesIn = ({ changes }) =>
  changes
    .map(({ sender, from, to, triggers }) => `${sender.name} ${from} ${to} ${triggers}`)
    .sort();

const one = (values) => fc.constantFrom(...values);
const quiet = one(['reject', 'inferred']);
const cells = fc.record({ listed: quiet, unlistedAddressed: one(STRENGTHS), unlisted: quiet });
const list = { allowlist: fc.subarray(LOGINS), allowWriters: fc.boolean() };
const hears = one([...LISTENING_LEVELS, 'everything']);
const plain = (fields) => fc.record(fields, { noNullPrototype: true });
const EDITS = fc.oneof(
  plain({ mode: one(MODES) }),
  plain({ allowlist: list.allowlist }),
  plain({ allowWriters: list.allowWriters }),
  plain({ cells: plain({ issues: cells, comments: cells }) }),
  plain({ scopes: plain({ issues: hears, comments: hears }) }),
  plain({ own: fc.oneof(fc.constant(null), plain(list)) }),
);

const groupsOf = ({ mode, scopes, own, ...github }) => ({
  sources: { github: { repositories: [{ name: 'demo/shop' }], scopes } },
  policy: { mode, github, repositories: own ? [{ name: 'demo/shop', github: own }] : [] },
});

it('foretells what the Gate does with the same events once each draft is saved', async () => {
  const world = await startWorld({ services: ['engine', 'ingest'] });
  /** Has everyone write in every way, and returns what the Gate made of each. */
  const everyoneWrites = async () => {
    const round = crypto.randomUUID();
    for (const login of LOGINS)
      for (const text of [`${REQUEST} ${round}`, `Page 2 is empty. ${round}`]) {
        await world.person(login).opens(text);
        await world.person(login).comments(world.repo.issues.at(-1).number, text);
      }
    await world.ingested();
    return world.sql(
      `SELECT sender ->> 'name' AS name, coalesce(strength, 'reject') AS strength FROM triggers
       WHERE text LIKE '%${round}' ORDER BY 1, kind, addressed`,
    );
  };

  let [before, changed] = [await everyoneWrites(), 0];
  const wanted = { scopes: { issues: 'everything', comments: 'everything' } };
  const drafts = await fc.sample(fc.array(EDITS, { minLength: 2, maxLength: 4 }), {
    seed: 6,
    numRuns: 10,
    unbiased: true,
  });
  for (const edits of drafts) {
    const draft = groupsOf(Object.assign(wanted, ...edits));
    const trial = await tryOut(world, { ...draft, limit: before.length });
    for (const [group, value] of Object.entries(draft)) await world.configure(group, value);
    const after = await everyoneWrites();

    const real = before.flatMap(({ name, strength }, at) =>
      strength === after[at].strength ? [] : `${name} ${strength} ${after[at].strength}`,
    );
    const counted = [...Map.groupBy(real, String)].map(([what, all]) => `${what} ${all.length}`);
    expect({ ...trial, changes: changesIn(trial) }, JSON.stringify(draft)).toMatchObject({
      tried: 12,
      admitted: real.filter((what) => what.includes(' reject ')).length,
      refused: real.filter((what) => what.endsWith(' reject')).length,
      changes: counted.sort(),
      unjudged: [],
    });
    [before, changed] = [after, changed + real.length];
  }
  expect(changed).toBeGreaterThan(20);
});

it('tries each Trigger in its Thread as that was, calls no model, and says what it could not judge', async () => {
  const world = await startWorld();
  await world.maintainer.opens('Page 2 is empty.');
  await world.works(ASK);
  await world.reviewer.comments(2, 'Page 3 too.');
  await world.outsider.opens(REQUEST);
  await world.outsider.comments(3, 'Anybody?');
  await world.settled();
  const [calls, settings] = [world.chats().length, await world.get('/settings')];
  const lookups = () => world.exchanges.filter(({ route }) => route === GET_PERMISSION).length;

  // The reviewer's follow-up went to a Ticket, and would now be an outsider's.
  const closed = { github: { allowWriters: false, allowlist: ['maintainer', 'outsider'] } };
  const trial = await tryOut(world, { policy: closed });
  expect(changesIn(trial)).toEqual(['outsider reject explicit 1', 'reviewer explicit reject 1']);
  const admittedNow = trial.changes.find(({ sender }) => sender.name === 'outsider');
  expect(admittedNow.newest.explanation).toMatchObject({
    en: 'outsider is on the allowlist and addressed the agent.',
    zh: 'outsider 在允许名单中，并点名了智能体。',
  });
  const file = join(world.directory, 'settings.yaml');
  writeFileSync(file, JSON.stringify({ policy: closed }));
  const dryRun = (token) =>
    superagent(['settings', 'apply', file, '--dry-run'], {
      SUPERAGENT_URL: world.urlOf('engine'),
      SUPERAGENT_ADMIN_TOKEN: token,
    }).exited;
  expect((await dryRun(TOKEN)).stdout).toMatch(
    /Newly admitted: 1\. Newly refused: 1\..*\n {2}outsider: 1 from reject to explicit\. outsider is on/,
  );
  const viewer = (await world.request('POST', '/tokens', { name: 'ci', role: 'viewer' })).body;
  expect(await dryRun(viewer.token)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(
      /allowWriters[^]*Not tried on stored Triggers\. This token can only/,
    ),
  });
  expect(await tryOut(world, { policy: { mode: 'auto' } })).toMatchObject({
    changes: [],
    caveat: { codes: [{ code: 'trial.router' }] },
  });

  await world.sql(
    `UPDATE triggers SET text = '', detail = '{"erased": true}' WHERE text = 'Page 2 is empty.'`,
  );
  const observing = { repositories: [{ name: 'demo/shop' }], scopes: { issues: 'everything' } };
  expect(await tryOut(world, { sources: { github: observing } })).toMatchObject({
    admitted: 0,
    unjudged: [{ triggers: 1, explanation: { codes: [{ code: 'trial.erased' }] } }],
  });

  // Some hundreds of strangers asked earlier. Naming one person takes no lookup of the others.
  await world.sql(
    `INSERT INTO triggers SELECT made.* FROM triggers one, generate_series(1, 600) n, LATERAL
       jsonb_populate_record(one, jsonb_build_object('id', 'old:' || n, 'received_at', now() - interval '1 day',
         'sender', jsonb_build_object('id', 'github:old' || n, 'name', 'stranger' || n, 'kind', 'human'))) made
     WHERE one.addressed AND one.sender ->> 'name' = 'outsider'`,
  );
  const before = lookups();
  const named = await tryOut(world, { policy: { github: { allowlist: ['stranger7'] } } });
  expect([named.tried, changesIn(named), lookups() - before]).toEqual([
    605,
    ['stranger7 reject explicit 1'],
    1,
  ]);

  world.github.faults.add(GET_PERMISSION, { times: 1, status: 422 });
  const open = { github: { cells: { issues: { unlistedAddressed: 'explicit' } } } };
  const { admitted, unjudged } = await tryOut(world, { policy: open });
  expect(unjudged.map(({ explanation }) => explanation.codes[0].code).sort()).toEqual([
    'trial.lookup-failed',
    'trial.not-looked-up',
  ]);
  expect(unjudged.reduce((sum, { triggers }) => sum + triggers, admitted)).toBe(601);
  expect(lookups() - before).toBeLessThanOrEqual(301);

  expect((await tryOut(world, { policy: { mode: 'always' } })).errors).toMatchObject([
    { path: ['policy', 'mode'] },
  ]);
  expect([world.chats().length, await world.get('/settings')]).toEqual([calls, settings]);
});
