import { globSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { configureService } from '#cli';
import { CheckWarning } from '#contracts';
import { readPlatformsEnvironment } from '#service';
import { Platforms, SETTINGS } from '#platforms';
import { startFeishu } from './world.js';

const APP = {
  SUPERAGENT_GITHUB: 'off',
  FEISHU_APP_ID: 'cli_0123456789abcdef',
  FEISHU_APP_SECRET: 'planted-secret',
};

it('has no word of Feishu in the domain or the engine', () => {
  const files = globSync('{libs/domain,apps/engine}/src/**/*.ts');
  expect(files.length).toBeGreaterThan(100);
  const platformWords = /feishu|lark|飞书|open_?id|\b(om|oc|ou|omt)_/i;
  expect(files.filter((file) => platformWords.test(readFileSync(file, 'utf8')))).toEqual([]);
});

it('loads the SDK only when Feishu is first called', async () => {
  const { feishu } = await startFeishu();
  const program = `
    import { createRequire } from 'node:module';
    import { Platforms, SETTINGS } from '#platforms';
    const loaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('larksuiteoapi'));
    const source = (await Platforms.connect(JSON.parse(process.argv[1]), console)).source('feishu');
    const before = loaded();
    await source.checks({})[0].run();
    console.log(before, loaded());`;
  const config = readPlatformsEnvironment({ ...APP, ...feishu.env });
  const { stdout } = await execa(process.execPath, [
    '--input-type=module',
    '-e',
    program,
    JSON.stringify(config),
  ]);
  expect(stdout).toBe('false true');
});

it('reads its variables as people write them, and names the one that is wrong', async () => {
  const urlOf = (FEISHU_DOMAIN) => readPlatformsEnvironment({ ...APP, FEISHU_DOMAIN }).feishu.url;
  expect(['', 'Feishu', 'https://open.feishu.cn/'].map(urlOf)).toEqual(
    Array(3).fill('https://open.feishu.cn'),
  );
  expect([' lark ', 'open.larksuite.com'].map(urlOf)).toEqual(
    Array(2).fill('https://open.larksuite.com'),
  );
  expect(readPlatformsEnvironment({ SUPERAGENT_GITHUB: 'off' }).feishu).toBeNull();

  const stores = { DATABASE_URL: 'postgres://127.0.0.1/none', REDIS_URL: 'redis://127.0.0.1' };
  for (const [changes, message] of [
    [{ FEISHU_DOMAIN: 'larks' }, 'FEISHU_DOMAIN is not valid'],
    [{ FEISHU_APP_ID: 'cli_short' }, 'FEISHU_APP_ID is not valid'],
    [{ FEISHU_APP_ID: '' }, 'FEISHU_APP_ID is not set'],
    [{ FEISHU_APP_SECRET: '' }, 'FEISHU_APP_SECRET is not set'],
    [
      { FEISHU_EVENTS: 'http' },
      /FEISHU_VERIFICATION_TOKEN is not set.*\nFEISHU_ENCRYPT_KEY is not set/,
    ],
  ])
    await expect(configureService('ingest', { ...stores, ...APP, ...changes })).rejects.toThrow(
      message,
    );
});

it('has doctor name each missing scope, and whatever else would keep the bot silent', async () => {
  const { feishu, group } = await startFeishu();
  const platforms = await Platforms.connect(
    readPlatformsEnvironment({ ...APP, ...feishu.env }),
    console,
  );
  const examine = (chats, policy) => {
    const settings = {
      sources: SETTINGS.sources.parse({ feishu: { chats } }),
      policy: SETTINGS.policy.parse({ feishu: policy }),
    };
    return Promise.all(
      platforms
        .source('feishu')
        .checks(settings)
        .map(({ run }) =>
          run().catch(
            (error) => `${error instanceof CheckWarning ? 'Caution' : 'Failed'}: ${error.message}`,
          ),
        ),
    );
  };
  expect(await examine([{ id: group.id }], { allowMembersOf: [group.id] })).toEqual([
    '@Superagent',
    'all are granted',
    `商城研发 (${group.id})`,
    '3 listed',
  ]);

  const { scopes } = feishu.tenant;
  const all = [...scopes];
  scopes.delete('wiki:node:read');
  expect((await examine([{ id: 'oc_absent' }], {})).slice(1)).toEqual([
    expect.stringMatching(/^Caution: .*\nwiki:node:read, for reading linked wiki pages$/),
    expect.stringMatching(/^Failed: The bot is not in oc_absent/),
    expect.stringMatching(/^Caution: Nobody is listed/),
  ]);

  scopes.clear();
  const [, missing] = await examine([], {});
  expect(missing).toMatch(/^Failed/);
  expect(missing.match(/^[\w:.]+(?=, for)/gm)).toEqual(all);
  const manual = readFileSync('docs/reference/platforms.md', 'utf8');
  expect(all.filter((scope) => !manual.includes(scope))).toEqual([]);
});
