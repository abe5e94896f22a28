import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '#contracts';
import type { Ticket } from '#domain';
import type { Repository } from '#platforms';
import { Logger } from '#service';
import { Checkout, RepositoryFailure, type SetUpResult } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Bases } from './bases.js';
import { buildDirectory } from './build-directory.js';
import { Origins } from './origins.js';
import { SandboxViews, type SandboxedDirectory } from './sandbox-views.js';

const CLEAN_UP_MS = 60_000;

/** No Ticket's own short name has an underscore. */
export function cleanCopyOf(shortName: string): string {
  return `check_${shortName}`;
}

export interface CopyRequest {
  ticket: Pick<Ticket, 'id' | 'repository' | 'shortName'>;
  committer: Repository['committer'];
  settings: Settings;
  trusted: boolean;
  /** The set-up script and the prepared base come from this branch. */
  base: string;
  commit: string;
  /** No Ticket is running, so the set-up of the base branch may be kept as a prepared base. */
  isAlone?: boolean;
}

/** The copy is removed when this is disposed of. */
export interface CleanCopy extends SandboxedDirectory, AsyncDisposable {
  checkout: Checkout;
  /** This is the failure if the team's own set-up failed, or ran out of time. */
  setUp: SetUpResult | RepositoryFailure;
}

/**
 * Makes a sandbox that has one commit from the mirror, set up as a Ticket's directory is. It has
 * nothing from that directory, its home or its network.
 */
@Injectable()
export class CleanCopies {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: Pick<ExecutorPoolConfig, 'env'>,
    private readonly sandboxViews: SandboxViews,
    private readonly origins: Origins,
    private readonly bases: Bases,
    private readonly log: Logger,
  ) {}

  /** A Ticket can have one copy at a time. */
  async make(request: CopyRequest, signal: AbortSignal): Promise<CleanCopy> {
    const { ticket, settings, base } = request;
    const { repository } = ticket;
    const shortName = cleanCopyOf(ticket.shortName);
    const sandboxed = await this.sandboxViews.create({
      ...request,
      ticket: { ...ticket, shortName },
      sharesLimitsWith: this.sandboxViews.pathsOf(ticket.shortName, settings).directory,
    });
    const remove = (): Promise<void> =>
      this.sandboxViews
        .remove(shortName, settings, AbortSignal.timeout(CLEAN_UP_MS))
        .catch((error: unknown) => this.log.warn({ error, shortName }, 'A clean copy was left'));
    const plan = { branch: shortName, base, startRef: null };
    const checkout = new Checkout(sandboxed.directory, this.origins.of(repository), plan);
    const copy = { ...sandboxed, checkout, [Symbol.asyncDispose]: remove };
    try {
      return { ...copy, setUp: await this.build(request, copy, signal) };
    } catch (error) {
      await remove();
      throw error;
    }
  }

  private async build(
    { ticket, settings, trusted, base, commit, isAlone = false }: CopyRequest,
    copy: Omit<CleanCopy, 'setUp'>,
    signal: AbortSignal,
  ): Promise<CleanCopy['setUp']> {
    const { prepareSeconds } = settings.execution;
    const timeout = AbortSignal.timeout(Math.ceil(prepareSeconds * 1000));
    try {
      const { project } = await buildDirectory({
        ...copy,
        repository: ticket.repository,
        base,
        commit,
        origins: this.origins,
        bases: this.bases,
        // The Ticket's own commands may be running, and in a sidecar they could reach this copy.
        isFirstLaunch: isAlone,
        settings,
        env: this.config.env,
        trusted,
        onBrokenBase: (error) => this.log.warn({ error }, 'A prepared base was removed'),
        deadline: performance.now() + prepareSeconds * 1000,
        signal: AbortSignal.any([signal, timeout]),
      });
      if (!project) throw new Error('Nothing was checked out.');
      return project.result;
    } catch (error) {
      signal.throwIfAborted();
      if (timeout.aborted)
        return new RepositoryFailure(`Set-up took longer than ${prepareSeconds} s.`);
      if (error instanceof RepositoryFailure) return error;
      throw error;
    }
  }
}
