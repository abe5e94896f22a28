import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './until.ts';

/** People who each see one request through after another, and an operator who retries what is parked. */
export function startLoad(cluster, { people, random }) {
  const [enough, outOfPatience] = [new AbortController(), new AbortController()];
  const patience = AbortSignal.any([outOfPatience.signal, cluster.signal]);
  const result = { requests: 0, unmet: [], retried: 0 };

  const person = async (index) => {
    const platform = cluster.platforms[index % cluster.platforms.length];
    while (!enough.signal.aborted && !patience.aborted) {
      const name = `r${++result.requests}`;
      const awaits = async (what, look) =>
        (await until(look, patience, 100)) ?? Promise.reject(new Error(`${what} never came`));
      await platform
        .story({ name, random: random.fork(name), awaits })
        .catch((error) => result.unmet.push(`${name} on ${platform.source}: ${error.message}`));
    }
  };
  const operator = async () => {
    for (; !patience.aborted; await sleep(1000)) {
      for (const { id } of await cluster.sql('SELECT id FROM parked').catch(() => []))
        if ((await cluster.operate(`/parked/${id}/retry`)) === 204) result.retried += 1;
    }
  };
  const telling = Promise.all(Array.from({ length: people }, (_, index) => person(index)));
  void operator();

  return {
    /** Starts no more requests, and waits for those under way until `deadline` aborts. */
    async finish(deadline) {
      enough.abort();
      deadline.addEventListener('abort', () => outOfPatience.abort());
      await telling;
      return result;
    },
  };
}
