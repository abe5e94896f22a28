import { expect, it } from 'vitest';
import { inChinese } from '#contracts';
import { checkSettings } from './check-settings.js';

const check = (server) =>
  checkSettings('execution', {
    repositories: [{ name: 'demo/shop', mcpServers: { one: server } }],
  });
const url = 'https://tracker.example.com/mcp';
const PLANTED = 'planted0123456789abcdef';

it.each([
  { command: 'npx', args: ['-y', '@scope/server', '--max-tokens', '500', '--no-auth', '.'] },
  {
    type: 'stdio',
    command: 'uvx',
    args: ['db', 'postgres://localhost/shop'],
    env: { AUTH: 'false' },
  },
  { command: 'server', env: { TOKEN_LIMIT: '4000', API_KEY: '' }, disabled: false },
  { type: 'http', url, headers: { Authorization: 'Bearer ${TRACKER_TOKEN}', 'X-Team': 'shop' } },
  { type: 'streamable-http', url: `${url}/\${env:PATH_SECRET}?api_key=\${env:KEY}&team=shop` },
  { type: 'sse', url: 'http://localhost:8080/sse' },
])('takes a block as another program has it: %j', (server) => {
  expect(check(server)).toMatchObject({
    value: { repositories: [{ mcpServers: { one: server } }] },
  });
});

it("reads other programs' names for a field, and prefers its own", () => {
  const read = (server) => check(server).value.repositories[0].mcpServers.one;
  expect(read({ serverUrl: url, autoApprove: ['a'] })).toMatchObject({ url, allowedTools: ['a'] });
  expect(read({ url, allowedTools: ['a'], alwaysAllow: [] }).allowedTools).toEqual(['a']);
});

const LITERAL = /^This looks like a credential.* write \$\{NAME\}/;
const IN_SANDBOX = /the model could read a credential\. Run it elsewhere/;
const OWN = /Superagent's own variables/;
const sending = (value) => ({ url, headers: { Authorization: value } });

it.each([
  [sending(`Bearer ${PLANTED}`), 'headers.Authorization', LITERAL],
  [sending(`Bearer ${PLANTED}\${MORE}`), 'headers.Authorization', LITERAL],
  [{ url, headers: { 'X-Api-Key': PLANTED } }, 'headers.X-Api-Key', LITERAL],
  [{ url, headers: { 'X-Team': `ghp_${PLANTED}` } }, 'headers.X-Team', LITERAL],
  [{ url: `${url}?access_token=${PLANTED}` }, 'url', LITERAL],
  [{ url: `https://me:${PLANTED}@example.com` }, 'url', /Send them in a header/],
  [{ command: 'x', env: { JIRA_API_TOKEN: PLANTED } }, 'env.JIRA_API_TOKEN', IN_SANDBOX],
  [{ command: 'x', env: { API_KEY: '${TRACKER_TOKEN}' } }, 'env.API_KEY', IN_SANDBOX],
  [{ command: 'x', args: ['--api-key', PLANTED] }, 'args.1', IN_SANDBOX],
  [{ command: 'x', args: [`--token=${PLANTED}`] }, 'args.0', IN_SANDBOX],
  [{ command: 'x', args: [`postgres://me:${PLANTED}@db/shop`] }, 'args.0', IN_SANDBOX],
  [{ command: 'x', args: ['${workspaceFolder}'] }, 'args.0', /is not filled in/],
  ...[
    'SUPERAGENT_MODEL_KEY',
    'GITHUB_TOKEN',
    'env:SLACK_BOT_TOKEN',
    'DATABASE_URL',
    'https_proxy',
  ].map((name) => [sending(`Bearer \${${name}}`), 'headers.Authorization', OWN]),
  [{ url: `${url}/\${REDIS_URL}` }, 'url', OWN],
  [sending('Bearer ${input:token}'), 'headers.Authorization', /^Name a secret as/],
  [{ url: 'https://${HOST}/mcp' }, 'url', /and its host$/],
  [{ url: 'tracker.example.com' }, 'url', /^Write an address/],
  [{}, 'url', /either a command or a url/],
  [{ url, command: 'x' }, 'url', /either a command or a url/],
  [{ type: 'http', command: 'x' }, 'type', /^Write stdio for a command/],
  [{ url, env: { A: 'b' } }, 'env', /with a command takes this/],
])('refuses %j at %s, in both languages and without repeating it', (server, path, message) => {
  const { problems } = check(server);
  expect(problems.map((one) => [one.path.slice(4).join('.'), one.message])).toEqual([
    [path, expect.stringMatching(message)],
  ]);
  expect(inChinese(problems[0].message)).toBeDefined();
  expect(JSON.stringify(problems)).not.toContain(PLANTED);
});

it('reads a no-break space in a header as a space', () => {
  const [{ mcpServers }] = check(sending('Bearer\u00a0${TOKEN}')).value.repositories;
  expect(mcpServers.one.headers).toEqual({ Authorization: 'Bearer ${TOKEN}' });
});

it('refuses a misspelt field', () => {
  expect(check({ url, allowTools: ['a'] }).problems).toMatchObject([
    { message: 'There is no such setting', known: expect.arrayContaining(['allowedTools']) },
  ]);
});
