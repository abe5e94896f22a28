import { z } from 'zod';
import { complaint } from '../complaints.js';
import { allowedHosts } from '../hosts.js';
import { words } from '../text.js';
import { absolutePath, anyRepository, passage, poolName, seconds } from './fields.js';
import { mcpServers } from './mcp-servers.js';

/** Superagent's own variables must not reach a command. `checkSettings` refuses the platforms' too. */
export const variableName = z
  .string()
  .regex(
    /^[A-Za-z_]\w*$/,
    complaint('Write the name of an environment variable', '请填写环境变量的名称'),
  )
  .regex(
    /^(?!SUPERAGENT_|DATABASE_URL|REDIS_URL)/,
    complaint("That is one of Superagent's own variables", '这是 Superagent 自己使用的变量'),
  )
  .meta({ format: 'variable' });

const repositoryGlob = words.regex(
  /^(?!\/)(?!(.*\/)?\.\.(\/|$))/,
  complaint(
    "Write a path from the repository's root, such as scripts/*.sh",
    '请填写相对于仓库根目录的路径，例如 scripts/*.sh',
  ),
);

const agentSettings = z.object({
  command: passage.describe('Starts it in the sandbox, speaking ACP on stdin and stdout.'),
  silenceSeconds: seconds.default(1800).describe('How long it may say nothing before it has hung.'),
});
export type AgentSettings = z.infer<typeof agentSettings>;

export const repositoryOwnSettings = z.object({
  name: anyRepository.describe('As owner/name, as forge:owner/name, or the path of a local one.'),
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
  setup: z
    .union([passage, z.literal(false)])
    .nullable()
    .default(null)
    .describe('A command to run after the checkout. Null to work one out, or false for none.'),
  setupSecrets: z
    .array(variableName)
    .default([])
    .describe("Variables of the executor's environment that setup alone is given."),
  dependencyCache: z
    .boolean()
    .default(false)
    .describe("Share package managers' caches between this repository's Tickets."),
  preparedBase: z
    .object({
      enabled: z
        .boolean()
        .default(true)
        .describe('Tickets start from a copy of an earlier set-up. Off, set-up runs for each.'),
      inputs: z
        .array(repositoryGlob)
        .default([])
        .describe('Globs of the files that set-up reads, besides manifests and lockfiles.'),
      revision: z
        .int()
        .min(0)
        .default(0)
        .describe('Raise it to have every replica run set-up afresh.'),
    })
    .prefault({})
    .describe('Keeps the result of set-up for later Tickets.'),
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
    .record(
      z
        .string()
        .regex(
          /^(?!SUPERAGENT_)[A-Za-z_]\w*$/,
          complaint(
            'Write a name of letters, digits and _ that does not start with SUPERAGENT_',
            '名称只能包含字母、数字和 _，且不能以 SUPERAGENT_ 开头',
          ),
        ),
      words,
    )
    .default({})
    .describe('For every command. The model can read them.'),
  check: passage
    .nullable()
    .default(null)
    .describe("A command that the host runs to prove each change, besides the Executor's own."),
  testFiles: z
    .array(repositoryGlob)
    .default([])
    .describe('Globs of test files with unusual names, which a proof lays over the base too.'),
  secondLookOverLines: z
    .int()
    .min(0)
    .nullable()
    .default(20)
    .describe('A larger change is read in a fresh context before it opens. Null for never.'),
  planFirst: z
    .boolean()
    .default(false)
    .describe('Push nothing for a Ticket until a person has approved its plan.'),
  allowedLabels: z
    .array(words)
    .nullable()
    .default(null)
    .describe('The labels that the agent may put on its pull requests. Null for any that exists.'),
  pool: poolName
    .nullable()
    .default(null)
    .describe(
      'Run its Tickets only on replicas with this SUPERAGENT_POOL, which then run no others.',
    ),
  network: z
    .union([z.literal('filtered'), z.boolean()], {
      error: complaint('Write filtered, true or false', '请填写 filtered、true 或 false'),
    })
    .default(true)
    .describe(
      'What commands may reach. Filtered allows only the hosts that set-up used, and those listed.',
    )
    .meta({ 'x-initial': 'filtered' }),
  allowedHosts: allowedHosts.describe('More hosts that a filtered network allows.'),
  allowWorkflowChanges: z.boolean().default(false).describe('Push changes to CI workflow files.'),
  reviewNewPullRequests: z
    .boolean()
    .default(false)
    .describe('Review every new pull request from a listed person, once it is not a draft.'),
  lessons: z
    .boolean()
    .default(true)
    .describe('Propose what people teach and correct, in a pull request to the instruction file.'),
  signOff: z
    .boolean()
    .default(false)
    .describe("Add Signed-off-by to the agent's commits, for a DCO."),
  mcpServers: mcpServers.describe('Servers whose tools the agent may use, each under a name.'),
});
export type RepositorySettings = z.infer<typeof repositoryOwnSettings>;
