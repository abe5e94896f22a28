/** The outbox sends stored messages: each once, and in order within its conversation. */
import { EffectWorkers } from '#effects';
import { CommandClient } from '#queues';
import {
  boot,
  port,
  readEnvironment,
  SERVICE_VARIABLES,
  VARIABLES,
  type RunningService,
  type ServiceConfig,
} from '#service';
import { connectGitHub, Source, type GitHubConfig } from '#sources';
import { Replies } from './replies.js';

export interface OutboxConfig extends ServiceConfig, GitHubConfig {
  leaseMs: number;
}

export function configure(env: NodeJS.ProcessEnv): OutboxConfig {
  const { githubUrl, githubToken, leaseMs } = VARIABLES;
  return readEnvironment(env, {
    ...SERVICE_VARIABLES,
    port: port('SUPERAGENT_PORT', 8423),
    githubUrl,
    githubToken,
    leaseMs,
  });
}

export function start(config: OutboxConfig): Promise<RunningService> {
  return boot('outbox', config, async ({ database, queues, log }) => {
    const { source } = await connectGitHub(config, log);
    const commands = await CommandClient.open(queues, 'outbox');
    const workers = new EffectWorkers({
      db: database.manager,
      queues,
      commands,
      log,
      claimMs: config.leaseMs,
    });
    return {
      providers: [
        Replies,
        { provide: Source, useValue: source },
        { provide: EffectWorkers, useValue: workers },
      ],
    };
  });
}
