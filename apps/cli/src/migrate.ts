import { readEnvironment, VARIABLES } from '#service';
import { migrate, openDatabase } from '#store';
import type { Lifetime } from './lifetime.js';

export async function migrateCommand(lifetime: Lifetime): Promise<void> {
  const { databaseUrl } = readEnvironment(process.env, { databaseUrl: VARIABLES.databaseUrl });
  const database = await openDatabase(databaseUrl);
  lifetime.onEnd(() => database.destroy());
  const applied = await migrate(database);
  console.log(
    applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.',
  );
}
