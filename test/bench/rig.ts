import { EventEmitter, once } from 'node:events';
import { call, demoScript } from '#simulators';
import { Cluster } from '../chaos/cluster/cluster.ts';
import { startGitHub } from '../chaos/github/platform.ts';
import { until } from '../chaos/until.ts';
import { now } from './figures.ts';

export const REQUEST = '@superagent page 2 is empty. Can you fix it?';
/** Ends a turn and leaves the Ticket open. With no question, the host would send it back to the model. */
export const WAITING = call('report', {
  status: 'waiting',
  summary: 'Nothing to do for now.',
  question: 'Shall I go on?',
});

const NODE_OPTIONS = process.env.BENCH_NODE_OPTIONS?.split(' ');
const ONE_OF_EACH = { engine: 1, outbox: 1, 'executor-pool': 1, ingest: 1 };

/** Turns off the simulator's quota and polling, since neither is being measured. */
async function startQuietGitHub(cluster) {
  const platform = await startGitHub(cluster);
  platform.settings.sources.github.pollSeconds = 86_400;
  return platform;
}

/** Runs `measure` against real processes on fresh stores. It can set `rig.script`, and listen to `rig.events`. */
export async function withRig({ copies, settings }, measure) {
  const cluster = new Cluster();
  const events = new EventEmitter();
  const rig = {
    cluster,
    events,
    script: (chat) => (chat.asker === 'executor' ? WAITING : demoScript(chat)),

    async eventually(what, check, everyMs = 20) {
      if (!(await until(check, AbortSignal.timeout(900_000), everyMs)))
        throw new Error(`${what} never came: ${await cluster.unfinished()}`);
    },
    settled: () =>
      rig.eventually(
        'Quiet',
        async () => rig.github.webhooks.quiet && (await cluster.unfinished()).length === 0,
      ),

    /** Does something on GitHub, and returns its webhook without sending it. */
    async webhookOf(act) {
      const held = (rig.github.webhooks.held = []);
      await act();
      rig.github.webhooks.held = null;
      return held[0];
    },

    /** Measures the time from sending the webhook of `act` until `event`. */
    async timeUntil(event, act) {
      const delivery = await rig.webhookOf(act);
      const came = once(events, event, { signal: AbortSignal.timeout(60_000) });
      const sent = now();
      await rig.github.webhooks.send(delivery);
      const [at] = await came;
      await rig.settled();
      return at - sent;
    },
  };
  try {
    await cluster.start({
      copies: { ...ONE_OF_EACH, ...copies },
      platforms: [startQuietGitHub],
      settings,
      script: (chat) => (events.emit(chat.asker, now(), chat), rig.script(chat)),
      nodeOptions: NODE_OPTIONS,
    });
    const { github, people } = cluster.platforms[0].scene;
    github.onExchange = ({ route, login }) => events.emit(`${login} ${route}`, now());
    return await measure(Object.assign(rig, { github, maintainer: people.maintainer }));
  } finally {
    // Node writes a profile only when it exits by itself.
    if (NODE_OPTIONS)
      await Promise.all(cluster.services.map((one) => one.end('SIGTERM', { restart: false })));
    await cluster.stop();
  }
}
