import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import { messageOf, Outage, repositorySettings, Secrets, type Settings } from '#contracts';
import { targetOf, type Target, type TicketState } from '#domain';
import { CommandClient } from '#queues';
import { Logger } from '#service';
import { Platforms, type Repository } from '#platforms';
import { checkOutSubmodules, GitError, RepositoryFailure, type Signing } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Branch } from './branch.js';
import { Checkpoints } from './checkpoints.js';
import { SandboxViews, type SandboxedDirectory } from './sandbox-views.js';
import { readGuidance, type Guidance } from './guidance.js';
import { OldDirectories } from './old-directories.js';
import { Origins } from './origins.js';
import { Preparation, type Prepared, type PreparePlan } from './preparation.js';
import { hasLostBase, readRemote, type RemoteAccess, type RemoteSnapshot } from './remote.js';

interface WorkspaceParts extends SandboxedDirectory {
  branch: Branch;
  committer: Repository['committer'];
  allowWorkflowChanges: boolean;
  /** This is null if commits are pushed as they are. */
  signing: Signing | null;
  checkpoints: Checkpoints;
}

export interface Workspace extends Omit<WorkspaceParts, 'shellEnvironment'> {
  /** This is the target as it was when the turn began. `branch` has the current one. */
  target: Target;
  /** The model's commands run with these variables. */
  shellEnvironment: Record<string, string>;
  guidance: Guidance;
  prepared: Prepared;
  /** The forge could not be reached, and the directory is as the last turn left it. */
  remoteUnread: boolean;
}

/** Caches what a Ticket's last launch on this replica learned from its forge. */
interface CachedRepository extends Pick<Repository, 'defaultBranch' | 'committer'> {
  guidance: Guidance;
  epoch: number;
}

/** Gives each Ticket a place to work. */
@Injectable()
export class Workspaces {
  private readonly cache = new LRUCache<number, CachedRepository>({ max: 1000 });

  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly commands: CommandClient,
    private readonly platforms: Platforms,
    private readonly origins: Origins,
    private readonly sandboxViews: SandboxViews,
    private readonly preparation: Preparation,
    private readonly oldDirectories: OldDirectories,
    private readonly secrets: Secrets,
    private readonly log: Logger,
  ) {}

  async open(
    state: TicketState,
    settings: Settings,
    { signal: launching, killJobs }: Pick<PreparePlan, 'signal' | 'killJobs'>,
  ): Promise<Workspace> {
    const { prepareSeconds } = settings.execution;
    const timeout = AbortSignal.timeout(Math.ceil(prepareSeconds * 1000));
    const deadline = performance.now() + prepareSeconds * 1000;
    try {
      await this.oldDirectories.untilNotRemoving(state.ticket.shortName);
      const signal = AbortSignal.any([launching, timeout]);
      const access = this.accessFor(state);
      for (let tries = 1; ; tries += 1) {
        const snapshot = await readRemote(access, { searching: false }, signal);
        try {
          return await this.prepare(access, snapshot, { settings, deadline, killJobs, signal });
        } catch (error) {
          // The base may also have been renamed and renamed back, so git's first refusal gets another try.
          const mayBeRenamed = tries === 1 && error instanceof GitError && !error.transient;
          if (!mayBeRenamed && !(await hasLostBase(access, snapshot, signal))) throw error;
        }
      }
    } catch (error) {
      if (timeout.aborted) {
        const said = error instanceof RepositoryFailure ? ` ${messageOf(error)}` : '';
        throw new RepositoryFailure(`It took longer than ${prepareSeconds} s.${said}`);
      }
      const unread = isUnreachable(error) && (await this.reopenOffline(state, settings));
      if (!unread) throw error;
      this.log.warn({ error, ticketId: state.ticket.id }, 'The remote could not be read');
      return unread;
    }
  }

  private async prepare(
    access: RemoteAccess,
    snapshot: RemoteSnapshot,
    {
      settings,
      deadline,
      killJobs,
      signal,
    }: Pick<PreparePlan, 'settings' | 'deadline' | 'killJobs' | 'signal'>,
  ): Promise<Workspace> {
    const { ticket } = access;
    const { id, epoch, repository } = ticket;
    const { defaultBranch, committer } = snapshot.repository;
    const parts = await this.partsFor(access, settings, { target: snapshot.target, committer });
    const { branch } = parts;
    branch.adopt(snapshot);

    const { restored, ...prepared } = await this.preparation.ensurePrepared({
      ...parts,
      ticket,
      checkout: branch.checkout,
      base: snapshot.target.base,
      settings,
      trusted: snapshot.target.unpushable === null,
      deadline,
      killJobs,
      signal,
    });
    // Making a directory can take minutes, in which the remote may have moved.
    const options = { moment: 'turn', remark: restored } as const;
    await (prepared.isNew && snapshot.tip !== null
      ? branch.read(options, signal)
      : branch.compare(snapshot, options, signal));

    const known = this.cache.get(id)?.guidance;
    const { base } = branch.target;
    const baseCommit = snapshot.remote.branches.get(base);
    const query = { origins: this.origins, forge: access.forge, repository, base };
    const reread = async (): Promise<Guidance> => {
      if (!prepared.isNew)
        await this.origins.ensureAt(repository, { branch: base, commit: baseCommit }, signal);
      return readGuidance(query, known).catch(async (error: unknown) => {
        if (!(error instanceof GitError)) throw error;
        // The mirror may have been removed since the last turn.
        await this.origins.update(repository, signal);
        return readGuidance(query, known);
      });
    };
    const isCurrent = known && known.commit === baseCommit && access.mirror.exists;
    const guidance = isCurrent ? known : await reread();
    this.cache.set(id, { guidance, defaultBranch, committer, epoch });
    return workspaceAt(parts, { guidance, prepared, remoteUnread: false });
  }

  /**
   * When the forge is unreachable, a Ticket whose last turn ran here can still answer people. It
   * pushes nothing until the remote has been read.
   */
  private async reopenOffline(state: TicketState, settings: Settings): Promise<Workspace | null> {
    const { ticket } = state;
    const last = this.cache.get(ticket.id);
    if (last?.epoch !== ticket.epoch - 1) return null;
    const target = targetOf(state, last.defaultBranch);
    const parts = await this.partsFor(this.accessFor(state), settings, { ...last, target });
    const prepared = await this.preparation.reuse({ ...parts, ticket, settings });
    if (!prepared) return null;
    this.cache.set(ticket.id, { ...last, epoch: ticket.epoch });
    return workspaceAt(parts, { guidance: last.guidance, prepared, remoteUnread: true });
  }

  private accessFor({ ticket }: TicketState): RemoteAccess {
    return {
      db: this.database.manager,
      commands: this.commands,
      forge: this.platforms.forge(ticket.repository),
      mirror: this.origins.of(ticket.repository).mirror,
      ticket,
    };
  }

  private async partsFor(
    access: RemoteAccess,
    settings: Settings,
    { target, committer }: { target: Target; committer: Repository['committer'] },
  ): Promise<WorkspaceParts> {
    const { ticket, db } = access;
    const trusted = target.unpushable === null;
    const sandboxed = await this.sandboxViews.create({ ticket, committer, settings, trusted });
    const { directory } = sandboxed;
    const { prepare, allowWorkflowChanges, signOff } = repositorySettings(
      settings,
      ticket.repository,
    );
    const key = this.config.signingKey?.privateKey ?? null;
    const afterMove = async (since: string, signal: AbortSignal): Promise<void> => {
      if (!trusted || prepare !== 'checkout') return;
      const submodules = this.origins.submodulesOf(ticket.repository, settings);
      // A submodule that is not updated shows in `git status`, which is better than failing the
      // turn.
      await checkOutSubmodules(directory, submodules, signal, { since }).catch((error: unknown) =>
        this.log.warn({ error, ticketId: ticket.id }, 'A submodule could not be moved'),
      );
    };
    return {
      ...sandboxed,
      branch: new Branch({ ...access, directory, afterMove }, target),
      committer,
      allowWorkflowChanges,
      signing: key || signOff ? { committer, key, signOff } : null,
      checkpoints: new Checkpoints(db, ticket, directory, this.secrets),
    };
  }
}

/** An outage that says when to retry does not count, since it is waited out instead. */
export function isUnreachable(error: unknown): boolean {
  return error instanceof Outage
    ? error.retryAfterMs === undefined
    : error instanceof GitError && error.transient;
}

function workspaceAt(
  parts: WorkspaceParts,
  found: Pick<Workspace, 'guidance' | 'prepared' | 'remoteUnread'>,
): Workspace {
  const shellEnvironment = parts.shellEnvironment(found.prepared.additions);
  return { ...parts, ...found, target: parts.branch.target, shellEnvironment };
}
