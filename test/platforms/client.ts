import { expect, onTestFinished } from 'vitest';
import { Platforms, readPlatformsEnvironment, SETTINGS, webhookReceivers } from '#platforms';

const QUIET = { info: () => undefined, warn: () => undefined };

export function settingsOf(given = {}) {
  return Object.fromEntries(
    Object.entries(SETTINGS).map(([group, schema]) => [group, schema.parse(given[group] ?? {})]),
  );
}

/** Opens a chat's connection. Returns a function that gives the events that have come since its last call. */
export async function listenTo({ source }, connections) {
  const [events, stopping] = [[], new AbortController()];
  const running = source.connection.run(async (event) => events.push(event), stopping.signal);
  onTestFinished(() => (stopping.abort(), running));
  await expect.poll(() => connections.clients).toBe(1);
  return async () => events.splice(0);
}

/** Connects one platform's real client with no services, and keeps what it hears as the engine would. */
export async function connectClient(name, env, given, repository) {
  const config = readPlatformsEnvironment(env);
  const platforms = await Platforms.connect(config, QUIET);
  const source = platforms.source(name);
  const settings = settingsOf(given);
  const [triggers, threads, offered, cursors] = [new Map(), new Map(), new Set(), {}];
  const watched = [];
  const memory = {
    trigger: async (id) =>
      triggers.has(id) ? { ...triggers.get(id), disposition: 'evaluated', ticketIds: [] } : null,
    thread: async (id) => threads.get(id) ?? null,
    threadIds: async () => [],
    message: async () => null,
    answered: async () => [],
    eventState: async () => 'absent',
    lastBranchFailure: async () => undefined,
    watchedPulls: async () => watched,
  };

  /** Returns the Triggers in an event that were not heard before. */
  const hear = async (event) => {
    const { listened, complete } = await source.normalise(
      { receivedAt: new Date(), ...event },
      settings,
    );
    const fresh = [];
    for (const snapshot of listened ? await complete(memory) : []) {
      threads.set(snapshot.thread.id, snapshot.thread);
      for (const trigger of snapshot.triggers.filter(({ id }) => !triggers.has(id))) {
        triggers.set(trigger.id, trigger);
        fresh.push(trigger);
      }
    }
    return fresh;
  };

  const client = {
    source,
    settings,
    triggers,
    threads,
    hear,
    forge: repository && platforms.forge(repository),
    receive: webhookReceivers(env, config).get(name),
    /** Nothing older is polled. */
    since: new Date(0),
    watch: async (number) =>
      watched.push({
        thread: await source.readThread(repository, number, 'pull-request'),
        active: true,
      }),
    async poll() {
      const fresh = [];
      await source.polling.poll(repository, {
        settings,
        memory,
        since: client.since,
        cursors,
        fingerprint: null,
        noteNews: () => undefined,
        pollAgain: () => undefined,
        read: (_item, work) => work().then(() => true),
        skipMalformed: (entry) => expect.unreachable(JSON.stringify(entry)),
        async offer(key, make) {
          if (!offered.has(key)) fresh.push(...(await hear(await make())));
          offered.add(key);
        },
      });
      return fresh;
    },
  };
  return client;
}
