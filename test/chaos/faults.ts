import { setTimeout as sleep } from 'node:timers/promises';
import { isStoreOutage } from '#store';
import { until } from './until.ts';

// A fault has a `weight`, and `uses` something that no other fault may be using. `strike` does its
// harm and undoes it. It gives false if nothing was hit, and then it is not counted.

/** One that has armed something, and waits for a request to walk into it. */
export async function whenSprung(isSprung, disarm, ms = 8000) {
  const sprung = await until(isSprung, AbortSignal.timeout(ms));
  disarm();
  return Boolean(sprung);
}

/** Executor replicas have the most to lose, so they are hit more often. */
export function processFaults(cluster, leaseMs) {
  return cluster.services.flatMap((service) => {
    const weight = service.kind === 'executor-pool' ? 2 : 1;
    const fault = (name, harm) => ({
      name,
      weight,
      uses: service.name,
      downs: true,
      strike: async (random) => {
        await service.ready();
        await harm(random);
        await service.ready();
      },
    });
    return [
      fault('SIGKILL', () => service.end('SIGKILL')),
      fault('SIGTERM', () => service.end('SIGTERM')),
      fault('SIGSTOP past the lease', async (random) => {
        const { child } = service;
        child.kill('SIGSTOP');
        await sleep(leaseMs + random.between(500, 3000));
        child.kill('SIGCONT');
      }),
    ];
  });
}

export function storeFaults({ stores, sql }) {
  const fault = (name, uses, weight, strike) => ({ name, uses, weight, strike });
  return [
    fault('Redis flush', 'redis', 4, () => stores.flushRedis()),
    fault('Redis restart', 'redis', 2, (random) =>
      stores.interrupt('redis', random.between(0, 2000)),
    ),
    fault('Postgres restart', 'postgres', 1, () => stores.interrupt('postgres', 0)),
    fault('Postgres crash', 'postgres', 1, () => stores.interrupt('postgres', 0, { crash: true })),
    // Too slow to leave to chance: a long run has exactly one.
    fault('Postgres outage of 60 s', 'postgres', 0, () => stores.interrupt('postgres', 60_000)),
    // As when the database's clock jumps. The replica works on, and has no way to know but to ask.
    fault('Lease cut short', 'postgres', 3, async () => {
      const cut = () =>
        sql(`UPDATE replicas SET expires_at = now() WHERE expires_at > now()
               AND lease = (SELECT lease FROM tickets WHERE slot = 'held' ORDER BY slot_since LIMIT 1) RETURNING name`).catch(
          (error) => (isStoreOutage(error) ? [] : Promise.reject(error)),
        );
      return whenSprung(
        async () => (await cut()).length > 0,
        () => undefined,
        3000,
      );
    }),
  ];
}

export function pauseFaults(cluster) {
  return [false, true].map((hard) => ({
    name: hard ? 'Hard pause' : 'Pause',
    weight: 1,
    uses: 'pause',
    strike: async (random) => {
      const paused = await cluster.operate('/pause', { hard });
      await sleep(random.between(500, 2000));
      await until(() => cluster.operate('/resume'), cluster.signal);
      return paused === 200;
    },
  }));
}

/** Gives the model's script with a way for faults to get in, and those faults. */
export function modelFaults(script) {
  let spoiling = [];
  const fault = (name, spoil) => ({
    name,
    weight: 3,
    uses: 'model',
    strike: (random) => {
      const armed = (spoiling = Array(random.between(1, 3)).fill(spoil(random)));
      const count = armed.length;
      return whenSprung(
        () => armed.length === 0,
        () => (spoiling = []),
      ).then(() => armed.length < count);
    },
  });
  return {
    script: (chat) => {
      const spoiled = spoiling.shift();
      return { ...script(chat), ...spoiled };
    },
    faults: [
      fault('Model 429', () => ({ error: { status: 429, message: 'Rate limit reached' } })),
      fault('Model stream cut', (random) => ({ cut: random.pick(['closed', 'reset']) })),
    ],
  };
}
