/** An executor replica runs Router and Executor Sessions. It changes domain state only by command. */
import { connectModel } from '#agent';
import { SETTINGS_STORED } from '#contracts';
import { EffectWorkers } from '#effects';
import { CommandClient } from '#queues';
import {
  boot,
  port,
  readEnvironment,
  SERVICE_VARIABLES,
  VARIABLES,
  type RunningService,
} from '#service';
import { connectGitHub, Forge, Source } from '#sources';
import { NoSandbox, Sandbox } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from './config.js';
import { Executors } from './executor/executors.js';
import { Launcher } from './executor/launcher.js';
import { Workspaces } from './executor/workspaces.js';
import { Lease } from './replica/lease.js';
import { Replica } from './replica/replica.js';
import { Router } from './router/router.js';
import { Sessions } from './session/sessions.js';

export type { ExecutorPoolConfig };

export function configure(env: NodeJS.ProcessEnv): ExecutorPoolConfig {
  const { githubUrl, githubToken, model, modelUrl, modelKey, stateDirectory, replica, leaseMs } =
    VARIABLES;
  const own = {
    githubUrl,
    githubToken,
    model,
    modelUrl,
    modelKey,
    stateDirectory,
    replica,
    leaseMs,
  };
  const config = readEnvironment(env, {
    ...SERVICE_VARIABLES,
    port: port('SUPERAGENT_PORT', 8422),
    ...own,
  });
  // A model with no address stops start-up, rather than the first request.
  connectModel(SETTINGS_STORED.execution.parse({}).model, config);
  return config;
}

export function start(config: ExecutorPoolConfig): Promise<RunningService> {
  return boot('executor-pool', config, async ({ database, queues, log }) => {
    const { source, forge } = await connectGitHub(config, log);
    const commands = await CommandClient.open(queues, `replica ${config.replica}`);
    const workers = new EffectWorkers({
      db: database.manager,
      queues,
      commands,
      log,
      claimMs: config.leaseMs,
    });
    return {
      providers: [
        { provide: POOL_CONFIG, useValue: config },
        { provide: Source, useValue: source },
        { provide: Forge, useValue: forge },
        { provide: CommandClient, useValue: commands },
        { provide: EffectWorkers, useValue: workers },
        { provide: Sandbox, useClass: NoSandbox },
        ...[Replica, Lease, Sessions, Router, Executors, Launcher, Workspaces],
      ],
    };
  });
}
