import { join } from 'node:path';
import { provideBubblewrap, StateDirectory } from '#cli';
import { ModelSimulator } from '#simulators';
import { saveSettings } from '#store';
import { Service } from './service.ts';
import { Stores } from './stores.ts';

export const MAIN = join(import.meta.dirname, '../../../dist/apps/cli/src/main.js');

/** A few people ask for all the work. The limit is raised, not lifted, so that it is still checked. */
const MANY_TICKETS = { execution: { perPerson: { openTickets: 1_000_000 } } };

/**
 * Runs the services as separate processes, with their own stores, simulated platforms and a
 * simulated model.
 */
export class Cluster {
  services = [];
  platforms = [];
  #stopping = new AbortController();
  signal = this.#stopping.signal;

  /** Another release gives its own `main` file, and a function to `migrate` a database's URL. */
  constructor({ main = MAIN, migrate } = {}) {
    Object.assign(this, { main, migrate });
  }

  /** `copies` counts each service. `settings` are by group, and each platform adds its own. */
  async start({ copies, platforms, script, settings = {}, env = {}, nodeOptions = [] }) {
    this.state = await StateDirectory.temporary();
    Object.assign(this, {
      directory: this.state.path,
      nodeOptions,
      stores: new Stores(this.state),
    });
    await this.stores.start(this.migrate);
    this.model = await ModelSimulator.start(script);
    this.token = this.state.secret('admin-token');
    for (const start of platforms) this.platforms.push(await start(this));

    const all = [MANY_TICKETS, settings, ...this.platforms.map((platform) => platform.settings)];
    for (const group of new Set(all.flatMap(Object.keys))) {
      const value = Object.assign({}, ...all.map((some) => some[group]));
      await saveSettings(this.stores.database.manager, {
        group,
        value,
        revision: 0,
        author: 'test',
      });
    }

    this.env = {
      PATH: process.env.PATH,
      NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE ?? join(this.directory, 'compiled'),
      DATABASE_URL: this.stores.databaseUrl,
      REDIS_URL: this.stores.redisUrl,
      SUPERAGENT_ADMIN_TOKEN: this.token,
      SUPERAGENT_MODEL_URL: this.model.url,
      SUPERAGENT_MODEL_KEY: this.model.key,
      SUPERAGENT_BWRAP: process.env.SUPERAGENT_BWRAP,
      ...(await provideBubblewrap(process.env)),
      ...Object.assign({}, ...this.platforms.map((platform) => platform.env)),
      ...env,
    };
    const kinds = Object.entries(copies).flatMap(([kind, count]) => Array(count).fill(kind));
    await Promise.all(kinds.map((kind) => this.add(kind).start()));
  }

  add(kind) {
    const service = new Service(kind, `${kind}-${this.all(kind).length}`, this);
    this.services.push(service);
    return service;
  }

  all = (kind) => this.services.filter((service) => service.kind === kind);
  sql = (...query) => this.stores.sql(...query);

  get secrets() {
    const passwords = [this.stores.databaseUrl, this.stores.redisUrl].map(
      (url) => new URL(url).password,
    );
    return [
      this.token,
      this.model.key,
      ...passwords,
      ...this.platforms.flatMap(({ secrets }) => secrets),
    ];
  }

  /**
   * Posts to the admin API of the first engine that answers, and returns the status. Returns null
   * if none answered.
   */
  async operate(path, body = {}) {
    for (const { url } of this.all('engine')) {
      const response = await fetch(`${url}/api/v1${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${this.token}` },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(5000),
      }).catch(() => null);
      if (response && response.status < 500) return response.status;
    }
    return null;
  }

  /** Lists everything that is still to be done without a person. */
  async unfinished() {
    const left = await this.sql(
      `SELECT 'event ' || id || ' ' || name || coalesce(': ' || last_error, '') AS what FROM events WHERE settled_at IS NULL AND parked_at IS NULL
       UNION ALL SELECT kind || ' ' || key || coalesce(': ' || last_error, '') FROM effects WHERE parked_at IS NULL
       UNION ALL SELECT 'Ticket ' || id FROM tickets WHERE slot <> 'none' OR wake_at IS NOT NULL`,
    );
    return left.map(({ what }) => what);
  }

  async stop({ keep = false } = {}) {
    this.#stopping.abort();
    await Promise.all(this.services.map((service) => service.end('SIGKILL', { restart: false })));
    await Promise.all([this.model, ...this.platforms].map((simulator) => simulator?.close()));
    await this.stores?.stop();
    if (!keep) await this.state?.release();
  }
}
