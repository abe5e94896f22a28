import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder, runStep } from '#launcher';

const VERSION = '1.19.5';
const DISABLED = [
  ...['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'],
  ...['CLAUDE_CODE', 'EXTERNAL_SKILLS', 'PROJECT_CONFIG'],
];

const CONFIG = {
  model: 'superagent/model',
  small_model: 'superagent/model',
  enabled_providers: ['superagent'],
  share: 'disabled',
  snapshot: false,
  lsp: false,
  formatter: false,
  permission: { '*': 'allow', question: 'deny', webfetch: 'deny', websearch: 'deny' },
  provider: {
    superagent: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: '{env:SUPERAGENT_AGENT_URL}', apiKey: '{env:SUPERAGENT_AGENT_TOKEN}' },
      models: {
        model: {
          reasoning: true,
          interleaved: { field: 'reasoning_content' },
          limit: { context: 128_000, output: 16_000 },
        },
      },
    },
  },
};

/** A repository's settings for working with opencode, which is installed into the cache if need be. */
export function opencodeSettings(): object {
  const program = provideOpencode();
  return {
    // It listens on a port too, which anything on this network could use but for the password.
    agent: { command: 'OPENCODE_SERVER_PASSWORD=$SUPERAGENT_AGENT_TOKEN exec "$OPENCODE" acp' },
    mounts: [{ path: dirname(program) }],
    variables: {
      OPENCODE: program,
      OPENCODE_CONFIG_CONTENT: JSON.stringify(CONFIG),
      OPENCODE_PURE: '1',
      // It tries to install packages as it starts, and the sample repository needs none.
      npm_config_offline: 'true',
      ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    },
  };
}

/** At 200 MB, it is no dependency of ours. */
function provideOpencode(): string {
  const name = `opencode-${process.platform}-${process.arch}`;
  const prefix = join(cacheFolder(), `opencode-${VERSION}`);
  if (!existsSync(prefix)) {
    mkdirSync(cacheFolder(), { recursive: true });
    const partial = mkdtempSync(`${prefix}-`);
    try {
      const quietly = ['--ignore-scripts', '--no-audit', '--loglevel=error'];
      const install = ['install', '--prefix', partial, ...quietly, `${name}@${VERSION}`];
      runStep(`Installing opencode into ${prefix}`, 'npm', install);
      renameSync(partial, prefix);
    } finally {
      rmSync(partial, { recursive: true, force: true });
    }
  }
  return join(prefix, 'node_modules', name, 'bin/opencode');
}
