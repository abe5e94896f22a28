import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { HEAP_FLAGS } from '#launcher';
import { until } from '../until.ts';

const MAIN = new URL('../../../dist/apps/cli/src/main.js', import.meta.url);

/** One copy of a service, in a process of its own. It is started again if it dies, unless it was retired. */
export class Service {
  /** The exits that nobody caused, once it had been ready. */
  crashes = [];
  #wanted = false;
  #doomed = false;

  constructor(kind, name, cluster) {
    Object.assign(this, { kind, name, cluster });
    this.log = join(cluster.directory, `${name}.log`);
  }

  async start() {
    this.#wanted = true;
    this.supervising = this.#supervise();
    await this.ready();
  }

  async ready() {
    const answers = () =>
      this.url &&
      fetch(`${this.url}/readyz`, { signal: AbortSignal.timeout(5000) }).then(
        ({ ok }) => ok,
        () => false,
      );
    if (
      !(await until(answers, AbortSignal.any([this.cluster.signal, AbortSignal.timeout(300_000)])))
    )
      throw new Error(`${this.name} did not become ready. Its log is ${this.log}.`);
    this.wasReady = true;
  }

  /** Waits for the process to be gone. */
  async end(signal, { restart = true } = {}) {
    this.#wanted &&= restart;
    const { child } = this;
    if (!child) return;
    this.#doomed = true;
    const exited = once(child, 'exit');
    child.kill('SIGCONT');
    child.kill(signal);
    await (restart ? exited : this.supervising);
  }

  async #supervise() {
    const { cluster, name } = this;
    // Without its stores it would only exit again, and starting is what costs the most.
    while (await until(() => !this.#wanted || cluster.stores.areUp(), cluster.signal)) {
      const port = String(await getPort({ host: '127.0.0.1' }));
      if (!this.#wanted) return;
      const log = openSync(this.log, 'a');
      [this.url, this.wasReady, this.#doomed] = [`http://127.0.0.1:${port}`, false, false];
      // The IPC channel ends it with this process.
      this.child = fork(MAIN, ['serve', this.kind], {
        env: {
          ...cluster.env,
          PGAPPNAME: name,
          SUPERAGENT_PORT: port,
          SUPERAGENT_WEBHOOK_PORT: port,
          SUPERAGENT_REPLICA: name,
          SUPERAGENT_STATE_DIR: join(cluster.directory, name),
        },
        execArgv: [...HEAP_FLAGS, ...cluster.nodeOptions],
        stdio: ['ignore', log, log, 'ipc'],
        detached: true,
      });
      closeSync(log);
      const [status, signal] = await once(this.child, 'exit');
      this.child = this.url = null;
      if (this.wasReady && !this.#doomed)
        this.crashes.push(`${name} exited with ${signal ?? status}`);
    }
  }
}
