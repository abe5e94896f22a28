import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { setUpStore, startPostgres, startRedis } from '#cli';
import { openDatabase, adHocRows } from '#store';

const STARTERS = { postgres: startPostgres, redis: startRedis };

/** Runs the cluster's own Postgres and Redis, which restart on the same ports. */
export class Stores {
  servers = {};
  #down = new Set();

  constructor(state) {
    this.state = state;
  }

  async start(migrate = (url) => setUpStore(url, [])) {
    for (const [name, start] of Object.entries(STARTERS))
      this.servers[name] = await start(this.state);
    this.redisUrl = this.servers.redis.url;
    await migrate(this.servers.postgres.url);
    await this.use(this.servers.postgres.url);
  }

  async use(databaseUrl) {
    await this.database?.destroy();
    this.databaseUrl = databaseUrl;
    this.database = await openDatabase(databaseUrl);
  }

  areUp = () => this.#down.size === 0;
  sql = (text, ...parameters) => adHocRows(this.database.manager, text, parameters);

  async flushRedis() {
    const client = new Redis(this.redisUrl);
    await client.flushall().finally(() => client.disconnect());
  }

  /** A `crash` gives Postgres no time to shut down, so it has to recover from its log. */
  async interrupt(name, ms, { crash = false } = {}) {
    const { url, stop } = this.servers[name];
    this.#down.add(name);
    if (crash)
      process.kill(
        parseInt(readFileSync(join(this.state.path, 'postgres/data/postmaster.pid'), 'utf8')),
        'SIGQUIT',
      );
    await stop();
    await sleep(ms);
    for (let tries = 1; this.#down.has(name); tries += 1) {
      try {
        this.servers[name] = await STARTERS[name](this.state, Number(new URL(url).port));
        this.#down.delete(name);
      } catch (error) {
        // While the port was free, an outgoing connection may have been given it.
        if (tries === 70) throw error;
        await sleep(1000);
      }
    }
  }

  async stop() {
    await this.database?.destroy();
    for (const server of Object.values(this.servers)) await server.stop();
  }
}
