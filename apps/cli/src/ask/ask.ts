import { join } from 'node:path';
import { messageBody, SetupError } from '#contracts';
import { readEnvironment, VARIABLES } from '#service';
import { endModelOutage, modelOutages, openDatabase, type Db } from '#store';
import { AdminClient } from '../admin-client.js';
import { describeSandbox, hosted, hostServices, requireGit } from '../host.js';
import type { Lifetime } from '../lifetime.js';
import { startPostgres } from '../local/postgres.js';
import { startRedis } from '../local/redis.js';
import { withSaved } from '../local/saved-environment.js';
import { StateDirectory } from '../local/state-directory.js';
import { Narrator } from '../narrator.js';
import { setUpStore } from '../set-up-store.js';
import { Follower } from './follower.js';
import { hasBranch, hasUncommittedChanges, repositoryAt } from './repository.js';
import { describeResult, EXIT_CODES } from './result.js';

const REPLICA = 'ask';

export interface AskOptions {
  repo: string;
  ticket?: number;
  json?: boolean;
}

/** Does one piece of work on a repository on this machine. Progress goes to stderr, and the result to stdout. */
export async function ask(request: string, options: AskOptions, lifetime: Lifetime): Promise<void> {
  process.exitCode = EXIT_CODES.stopped;
  const said = messageBody.safeParse({ text: request });
  if (!said.success) throw new SetupError('Say what you want done, in at most 65,536 characters.');
  const { text } = said.data;
  const { modelKey, stateDirectory } = VARIABLES;
  const given = readEnvironment(withSaved(process.env), { modelKey, stateDirectory });
  await requireGit();
  const repository = await repositoryAt(options.repo);

  const narrator = new Narrator(process.stderr);
  if (await hasUncommittedChanges(repository))
    narrator.say(
      'Note',
      'The work starts from your last commit, without your uncommitted changes.',
    );
  const { db, admin } = await startPrivately(given.stateDirectory, repository, lifetime);
  narrator.say('Sandbox', await describeSandbox(db, REPLICA));

  const follower = new Follower(db, admin, narrator, lifetime.signal);
  const ending = await (options.ticket === undefined
    ? follower.request(repository, text)
    : follower.resume(options.ticket, text));
  const { ticket, outcome, message } = ending;
  const result = {
    outcome,
    ticket: ticket?.id ?? null,
    branch: ticket && (await hasBranch(ticket.repository, ticket.branch)) ? ticket.branch : null,
    message,
  };
  console.log(options.json ? JSON.stringify(result) : describeResult(result));
  process.exitCode = EXIT_CODES[outcome];
}

/** Apart from any deployment's state and stores, so that it neither needs nor disturbs one. */
async function startPrivately(
  stateDirectory: string,
  repository: string,
  lifetime: Lifetime,
): Promise<{ db: Db; admin: AdminClient }> {
  const state = await StateDirectory.open(join(stateDirectory, 'ask'));
  lifetime.onEnd(() => state.release());
  const databaseUrl = await hosted(startPostgres(state), lifetime);
  await setUpStore(databaseUrl, [repository]);
  const database = await openDatabase(databaseUrl);
  lifetime.onEnd(() => database.destroy());
  // What an earlier run found says nothing of the key and the address that this one was given.
  for (const { model } of await modelOutages(database.manager))
    await endModelOutage(database.manager, model);

  const token = state.secret('admin-token');
  const env = {
    SUPERAGENT_LOG_LEVEL: 'error',
    ...withSaved(process.env),
    DATABASE_URL: databaseUrl,
    DATABASE_URL_FILE: undefined,
    REDIS_URL: await hosted(startRedis(state), lifetime),
    REDIS_URL_FILE: undefined,
    SUPERAGENT_ADMIN_TOKEN: token,
    SUPERAGENT_ADMIN_TOKEN_FILE: undefined,
    SUPERAGENT_GITHUB: 'off',
    SUPERAGENT_HOST: '127.0.0.1',
    SUPERAGENT_PORT: '0',
    SUPERAGENT_REPLICA: REPLICA,
    SUPERAGENT_STATE_DIR: state.path,
  };
  const urls = await hostServices(['engine', 'outbox', 'executor-pool'], env, lifetime);
  return { db: database.manager, admin: new AdminClient(String(urls.get('engine')), token) };
}
