import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { messageOf, repositorySettings, type Settings } from '#contracts';
import { targetOf, type Target, type TicketState } from '#domain';
import { Platforms } from '#sources';
import { Checkout } from '#workspace';
import { Checkpoints } from './checkpoints.js';
import { Enclosures, type Enclosed } from './enclosures.js';
import { OldDirectories } from './old-directories.js';
import { Origins } from './origins.js';
import { Preparation } from './preparation.js';

export interface Workspace extends Enclosed {
  checkout: Checkout;
  target: Target;
  allowWorkflowChanges: boolean;
  /** What the Executor should know of how its directory was made. */
  preparation: string;
  /** Both come from the base branch in the mirror, where neither a PR nor the model can change them. */
  agentsFile: string | null;
  template: string | null;
  checkpoints: Checkpoints;
}

/** Gives each Ticket a place to work. */
@Injectable()
export class Workspaces {
  constructor(
    private readonly database: DataSource,
    private readonly platforms: Platforms,
    private readonly origins: Origins,
    private readonly enclosures: Enclosures,
    private readonly preparation: Preparation,
    private readonly oldDirectories: OldDirectories,
  ) {}

  async open(state: TicketState, settings: Settings, launching: AbortSignal): Promise<Workspace> {
    const { prepareSeconds } = settings.execution;
    const timeout = AbortSignal.timeout(Math.ceil(prepareSeconds * 1000));
    try {
      return await this.assemble(state, settings, AbortSignal.any([launching, timeout]));
    } catch (error) {
      throw timeout.aborted
        ? new Error(`It took longer than ${prepareSeconds} s. ${messageOf(error)}`, {
            cause: error,
          })
        : error;
    }
  }

  private async assemble(
    state: TicketState,
    settings: Settings,
    signal: AbortSignal,
  ): Promise<Workspace> {
    const { ticket } = state;
    const forge = this.platforms.forge(ticket.repository);
    const { defaultBranch, committer, remote } = await forge.repository(ticket.repository);
    const { prepare, allowWorkflowChanges } = repositorySettings(settings, ticket.repository);
    const target = targetOf(state, defaultBranch);
    const trusted = target.unpushable === null;

    await this.oldDirectories.untouched(ticket.shortName);
    const enclosed = await this.enclosures.enclose({ ticket, committer, settings, trusted });
    const origin = this.origins.of(ticket.repository);
    const startRef =
      target.follows !== null && !trusted ? (forge.pulls?.headRef(target.follows) ?? null) : null;
    const checkout = new Checkout(enclosed.directory, origin, { ...target, startRef });
    const preparation = await this.preparation.ensurePrepared({
      ticket,
      directory: enclosed.directory,
      checkout,
      settings,
      trusted,
      signal,
    });
    const { mirror } = origin;
    // A directory with no repository in it has fetched nothing.
    if (prepare !== 'checkout') await mirror.update(remote, [], null, signal);

    return {
      ...enclosed,
      checkout,
      target,
      preparation,
      allowWorkflowChanges,
      agentsFile: await mirror.findText(target.base, ['.'], /^AGENTS\.md$/i, signal),
      template:
        forge.pulls &&
        (await mirror.findText(
          target.base,
          ['.', '.github/', 'docs/'],
          forge.pulls.templatePath,
          signal,
        )),
      checkpoints: new Checkpoints(this.database.manager, ticket, checkout),
    };
  }
}
