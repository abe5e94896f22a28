import { SetupError, type Settings } from '#contracts';
import { sameRepository, type Thread, type Trigger } from '#domain';
import { formatRepository, parseRepository } from '../contract/repository-ref.js';
import { OPERATOR } from '../local/requests.js';
import { barredFrom, chatExcludes } from './access.js';
import type { Platforms } from './platforms.js';
import { scopeOf } from './scopes.js';
import { repositoriesOf } from './settings.js';

// Says what may cross from one repository to another, when a request spans several.

interface Asking {
  platforms: Platforms;
  settings: Settings;
  thread: Thread;
  trigger: Pick<Trigger, 'sender' | 'listed' | 'scope'>;
}

/**
 * Returns the configured repository that a request names, if its sender may have a part of the work
 * done there. It returns null for every other name, whatever the cause.
 */
export async function permitFor(asking: Asking, named: string): Promise<string | null> {
  const { platforms, settings, thread, trigger } = asking;
  const isOnForge = thread.number > 0;
  // On a forge, a name with no prefix is one of that forge's.
  const wanted = formatRepository(
    parseRepository(isOnForge && !named.includes(':') ? `${thread.source}:${named}` : named),
  );
  const repository = repositoriesOf(settings).find((name) => sameRepository(name, wanted));
  if (!repository) return null;
  // The Gate has admitted the sender to the Thread's own repository.
  if (isOnForge && sameRepository(repository, thread.repository)) return repository;
  try {
    if (!(await mayDirect(asking, repository))) return null;
    if (!isOnForge) return repository;
    const isHeard = scopeOf(settings, { ...thread, repository }, trigger.scope).hears !== 'nothing';
    // The part's questions and result are posted in the Thread.
    const isSafe = await mayShow(platforms, { of: repository, within: thread.repository });
    return isHeard && isSafe ? repository : null;
  } catch (error) {
    if (error instanceof SetupError) return null;
    throw error;
  }
}

/** Checks the sender's rights in a repository that need not be the Thread's. */
export async function mayDirect(
  { platforms, settings, thread, trigger }: Asking,
  repository: string,
): Promise<boolean> {
  if (trigger.sender.id === OPERATOR.id) return true;
  if (thread.kind === 'chat') {
    if (chatExcludes(settings, thread, repository)) return false;
    const barred = await barredFrom(platforms, trigger, thread, settings);
    return !barred.some((name) => sameRepository(name, repository));
  }
  // An account on one forge is nobody on another.
  return (
    parseRepository(repository).forge === thread.source &&
    platforms.source(thread.source).isListed(trigger.sender, { ...thread, repository }, settings)
  );
}

/** Nothing of a private repository, not even its name, is shown in a public one. */
export async function mayShow(
  platforms: Platforms,
  { of, within }: { of: string; within: string },
): Promise<boolean> {
  const place = await platforms.forge(within).repository(within);
  return !place.isPublic || isPublic(platforms, of);
}

/** A repository that the agent can no longer see is not public. */
export async function isPublic(platforms: Platforms, repository: string): Promise<boolean> {
  try {
    return (await platforms.forge(repository).repository(repository)).isPublic;
  } catch (error) {
    if (error instanceof SetupError) return false;
    throw error;
  }
}
