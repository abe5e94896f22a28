/**
 * This is the `superagent` command. A subcommand that runs services loads its own code, so `--help`
 * is quick.
 */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { SetupError } from '#contracts';
import { CHATS, DEFAULT_FORGE, FORGES, PLATFORMS } from '#platforms';
import { configureNetwork } from '#variables';
import { countUpTo, repositories, repository, ticketId, webAddress } from './arguments.js';
import type { InitOptions } from './init/init.js';
import { addOperatingCommands } from './operate/commands.js';
import { addReplayCommand } from './replay/command.js';
import { SERVICE_NAMES, type ServiceName } from './services.js';
import { STORY_NAMES } from './story-names.js';
import { Lifetime } from './lifetime.js';

const { version, description } = createRequire(import.meta.url)('#package.json') as {
  version: string;
  description: string;
};
const ASK_EXAMPLES = `
Examples:
  SUPERAGENT_MODEL_KEY=… superagent ask "Page 2 of the catalogue is empty. Fix it."
  superagent ask --ticket 1 "Rename the test."
  superagent logs 1 --ask`;

const DEMO_FORGES = FORGES.map(({ name }) => name);
const DEMO_CHATS = PLATFORMS.filter(({ kind }) => kind === 'chat').map(({ name }) => name);
const ON_OTHER_FORGES = FORGES.filter(({ name }) => name !== DEFAULT_FORGE)
  .map(({ name, title }) => `, or ${name}:owner/name on ${title.en}`)
  .join('');

const lifetime = new Lifetime();
const program = new Command('superagent')
  .description(description)
  .version(version)
  .showHelpAfterError()
  .hook('preAction', async (_program, command) => {
    // `doctor` reports a mistake in these variables as one of its checks.
    await configureNetwork().catch((error: unknown) => {
      if (command.name() !== 'doctor') throw error;
    });
  });

program.commandsGroup('Set up and run:');

const init = program
  .command('init')
  .description(
    "connect a model, the agent's account on a forge, a repository and a chat, step by step",
  )
  .option('--repo <owner/name>', `the repository to listen to${ON_OTHER_FORGES}`, repository)
  .addOption(
    new Option('--chat <name>', 'connect this chat too').choices(CHATS.map(({ name }) => name)),
  );
for (const { flags, description, isAddress } of PLATFORMS.flatMap(
  ({ setUp }) => setUp?.options ?? [],
))
  init.addOption(
    isAddress
      ? new Option(flags, description).argParser(webAddress)
      : new Option(flags, description),
  );
init
  .option('--json', 'ask nothing, and print the result as JSON')
  .action(async (options: InitOptions) => (await import('./init/init.js')).init(options, lifetime));

program
  .command('doctor')
  .description(
    "try the stores, the model, the sandbox, each credential and each repository's set-up",
  )
  .option('--repo <path>', 'try what `ask` would need for this local repository instead')
  .option('--json', 'print the findings as JSON')
  .action(async (options: object) =>
    (await import('./doctor/doctor.js')).doctor(options, lifetime),
  );

program
  .command('up')
  .description('run everything in one process, for real repositories')
  .option(
    '--repo <owner/name>',
    `listen to this repository from now on${ON_OTHER_FORGES} (repeatable)`,
    repositories,
  )
  .action(async ({ repo = [] }: { repo?: string[] }) =>
    (await import('./up.js')).up(repo, lifetime),
  );

program
  .command('ask')
  .description('do one piece of work on a local git repository, and leave it as a branch')
  .argument('<request...>', 'what you want done')
  .option('--repo <path>', 'the repository', '.')
  .option('--ticket <id>', "say this to an earlier run's Ticket, even one that has ended", ticketId)
  .option('--settings <file>', 'take settings from a file like that of `settings export`')
  .option('--json', 'print the result as JSON')
  .addHelpText('after', ASK_EXAMPLES)
  .action(async (request: string[], options: { repo: string }) =>
    (await import('./ask/ask.js')).ask(request, options, lifetime),
  );

addReplayCommand(program, lifetime);

program
  .command('demo')
  .description('show a mention becoming a merged pull request, on this machine and with no keys')
  .addOption(
    new Option('--forge <name>', `where the repository is (default: ${DEFAULT_FORGE})`).choices(
      DEMO_FORGES,
    ),
  )
  .addOption(
    new Option('--source <name>', 'where the work is asked for, if not on the forge').choices([
      ...DEMO_FORGES,
      ...DEMO_CHATS,
    ]),
  )
  .addOption(
    new Option('--agent <name>', 'who does the work: acp installs opencode and drives it')
      .choices(['built-in', 'acp'])
      .default('built-in'),
  )
  .addOption(
    new Option('--story <name>', 'what to show (default: fix)')
      .choices(STORY_NAMES)
      .conflicts(['serve', 'sample']),
  )
  .option('--serve', 'ask for no work, and keep running as a test bed')
  .addOption(
    new Option('--sample', 'serve, with Tickets in each stage for the panel to show').conflicts(
      'liveModel',
    ),
  )
  .option('--json', 'print JSON instead of prose')
  .option('--replicas <number>', 'how many executor replicas to run', countUpTo(99), 1)
  .option('--live-model', 'use the model in SUPERAGENT_MODEL_KEY and SUPERAGENT_MODEL_URL')
  .action(async (options: { replicas: number }) => {
    if (!existsSync(new URL('demo', import.meta.url)))
      throw new SetupError(
        'The demo is not in this image, which leaves out the simulators that it runs on. Run `npm run demo` in a clone of the repository.',
      );
    await (await import('./demo/demo.js')).demo(options, lifetime);
  });

program
  .command('serve')
  .description('run one service, as deployed')
  .addArgument(program.createArgument('<service>').choices(SERVICE_NAMES))
  .action(async (name: ServiceName) => (await import('./serve.js')).serve(name, lifetime));

program
  .command('sidecar')
  .description("run the model's commands for an executor-pool in another container")
  .action(async () => (await import('./sidecar.js')).sidecar(lifetime));

program
  .command('score')
  .description("score a live model on the Router's labelled cases")
  .option('--reviews', 'score its reviews of labelled changes instead')
  .option('--model <name>', 'in place of SUPERAGENT_MODEL')
  .option('--json', 'print the score as JSON')
  .action(async (options: object) => (await import('./score/score.js')).score(options, lifetime));

program
  .command('migrate')
  .description('apply migrations to the database at DATABASE_URL')
  .action(async () => (await import('./migrate.js')).migrateCommand(lifetime));

addOperatingCommands(program.commandsGroup('Operate a running Superagent:'), lifetime);

try {
  await program.parseAsync();
} catch (error) {
  if (!lifetime.signal.aborted) console.error(error instanceof SetupError ? error.message : error);
  if (!lifetime.signal.aborted) process.exitCode = 1;
}
await lifetime.end();
// Writes to a pipe are queued, and exiting would cut them short.
for (const output of [process.stdout, process.stderr])
  await new Promise((written) => output.write('', written));
process.exit();
