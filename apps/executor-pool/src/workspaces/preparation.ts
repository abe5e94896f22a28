import { lstat, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { repositorySettings, Secrets, type Settings } from '#contracts';
import type { Ticket } from '#domain';
import { checkpointBundle, findCheckpoint } from '#store';
import { checkOutSubmodules, Output, type Checkout, type Directory, type Shell } from '#workspace';
import { POOL_CONFIG, type ExecutorPoolConfig } from '../config.js';
import { Enclosures } from './enclosures.js';
import { Origins } from './origins.js';

export interface Preparing {
  ticket: Ticket;
  directory: Directory;
  checkout: Checkout;
  settings: Settings;
  trusted: boolean;
  signal: AbortSignal;
}

/** Kept outside the directory, and written only when that is whole. */
interface Stamp {
  /** Names the Ticket even if the database was started afresh. */
  request: string;
  epoch: number;
  /** What the Executor should know of how the directory was made. */
  note: string;
}

/** Makes a Ticket's directory whenever it is missing, half-made or older than its checkpoint. */
@Injectable()
export class Preparation {
  constructor(
    @Inject(POOL_CONFIG) private readonly config: ExecutorPoolConfig,
    private readonly database: DataSource,
    private readonly enclosures: Enclosures,
    private readonly origins: Origins,
    private readonly secrets: Secrets,
  ) {}

  /** Gives the note for the Executor. */
  async ensurePrepared(preparing: Preparing): Promise<string> {
    const { ticket, directory, checkout, settings, signal } = preparing;
    const { current, snapshot } = await this.inspect(ticket, settings);
    const needsGit = repositorySettings(settings, ticket.repository).prepare === 'checkout';

    let note = current?.note ?? '';
    if (current && (await checkout.exists(signal))) {
      await checkout.unlock(signal);
      await checkout.fetch(signal);
    } else if (!current || needsGit || (await directory.isEmpty(signal))) {
      await rm(this.enclosures.stampOf(ticket.shortName), { force: true });
      note = await this.prepare(preparing, snapshot);
    }
    return this.stamp(ticket, note);
  }

  /** Gives the note, or null unless the directory is current and has a repository. It runs no command. */
  async reuse({
    ticket,
    directory,
    settings,
  }: Pick<Preparing, 'ticket' | 'directory' | 'settings'>): Promise<string | null> {
    const { current } = await this.inspect(ticket, settings);
    // This follows no link of the model's, and reads nothing.
    const isThere = await lstat(join(directory.path, '.git')).catch(() => null);
    return current && isThere ? this.stamp(ticket, current.note) : null;
  }

  private async inspect(
    ticket: Ticket,
    settings: Settings,
  ): Promise<{ current: Stamp | null; snapshot: string | undefined }> {
    // At every launch: a `setup` from before this process started may have left one in a file.
    for (const name of repositorySettings(settings, ticket.repository).setupSecrets)
      this.secrets.add(this.config.env[name] ?? '');
    const [stamp, stored] = await Promise.all([
      readFile(this.enclosures.stampOf(ticket.shortName), 'utf8')
        .then((json) => JSON.parse(json) as Stamp)
        .catch(() => null),
      findCheckpoint(this.database.manager, ticket.id),
    ]);
    const checkpoint = stored && stored.epoch >= ticket.branchSince ? stored : null;
    const isCurrent =
      stamp?.request === ticket.triggerId &&
      stamp.epoch >= (checkpoint?.epoch ?? ticket.branchSince);
    return { current: isCurrent ? stamp : null, snapshot: checkpoint?.snapshot };
  }

  private async stamp({ shortName, triggerId, epoch }: Ticket, note: string): Promise<string> {
    const file = this.enclosures.stampOf(shortName);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, JSON.stringify({ request: triggerId, epoch, note } satisfies Stamp));
    return note;
  }

  private async prepare(preparing: Preparing, snapshot: string | undefined): Promise<string> {
    const { ticket, directory, checkout, settings, signal } = preparing;
    const { prepare } = repositorySettings(settings, ticket.repository);
    await directory.empty(signal);

    if (prepare === 'checkout') return this.checkOut(preparing, snapshot);
    if (prepare !== 'none')
      await run('prepare', prepare.command, directory, { cwd: dirname(directory.path), signal });
    if (snapshot || (await checkout.exists(signal))) await checkout.fetch(signal);
    await this.restore(preparing, snapshot);
    const made = prepare === 'none' ? 'began empty' : "was made by the team's own command";
    const starts = checkout.starts.map((ref) => `\`${ref.replace('refs/remotes/', '')}\``);
    return `Your directory ${made}, so nothing was checked out for you. If the work needs the repository, call \`fetch\`, and see that HEAD builds on the first of these that exists: ${starts.join(', ')}.`;
  }

  /** With secrets, `setup` runs on the base branch: they must meet nothing that a model or a fork wrote. */
  private async checkOut(preparing: Preparing, snapshot: string | undefined): Promise<string> {
    const { ticket, directory, checkout, settings, trusted, signal } = preparing;
    const { setup, setupSecrets } = repositorySettings(settings, ticket.repository);
    const onBase = setup !== null && setupSecrets.length > 0;
    const start = await checkout.fetchStart(signal);
    await checkout.switchTo(onBase ? checkout.baseRef : start, signal);
    const submodules = trusted
      ? this.origins.submodulesOf(ticket.repository, settings)
      : () => null;
    const skipped = await checkOutSubmodules(directory, submodules, signal);
    if (setup) await run('setup', setup, directory, { env: this.named(setupSecrets), signal });
    if (onBase) await checkout.switchTo(start, signal);
    await this.restore(preparing, snapshot);
    return skipped.length > 0
      ? `These submodules could not be fetched for you, and are empty: ${skipped.join(', ')}.`
      : '';
  }

  private async restore(
    { ticket, checkout, signal }: Preparing,
    commit: string | undefined,
  ): Promise<void> {
    if (commit)
      await checkout.restore(
        { commit, bundle: await checkpointBundle(this.database.manager, ticket.id) },
        signal,
      );
  }

  private named(names: string[]): Record<string, string> {
    const entries = names.map((name): [string, string] => {
      const value = this.config.env[name];
      if (!value)
        throw new Error(`setupSecrets names ${name}, which is not in the executor's environment.`);

      return [name, value];
    });
    return Object.fromEntries(entries);
  }
}

async function run(
  name: string,
  command: string,
  directory: Directory,
  options: Pick<Shell, 'cwd' | 'env' | 'signal'>,
): Promise<void> {
  const output = new Output(8000);
  const status = await directory.shell(command, { shell: 'sh', output, ...options });
  if (status !== 0)
    throw new Error(
      `${name} ${options.signal.aborted ? 'was killed' : `exited with status ${status}`}:\n${output.toString()}`,
    );
}
