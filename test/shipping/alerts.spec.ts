import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { REQUEST, startWorld, TOKEN } from '../world/world.js';
import { scratch, serve } from './servers.js';

it('has a real Prometheus scrape the engine, scale on waiting Tickets and raise an alert for them', async () => {
  const world = await startWorld({
    settings: { execution: { repositories: [{ name: 'demo/shop', pool: 'absent' }] } },
  });
  const directory = scratch();
  const { spec: rules } = parse(readFileSync('k8s/monitoring/alerts.yaml', 'utf8'));
  const targets = ['engine', 'outbox'].map((name) => new URL(world.urlOf(name)).host);
  const config = {
    global: { scrape_interval: '1s', evaluation_interval: '1s' },
    rule_files: ['rules.yaml'],
    scrape_configs: [{ job_name: 'all', bearer_token: TOKEN, static_configs: [{ targets }] }],
  };
  writeFileSync(join(directory, 'rules.yaml'), stringify(rules));
  writeFileSync(join(directory, 'config.yaml'), stringify(config));
  const address = `127.0.0.1:${await getPort()}`;
  serve('prometheus', {
    'config.file': join(directory, 'config.yaml'),
    'storage.tsdb.path': join(directory, 'data'),
    'web.listen-address': address,
  });
  const get = async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
  const alerts = async () => (await get('alerts')).alerts.map(({ labels }) => labels.alertname);

  await expect
    .poll(async () => (await get('query?query=superagent_paused')).result)
    .toHaveLength(1);
  await expect.poll(alerts).toEqual([]);
  await world.maintainer.opens(REQUEST);
  await expect.poll(alerts).toEqual(['SuperagentTicketsWaiting']);
  expect((await get('query?query=superagent:slots_wanted>0')).result).toMatchObject([
    { metric: { pool: 'absent' }, value: [expect.any(Number), '1'] },
  ]);
  const [{ rules: loaded }] = (await get('rules')).groups;
  expect(loaded.map(({ health }) => health)).toEqual(rules.groups[0].rules.map(() => 'ok'));
});
