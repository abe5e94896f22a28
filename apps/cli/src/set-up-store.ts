import { listensTo, type Settings } from '#contracts';
import { migrate, openDatabase, readSettings, saveSettings, writeAudit } from '#store';

/**
 * Before any engine runs: migrates, adds repositories to the settings, and names those on GitHub.
 * `pace` is saved with them, for a simulator that needs none of GitHub's care.
 */
export async function setUpStore(
  databaseUrl: string,
  add: string[],
  pace: Partial<Pick<Settings['sources']['github'], 'pollSeconds' | 'writeIntervalSeconds'>> = {},
): Promise<string[]> {
  const database = await openDatabase(databaseUrl);
  try {
    await migrate(database);
    for (;;) {
      const settings = await readSettings(database.manager);
      const { sources, revisions } = settings;
      const name = add.find((repository) => !listensTo(settings, repository));
      if (!name) return sources.github.repositories.map((repository) => repository.name);
      const source = name.startsWith('/') ? 'local' : 'github';
      const repositories = [...sources[source].repositories, { name }];
      const value = {
        ...sources,
        [source]: { ...sources[source], ...(source === 'github' && pace), repositories },
      };
      const author = 'command line';
      await database.transaction(async (db) => {
        if (
          await saveSettings(db, { group: 'sources', revision: revisions.sources, value, author })
        )
          await writeAudit(db, author, 'settings.save', ['settings sources']);
      });
    }
  } finally {
    await database.destroy();
  }
}
