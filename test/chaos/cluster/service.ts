import { fork } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { HEAP_FLAGS } from '#launcher';
import { until } from '../until.ts';

/**
 * Runs one copy of a service in its own process. It is restarted if it dies, unless it was ended
 * for good.
 */
export class Service {
  /** Lists the unexpected exits that came after the service was ready. */
  crashes = [];
  #wanted = false;
  #exitExpected = false;

  constructor(kind, name, cluster) {
    Object.assign(this, { kind, name, cluster, main: cluster.main });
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
    this.#exitExpected = true;
    const exited = once(child, 'exit');
    child.kill('SIGCONT');
    child.kill(signal);
    await (restart ? exited : this.supervising);
  }

  async #supervise() {
    const { cluster, name } = this;
    // It waits for the stores, since it would only exit again without them, and starting is
    // expensive.
    while (await until(() => !this.#wanted || cluster.stores.areUp(), cluster.signal)) {
      const port = String(await getPort({ host: '127.0.0.1' }));
      if (!this.#wanted) return;
      const log = openSync(this.log, 'a');
      [this.url, this.wasReady, this.#exitExpected] = [`http://127.0.0.1:${port}`, false, false];
      // The IPC channel makes the child exit when this process does.
      this.child = fork(this.main, ['serve', this.kind], {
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
      if (this.wasReady && !this.#exitExpected)
        this.crashes.push(`${name} exited with ${signal ?? status}`);
    }
  }
}
