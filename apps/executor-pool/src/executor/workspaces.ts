import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Settings } from '#contracts';
import { targetOf, type Target, type Ticket, type TicketState } from '#domain';
import { Forge, Source } from '#sources';
import { checkpointBundle, findCheckpoint, saveCheckpoint } from '#store';
import { Checkout, Directory, GIT_ENV, Mirror, Sandbox } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';

const CHECKPOINT_MS = 10_000;
const UNATTENDED = { CI: 'true', GIT_EDITOR: 'true', GIT_PAGER: 'cat', PAGER: 'cat', TERM: 'dumb' };

export interface Workspace {
  directory: Directory;
  checkout: Checkout;
  target: Target;
  /** What commands are told of their Ticket. */
  environment: Record<string, string>;
  /** Both come from the base branch in the mirror, where neither a PR nor the model can change them. */
  agentsFile: string | null;
  template: string | null;
  checkpoint: () => Promise<void>;
}

/** Gives each Ticket a directory that is whole, and no older than its checkpoint. */
@Injectable()
export class Workspaces {
  private readonly mirrors = new Map<string, Mirror>();

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly sandbox: Sandbox,
    private readonly source: Source,
    private readonly forge: Forge,
  ) {}

  async prepare(
    state: TicketState,
    { prepareSeconds }: Settings['execution'],
    launching: AbortSignal,
  ): Promise<Workspace> {
    const timeout = AbortSignal.timeout(Math.ceil(prepareSeconds * 1000));
    try {
      return await this.open(state, AbortSignal.any([launching, timeout]));
    } catch (error) {
      throw timeout.aborted
        ? new Error(`It took longer than ${prepareSeconds} s.`, { cause: error })
        : error;
    }
  }

  private async open(state: TicketState, signal: AbortSignal): Promise<Workspace> {
    const { ticket } = state;
    const { forge } = this;
    const { defaultBranch, committer } = await forge.repository(ticket.repository);
    const target = targetOf(state, defaultBranch);
    const path = join(this.config.stateDirectory, 'work', ticket.shortName);
    const environment = {
      SUPERAGENT_REPOSITORY: ticket.repository,
      SUPERAGENT_ACCOUNT: (await this.source.account()).name,
      SUPERAGENT_WORKDIR: path,
      SUPERAGENT_SHORT_NAME: ticket.shortName,
      SUPERAGENT_TICKET_ID: String(ticket.id),
      SUPERAGENT_BLOCKED_COMMANDS: '',
    };
    const directory = new Directory(this.sandbox, path, {
      ...GIT_ENV,
      ...UNATTENDED,
      ...environment,
    });
    const mirror = this.mirrorOf(ticket.repository);
    const checkout = new Checkout(directory, mirror, {
      ...target,
      committer,
      remote: async () => (await forge.repository(ticket.repository)).remote,
      startRef:
        target.follows !== null && target.unpushable ? forge.pullRequestRef(target.follows) : null,
    });
    await this.bringUpToDate(ticket, checkout, signal);

    return {
      directory,
      checkout,
      target,
      environment,
      agentsFile: await mirror.findText(target.base, ['.'], /^AGENTS\.md$/i, signal),
      template: await mirror.findText(
        target.base,
        ['.', '.github/', 'docs/'],
        forge.templatePath,
        signal,
      ),
      checkpoint: async () => {
        const { commit, bundle } = await checkout.snapshot(AbortSignal.timeout(CHECKPOINT_MS));
        await saveCheckpoint(this.database.manager, {
          ticketId: ticket.id,
          epoch: ticket.epoch,
          snapshot: commit,
          bundle,
        });
      },
    };
  }

  /**
   * A stamp outside the directory says under which epoch it was last used. It is written only when
   * the directory is whole, and names the request in case the database was started afresh.
   */
  private async bringUpToDate(
    ticket: Ticket,
    checkout: Checkout,
    signal: AbortSignal,
  ): Promise<void> {
    const db = this.database.manager;
    const stamp = join(this.config.stateDirectory, 'stamps', ticket.shortName);
    const [request, epoch] = (await readFile(stamp, 'utf8').catch(() => '')).split('\n');
    const checkpoint = await findCheckpoint(db, ticket.id);

    if (
      request === ticket.triggerId &&
      Number(epoch) >= (checkpoint?.epoch ?? 0) &&
      (await checkout.exists(signal))
    ) {
      await checkout.fetch(signal);
    } else {
      await rm(stamp, { force: true });
      await checkout.create(signal);
      if (checkpoint)
        await checkout.restore(
          { commit: checkpoint.snapshot, bundle: await checkpointBundle(db, ticket.id) },
          signal,
        );
    }
    await mkdir(dirname(stamp), { recursive: true });
    await writeFile(stamp, `${ticket.triggerId}\n${ticket.epoch}`);
  }

  private mirrorOf(repository: string): Mirror {
    const name = repository.toLowerCase();
    const mirror =
      this.mirrors.get(name) ??
      new Mirror(join(this.config.stateDirectory, 'mirrors', `${name}.git`));
    this.mirrors.set(name, mirror);
    return mirror;
  }
}
