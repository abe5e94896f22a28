import { join } from 'node:path';
import { provideBubblewrap, startPostgres, startRedis, StateDirectory } from '#cli';

/** One server for the whole run. Each world makes a database of its own in it. */
export default async function setUp(project) {
  const state = await StateDirectory.temporary();
  // The many processes that the tests start load the same code.
  process.env.NODE_COMPILE_CACHE = join(state.path, 'compiled');
  const postgres = await startPostgres(state);
  // Installs Redis if need be, before several workers could try to at once.
  await (await startRedis(state)).stop();
  project.provide('postgresUrl', postgres.url);
  project.provide('bubblewrap', {
    SUPERAGENT_BWRAP: process.env.SUPERAGENT_BWRAP,
    ...(await provideBubblewrap(process.env)),
  });
  return async () => {
    await postgres.stop();
    await state.release();
  };
}
