import { z } from 'zod';
import { words } from '../text.js';
import {
  absolutePath,
  anyRepository,
  modelSettings,
  passage,
  poolName,
  seconds,
} from './fields.js';

/** Superagent's own credentials and variables must not be handed to a command under any setting. */
const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'Write the name of an environment variable')
  .regex(
    /^(?!SUPERAGENT_|GITHUB_|FEISHU_|DATABASE_URL|REDIS_URL)/,
    "That is one of Superagent's own variables",
  );

const agentSettings = z.object({
  command: passage.describe('Starts it in the sandbox, speaking ACP on stdin and stdout.'),
  silenceSeconds: seconds.default(1800).describe('How long it may say nothing before it has hung.'),
});
export type AgentSettings = z.infer<typeof agentSettings>;

export const repositoryOwnSettings = z.object({
  name: anyRepository.describe('As owner/name, or the path of a local one.'),
  agent: agentSettings
    .nullable()
    .default(null)
    .describe('A coding agent of your own to do the work. Null for the built-in one.'),
  prepare: z
    .union([
      z.enum(['checkout', 'none']),
      z.object({ command: passage.describe('It is run by sh in the work root.') }),
    ])
    .default('checkout')
    .describe("How a Ticket's directory is made: checked out, left empty, or by your own command."),
  setup: passage
    .nullable()
    .default(null)
    .describe('A command to run after the checkout, such as npm ci.'),
  setupSecrets: z
    .array(variableName)
    .default([])
    .describe("Variables of the executor's environment that setup alone is given."),
  dependencyCache: z
    .boolean()
    .default(false)
    .describe("Share package managers' caches between this repository's Tickets."),
  mounts: z
    .array(
      z.object({
        path: absolutePath.describe('The same inside as outside.'),
        writable: z.boolean().default(false).describe('Commands may change it.'),
      }),
    )
    .default([])
    .describe('More of this machine for the sandbox to show.'),
  variables: z
    .record(z.string().regex(/^(?!SUPERAGENT_)[A-Za-z_]\w*$/), words)
    .default({})
    .describe('For every command. The model can read them.'),
  pool: poolName
    .nullable()
    .default(null)
    .describe(
      'Run its Tickets only on replicas with this SUPERAGENT_POOL, which then run no others.',
    ),
  network: z.boolean().default(true).describe('Commands may use the network.'),
  allowWorkflowChanges: z.boolean().default(false).describe('Push changes to CI workflow files.'),
});
export type RepositorySettings = z.infer<typeof repositoryOwnSettings>;

const limit = z.number().positive().nullable();
const tokens = limit.describe('Tokens in and out. Null for no limit.');
const cost = limit.describe('US dollars. Null for no limit.');
const steps = limit.describe('Model calls. Null for no limit.');
const periodBudget = z
  .object({ tokens: tokens.default(null), cost: cost.default(null), steps: steps.default(null) })
  .prefault({});

export const executionSettings = z.object({
  model: modelSettings,
  slotsPerReplica: z
    .int()
    .min(1)
    .max(1000)
    .default(3)
    .describe('How many Tickets one replica runs at once.'),
  maxSlots: z.int().min(1).nullable().default(null).describe('A cap over all replicas.'),
  workRoot: absolutePath
    .nullable()
    .default(null)
    .describe("Where Tickets' directories go. Null for the state directory."),
  repositories: z
    .array(
      repositoryOwnSettings.refine(({ agent, network }) => network || !agent, {
        path: ['network'],
        error: 'An agent reaches the model and the host over loopback, so it needs the network',
      }),
    )
    .default([])
    .describe('Repositories with settings of their own.'),
  blockedCommands: z
    .array(z.string().regex(/^\w[\w.+-]*$/, "Write a command's bare name"))
    .default(['gh', 'lark-cli', 'sudo'])
    .describe('Refused by wrappers on the PATH. This is a convention, not a boundary.'),
  prepareSeconds: seconds.default(600).describe('The limit for making a directory.'),
  foregroundSeconds: seconds.default(5).describe('When a command moves to the background.'),
  subagentForegroundSeconds: seconds.default(60).describe("When a subagent's command does."),
  backgroundSeconds: seconds
    .default(1800)
    .describe('How long an Executor keeps its slot to wait for jobs.'),
  checkpointSeconds: seconds
    .default(300)
    .describe('How often a directory that is changing is saved.'),
  modelRetrySeconds: z
    .array(seconds)
    .default([15, 30, 60])
    .describe('The waits before each retry of a model call.'),
  providerProbeSeconds: seconds.default(30).describe('How often a provider that is down is tried.'),
  automaticWakeUps: z
    .int()
    .min(0)
    .default(5)
    .describe('How often CI, conflicts and bots may wake a Ticket before it asks for a person.'),
  budgets: z
    .object({
      ticket: z
        .object({
          tokens: tokens.default(null),
          cost: cost.default(20),
          steps: steps.default(1000),
        })
        .prefault({}),
      daily: periodBudget,
      monthly: periodBudget,
    })
    .prefault({}),
  autoMerge: z
    .object({
      ownOnly: z.boolean().default(true).describe("Only the Ticket's own pull request."),
      readyOnly: z.boolean().default(true).describe('Not a draft, and with everything pushed.'),
      approvals: z.int().min(0).default(1).describe('How many approvals its current head needs.'),
      linesUnder: z
        .int()
        .positive()
        .nullable()
        .default(200)
        .describe('Additions plus deletions must be under this.'),
      method: z.enum(['squash', 'merge', 'rebase']).default('squash').describe('How it is merged.'),
    })
    .prefault({}),
});
