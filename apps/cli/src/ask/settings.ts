import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { SetupError, type ConfigurationView, type Settings } from '#contracts';
import { sameRepository } from '#domain';
import { LOCAL_FORGE, parseRepository, repositoriesOf, SETTINGS } from '#platforms';
import { TEAM_PROMPTS } from '#store';
import type { AdminClient } from '../admin-client.js';
import { withSaved } from '../local/saved-environment.js';
import { loadSettingsFile, type SettingsFile } from '../operate/settings-file.js';
import { changesFor } from '../operate/settings.js';
import { remoteNames } from './repository.js';

/** The other groups say whom a deployment listens to, and `ask` listens only to its user. */
export type OwnGroups = Pick<Settings, 'evaluation' | 'execution' | 'deployment'>;

/**
 * A run's settings come from the defaults and one file. Nothing carries over from another Ticket's
 * run.
 */
export class AskSettings {
  private constructor(
    private readonly directory: string,
    private readonly path: string | null,
    private readonly file: SettingsFile,
  ) {}

  /** A Ticket uses the file that it last ran with, unless it is given another. */
  static async read(
    directory: string,
    { settings: given, ticket }: { settings?: string; ticket?: number },
  ): Promise<AskSettings> {
    if (given === '-')
      throw new SetupError('Give --settings a file: `ask` reads your answers from stdin.');
    const path = given ?? (ticket ? rememberedFor(directory, ticket) : null);
    const file =
      path === null
        ? { settings: new Map(), prompts: new Map() }
        : await loadSettingsFile(path, TEAM_PROMPTS, 'Nothing was started.');
    return new AskSettings(directory, path && resolve(path), file);
  }

  /** Submodules are checked out only from repositories that the settings list. */
  get localRepositories(): string[] {
    return repositoriesOf({ sources: this.group('sources') }).filter(
      (name) => parseRepository(name).forge === LOCAL_FORGE,
    );
  }

  /**
   * Returns the settings, whose one entry of `execution.repositories` is for this repository, and
   * notes for the user on how the file was used.
   */
  async forRepository(repository: string): Promise<{ groups: OwnGroups; notes: string[] }> {
    const execution = this.group('execution');
    const own = entryFor(
      [repository, ...(await remoteNames(repository, withSaved(process.env)))],
      execution.repositories,
    );
    // There is one replica, and it is in no pool.
    const repositories = own ? [{ ...own, name: repository, pool: null }] : [];
    const groups = {
      evaluation: this.group('evaluation'),
      execution: { ...execution, repositories },
      deployment: this.group('deployment'),
    };

    if (this.path === null) return { groups, notes: [] };
    if (own) return { groups, notes: [`from ${this.path}, with its entry for ${own.name}`] };
    const unused = `No entry of execution.repositories is for this repository. Name one ${repository}.`;
    const notes = [`from ${this.path}`, ...(execution.repositories.length > 0 ? [unused] : [])];
    return { groups, notes };
  }

  /** Saves these groups, and the file's prompts. */
  async apply(admin: AdminClient, groups: Partial<Settings>): Promise<void> {
    const { save, changes } = changesFor(await admin.get<ConfigurationView>('/settings'), {
      settings: new Map(Object.entries(groups)),
      prompts: new Map(TEAM_PROMPTS.map((name) => [name, this.file.prompts.get(name) ?? null])),
    });
    if (changes.length > 0) await admin.send('PUT', '/settings', save);
  }

  rememberFor(ticket: number): void {
    if (this.path === null) return;
    const note = noteFor(this.directory, ticket);
    mkdirSync(dirname(note), { recursive: true });
    writeFileSync(note, this.path);
  }

  private group<Name extends keyof Settings>(name: Name): Settings[Name] {
    return (this.file.settings.get(name) ?? SETTINGS[name].parse({})) as Settings[Name];
  }
}

/** Returns the entry for the first of the names that has one. */
function entryFor<Entry extends { name: string }>(
  names: string[],
  entries: Entry[],
): Entry | undefined {
  return names.flatMap((name) => entries.filter((entry) => sameRepository(entry.name, name)))[0];
}

function noteFor(directory: string, ticket: number): string {
  return join(directory, 'settings-files', String(ticket));
}

function rememberedFor(directory: string, ticket: number): string | null {
  const note = noteFor(directory, ticket);
  if (!existsSync(note)) return null;
  const path = readFileSync(note, 'utf8');
  if (existsSync(path)) return path;
  throw new SetupError(
    `Ticket ${ticket} ran with the settings in ${path}, which is gone. Give --settings a file. One that holds only {} has the defaults.`,
  );
}
