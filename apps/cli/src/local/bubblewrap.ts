import { provide, type Program } from '#launcher';

const BUBBLEWRAP: Program = {
  title: 'bubblewrap',
  names: ['bwrap'],
  folders: [],
  accepts: (major, minor) => major > 0 || minor >= 4,
  conda: 'bubblewrap',
  brew: 'bubblewrap',
  apt: 'bubblewrap',
  otherwise: 'Install it',
};

/**
 * The variable that tells an executor where the sandbox's program is. Superagent runs without one,
 * so this asks nothing and cannot fail: the executor's own probe says what came of it.
 */
export async function provideBubblewrap(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  if (process.platform !== 'linux' || env.SUPERAGENT_BWRAP || env.SUPERAGENT_SANDBOX === 'none')
    return {};
  return provide(BUBBLEWRAP, { mayAsk: false }).then(
    (path) => ({ SUPERAGENT_BWRAP: path }),
    () => ({}),
  );
}
