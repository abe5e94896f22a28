import { call, demoScript } from '#simulators';

/** Has the Router accept a request as usual, with a part in each of these repositories too. */
export const spanning =
  (...repositories) =>
  (chat) => {
    const reply = demoScript(chat);
    const [{ input }] = reply.calls;
    const also = repositories.map((repository) => ({
      repository,
      title: 'Follow',
      scope: 'Follow suit.',
    }));
    return input.action === 'accept' ? call('route', { ...input, also }) : reply;
  };
