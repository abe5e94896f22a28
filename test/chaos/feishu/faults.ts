import { setTimeout as sleep } from 'node:timers/promises';
import { whenSprung } from '../faults.ts';

const CALLS = ['reply', 'message', 'history', 'chats', 'token'];

export function feishuFaults({ feishu }) {
  const { faults, connections, tenant } = feishu;
  const byPeople = () => tenant.messages.filter(({ sender }) => !sender.bot);

  /** Arms each of the routes, until a request has met one of them. */
  const trap = (name, weight, routes, fault) => ({
    name,
    weight,
    uses: name,
    strike: (random) => {
      const armed = routes.map((route) => faults.add(route, fault(random)));
      return whenSprung(
        () => armed.some(({ times }) => times === 0),
        () => armed.forEach((one) => (one.times = 0)),
      );
    },
  });

  return [
    {
      // It counts only if somebody spoke meanwhile, since that is found in history or not at all.
      name: 'Feishu connection cut',
      weight: 4,
      uses: 'Feishu connection',
      strike: async (random) => {
        const before = byPeople().length;
        connections.cut();
        await sleep(random.between(500, 4000));
        return whenSprung(
          () => byPeople().length > before,
          () => connections.mend(),
        );
      },
    },
    {
      name: 'Feishu events replayed',
      weight: 2,
      uses: 'Feishu connection',
      strike: async () => {
        const replayed = connections.clients > 0 ? byPeople().slice(-10).reverse() : [];
        await Promise.all([...replayed, ...replayed].map((message) => feishu.announce(message)));
        return replayed.length > 0;
      },
    },
    trap('Feishu 5xx', 3, CALLS, (random) => ({ status: random.pick([500, 502, 503]) })),
    trap('Feishu answer lost after the write', 3, ['reply'], () => ({ afterWrite: true })),
    trap('Feishu post refused', 1, ['reply'], () => ({
      code: 230099,
      matching: '"msg_type":"post"',
    })),
    trap('Feishu token ended', 1, ['reply', 'message'], () => ({ code: 99991663 })),
    trap('Feishu rate limit', 2, CALLS, (random) => ({
      code: random.pick([99991400, 230020]),
      headers: { 'x-ogw-ratelimit-reset': '1' },
    })),
  ];
}
