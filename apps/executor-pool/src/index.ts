/** An executor replica runs Router and Executor Sessions. It changes domain state only by command. */
import { connectModel } from '#agent';
import { modelSettings } from '#contracts';
import { EffectWorkers } from '#effects';
import { Platforms } from '#platforms';
import { CommandClient } from '#queues';
import {
  boot,
  modelVariables,
  port,
  readPlatformsEnvironment,
  readProviderVariables,
  readServiceEnvironment,
  VARIABLES,
  type RunningService,
} from '#service';
import { Sandbox } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from './config.js';
import { ReplicaModule } from './replica/replica.module.js';
import { openSandbox } from './workspaces/sandbox.js';

export type { ExecutorPoolConfig };
export { Checker } from './proofs/checker.js';
export { scoreRouter } from './scoring/score.js';
export { scoreReviews } from './scoring/score-reviews.js';
export { dryRunChecks } from './workspaces/dry-run.js';

export function configure(env: NodeJS.ProcessEnv): ExecutorPoolConfig {
  const { stateDirectory, replica, pool, leaseMs, sandbox, bubblewrap, sidecarSocket } = VARIABLES;
  const own = {
    ...modelVariables(env),
    stateDirectory,
    replica,
    pool,
    leaseMs,
    sandbox,
    bubblewrap,
    sidecarSocket,
    cgroup: VARIABLES.cgroup,
    drainMs: VARIABLES.drainMs,
    headStartMs: VARIABLES.headStartMs,
    signingKey: VARIABLES.signingKey,
  };
  const config = {
    ...readServiceEnvironment(env, { ...own, port: port('SUPERAGENT_PORT', 8422) }),
    ...readPlatformsEnvironment(env),
    providerVariables: readProviderVariables(env),
    env,
  };
  // A model that is unknown or has no key stops start-up, rather than the first request.
  connectModel(modelSettings.parse({}), config);
  return config;
}

export function start(config: ExecutorPoolConfig): Promise<RunningService> {
  return boot('executor-pool', config, async ({ database, queues, log, secrets, limits }) => {
    // The variable may spell the key's line breaks differently, so this form is redacted too.
    secrets.add(config.signingKey?.privateKey.trim() ?? '');
    const commands = await CommandClient.open(queues, `replica ${config.replica}`, secrets);
    const workers = new EffectWorkers({
      db: database.manager,
      queues,
      commands,
      log,
      claimMs: config.leaseMs,
    });
    return {
      module: ReplicaModule,
      providers: [
        { provide: POOL_CONFIG, useValue: config },
        { provide: Platforms, useValue: await Platforms.connect(config, log, { secrets, limits }) },
        { provide: Sandbox, useValue: await openSandbox(config, log) },
        { provide: CommandClient, useValue: commands },
        { provide: EffectWorkers, useValue: workers },
      ],
    };
  });
}

// These are exported for their tests.
export { commitTools } from './executor/tools/commit-files.js';
export { fileTools } from './executor/tools/files.js';
export { hostTools } from './executor/tools/host-tools.js';
export { shellTools } from './executor/tools/shell.js';
export { subagentTool } from './executor/tools/subagent.js';
export { McpServer } from './mcp/server.js';
export { readTool } from './router/read-tool.js';
export { decisionTools } from './router/route-tool.js';
export { fence } from './session/fence.js';
export { Session } from './session/session.js';
