import { randomUUID } from 'node:crypto';
import type { Model } from '#agent';
import type { CommandBody, Secrets, Settings } from '#contracts';
import { holdsEpoch, type ShownProof, type Ticket } from '#domain';
import type { CommandClient } from '#queues';
import type { Forge, Platforms } from '#platforms';
import { byId, currentPause, TABLES, type Db } from '#store';
import type { Jobs } from '#workspace';
import { accepted } from '../../session/accepted.js';
import type { Comparison } from '../../workspaces/branch.js';
import type { Origins } from '../../workspaces/origins.js';
import type { Workspace } from '../../workspaces/workspaces.js';
import type { FreshContext } from '../fresh-context.js';
import type { Inbox } from '../inbox.js';

export interface ProofOrder {
  compared: Comparison;
  /** With this, a failure that the Executor has seen is run again, as it may have been chance. */
  retry?: boolean;
}

export interface Proving {
  /** Returns null if there is no check or no commit. `isNews` is false if this turn has seen it. */
  ensure(
    context: ToolContext,
    order: ProofOrder,
    signal: AbortSignal,
  ): Promise<{ proof: ShownProof; isNews: boolean } | null>;
}

/** Holds what an Executor's tools work with. The model chooses none of it. */
export interface ToolContext {
  db: Db;
  commands: CommandClient;
  platforms: Platforms;
  secrets: Secrets;
  forge: Forge;
  model: Model;
  freshContext: FreshContext;
  prover: Proving;
  /** This is the Ticket as it was at launch, with the epoch that this Executor runs under. */
  ticket: Ticket;
  workspace: Workspace;
  origins: Origins;
  jobs: Jobs;
  inbox: Inbox;
  settings: Settings['execution'];
  /** Leaves a note for the Executor's next step. */
  tell: (note: string) => void;
}

/** Stores what another replica would need, to go on with the pull request. */
export async function noteDelivery(
  { commands, ticket }: ToolContext,
  fields: Omit<CommandBody<'ticket.delivering'>, 'ticketId' | 'epoch'>,
  signal: AbortSignal,
): Promise<void> {
  const body = { ticketId: ticket.id, epoch: ticket.epoch, ...fields };
  accepted(await commands.send('ticket.delivering', body, { key: randomUUID(), signal }));
}

/** Call this before a write to an outside system, which Postgres cannot fence. */
export async function requireEpoch({ db, ticket }: ToolContext): Promise<void> {
  const current = await byId(db, TABLES.ticket, ticket.id);
  if (!holdsEpoch(current, ticket.epoch))
    throw new Error('This Executor no longer runs the Ticket.');
  if ((await currentPause(db))?.hard)
    throw new Error('The host is paused, and writes nothing outside.');
}
