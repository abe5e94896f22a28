import { messageBody, SetupError, type TicketDetailView } from '#contracts';
import { readEnvironment, VARIABLES } from '#service';
import { TABLES, type Db } from '#store';
import { describeSandbox, requireGit } from '../host.js';
import type { Lifetime } from '../lifetime.js';
import { withSaved } from '../local/saved-environment.js';
import { Narrator } from '../narrator.js';
import { Follower } from './follower.js';
import { checkEnvironment, REPLICA, startForWork } from './private-services.js';
import {
  changesOn,
  hasUncommittedChanges,
  repositoryAt,
  requireNotCheckedOut,
} from './repository.js';
import { describeFooter, describeResult, EXIT_CODES, type AskResult } from './result.js';
import { AskSettings } from './settings.js';
import { measureSpend } from './spend.js';
import { askDirectory } from './state.js';

export interface AskOptions {
  repo: string;
  ticket?: number;
  settings?: string;
  json?: boolean;
}

/** Does one piece of work on a repository on this machine. Progress goes to stderr, and the result to stdout. */
export async function ask(words: string[], options: AskOptions, lifetime: Lifetime): Promise<void> {
  process.exitCode = EXIT_CODES.stopped;
  const text = requestIn(words, options);
  const env = withSaved(process.env);
  const { stateDirectory } = readEnvironment(env, { stateDirectory: VARIABLES.stateDirectory });
  const directory = askDirectory(stateDirectory);
  await requireGit();
  // A resumed Ticket keeps its repository, wherever the command is run from.
  const asked = options.ticket ?? (await repositoryAt(options.repo));
  const settings = await AskSettings.read(directory, options);
  await checkEnvironment(env);

  const narrator = new Narrator(process.stderr);
  if (typeof asked === 'string' && (await hasUncommittedChanges(asked)))
    narrator.say(
      'Note',
      'The work starts from your last commit, without your uncommitted changes.',
    );
  narrator.say('Starting', 'Postgres, Redis and the services, all on this machine');
  const added = [...(typeof asked === 'string' ? [asked] : []), ...settings.localRepositories];
  const { db, admin } = await startForWork(directory, { repositories: added }, env, lifetime);
  const repository = typeof asked === 'string' ? asked : await repositoryOfTicket(db, asked);
  const own = await settings.forRepository(repository);
  await settings.apply(admin, own.groups);
  for (const note of own.notes) narrator.say('Settings', note);
  narrator.say('Sandbox', await describeSandbox(db, REPLICA));

  const spendSoFar = await measureSpend(db);
  const follower = new Follower(db, admin, narrator, lifetime.signal, process.stdin.isTTY);
  follower.once('ticket', (id) => settings.rememberFor(id));
  const { ticket, outcome, message } = await (typeof asked === 'string'
    ? follower.request(repository, text)
    : follower.resume(asked, text));

  const changes = ticket && (await changesOn(repository, ticket.branch));
  const detail = ticket && (await admin.get<TicketDetailView>(`/tickets/${ticket.id}`));
  const result: AskResult = {
    outcome,
    ticket: ticket?.id ?? null,
    branch: changes?.branch ?? null,
    message,
    diffstat: changes?.diffstat ?? null,
    plan: detail?.plan ?? null,
    proofs: detail?.proofs ?? [],
    ...(detail?.kind === 'review' && {
      findings: detail.reviews.at(-1)?.findings.filter(({ posted }) => posted) ?? [],
    }),
    usage: await spendSoFar(),
  };
  if (options.json) console.log(JSON.stringify(result));
  else {
    console.error('');
    console.log(describeResult(result));
    process.stderr.write(describeFooter(result, changes));
  }
  process.exitCode = EXIT_CODES[outcome];
}

/** Joins the arguments, so that the request needs no quotes. */
function requestIn(words: string[], { ticket }: AskOptions): string {
  const [first = '', second = ''] = words;
  if (!ticket && words.length === 2 && /^\d+$/.test(first) && /\s/.test(second))
    throw new SetupError(
      `To go on with Ticket ${first}, write: superagent ask --ticket ${first} "…"`,
    );
  const said = messageBody.safeParse({ text: words.join(' ') });
  if (!said.success) throw new SetupError('Say what you want done, in at most 65,536 characters.');
  return said.data.text;
}

async function repositoryOfTicket(db: Db, id: number): Promise<string> {
  const ticket = await db.findOneBy(TABLES.ticket, { id });
  if (!ticket)
    throw new SetupError(`There is no Ticket ${id}. \`superagent tickets --ask\` lists them.`);
  await requireNotCheckedOut(ticket.repository, ticket.branch);
  await repositoryAt(ticket.repository);
  return ticket.repository;
}
