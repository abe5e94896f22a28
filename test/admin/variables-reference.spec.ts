import { globSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as engine from '#engine';
import * as pool from '#executor-pool';
import * as ingest from '#ingest';
import * as outbox from '#outbox';
import { PLATFORMS, switchOf } from '#platforms';
import { CLOUD_VARIABLES, proxyVariables, VARIABLES } from '#variables';
import { code, page, table } from './markdown.js';

const PREFACE = `# Variables

<!-- Generated from the code. After changing a variable: npm test -- variables-reference --update -->

A secret can also be in a UTF-8 file that \`NAME_FILE\` names. [Configuration](../configuration.md#environment) has the other rules.`;

/** These defaults depend on the machine. */
const DEFAULTS = {
  SUPERAGENT_STATE_DIR: '`~/.local/state/superagent`; for root, `/var/lib/superagent`',
  SUPERAGENT_REPLICA: "The host's name",
};

/** These are read with no schema: by the launcher, which has no libraries, or as others define them. */
const UNDECLARED = {
  SUPERAGENT_CACHE_DIR:
    "Holds the programs that are installed from conda-forge. The default is `~/.cache/superagent`, and root's is `/var/cache/superagent`.",
  XDG_STATE_HOME: 'Takes the place of `~/.local/state`.',
  XDG_CACHE_HOME: 'Takes the place of `~/.cache`.',
  NO_PROXY: 'Lists the hosts that are reached [without a proxy](../network.md).',
  NODE_EXTRA_CA_CERTS: 'A PEM file of private CAs, which are trusted beside the public ones.',
  SSL_CERT_FILE: 'The same as `NODE_EXTRA_CA_CERTS`.',
  GIT_SSL_CAINFO: "The CAs that the host's git trusts beside those.",
  PATH: "Where programs and the commands' [toolchains](../environment.md#toolchains) are found.",
  HOME: "Where version managers, package managers' settings and clouds' sign-ins are found.",
};

const GIVEN = {
  SUPERAGENT_REPOSITORY: "The Ticket's repository",
  SUPERAGENT_ACCOUNT: "The agent's name as a committer",
  SUPERAGENT_WORKDIR: "The Ticket's directory",
  SUPERAGENT_SHORT_NAME: "The Ticket's short name",
  SUPERAGENT_TICKET_ID: "The Ticket's number",
  SUPERAGENT_BLOCKED_COMMANDS: 'The commands in `execution.blockedCommands`',
  SUPERAGENT_CACHE: 'The dependency cache, if the repository has one',
  SUPERAGENT_TOOLS: 'For set-up: the folder into which missing package managers are installed',
  SUPERAGENT_COMMAND_ID: "Without bubblewrap: the mark by which a command's processes are found",
  SUPERAGENT_AGENT_URL:
    "For [your own agent](../agents.md): the model proxy's address, also in `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`",
  SUPERAGENT_AGENT_TOKEN:
    'For your own agent: the token for the proxy and the tools until its process ends, also in `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`',
  SUPERAGENT_AGENT_MODEL: "For your own agent: the model's name",
};

function declared(variables) {
  const rows = variables.map(({ name, schema, secret, meaning, fix }) => {
    const fallback = schema.safeParse(undefined).data;
    return [
      code(name),
      DEFAULTS[name] ?? (fallback ? code(fallback) : ''),
      secret ? 'Yes' : '',
      meaning,
      fix,
    ];
  });
  return table(['Variable', 'Default', 'Secret', 'Meaning', 'Set it to'], rows);
}

const listed = (meanings) =>
  table(
    ['Variable', 'Meaning'],
    Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]),
  );

function ports() {
  const env = {
    DATABASE_URL: 'postgres://localhost',
    REDIS_URL: 'redis://localhost',
    SUPERAGENT_ADMIN_TOKEN: 'token',
    SUPERAGENT_MODEL_KEY: 'key',
    SUPERAGENT_GITHUB: 'off',
  };
  const services = Object.entries({ engine, ingest, 'executor-pool': pool, outbox });
  const rows = services.map(([service, { configure }]) => [
    service,
    code(
      ['SUPERAGENT_PORT', 'SUPERAGENT_WEBHOOK_PORT'].find(
        (name) => configure({ ...env, [name]: '1' }).port === 1,
      ),
    ),
    code(configure(env).port),
  ]);
  return table(['Service', 'Variable', 'Default'], rows);
}

function reference() {
  const { model, modelUrl, modelKey, anthropicUrl, anthropicKey, ...own } = VARIABLES;
  const platforms = PLATFORMS.filter(({ environment }) => environment).flatMap((platform) => [
    `## ${platform.title.en}`,
    declared([...Object.values(platform.environment.variables), switchOf(platform)]),
  ]);
  return page(
    PREFACE,
    ['## The services and commands', declared(Object.values(own))],
    [
      '## Ports',
      "A port of 0 is any free one. Under `up`, `SUPERAGENT_PORT` is the engine's alone.",
    ],
    ports(),
    ['## Models', declared([model, modelKey, modelUrl, anthropicKey, anthropicUrl])],
    ['## Clouds', declared(CLOUD_VARIABLES)],
    platforms,
    ['## Proxies', declared(Object.values(proxyVariables({})))],
    ['## The machine', listed(UNDECLARED)],
    ['## Given to commands', 'Superagent sets these for `prepare`, set-up and the Executor.'],
    listed(GIVEN),
  );
}

it('has every variable in docs/reference/variables.md as the code defines it', async () => {
  await expect(await reference()).toMatchFileSnapshot('../../docs/reference/variables.md');
});

it('leaves out no variable that the source names', async () => {
  const exclude = ['**/*.spec.ts', 'libs/simulators/**'];
  const named = globSync(['{apps,libs}/*/src/**/*.ts', 'bin/**/*.js'], { exclude })
    .map((file) => readFileSync(file, 'utf8'))
    .flatMap(
      (source) => source.match(/\bSUPERAGENT_[A-Z_]*[A-Z]\b|(?<=\benv\.)[A-Z]+_[A-Z_]+/g) ?? [],
    )
    .map((name) => name.replace(/(?<=_(KEY|TOKEN|PROXY))_FILE$/, ''));
  const text = await reference();
  const missing = [...new Set(named)].filter((name) => !text.includes(code(name)));
  // The host sets this one for its own git.
  expect(missing).toEqual(['GIT_INDEX_FILE']);
});
