import { isDeepStrictEqual } from 'node:util';
import type { Settings } from '#contracts';
import { sameRepository, type IncomingTrigger, type Sender, type Thread } from '#domain';
import { ownAllowlistOf, policyIn } from '../contract/own-allowlist.js';
import { parseRepository } from '../contract/repository-ref.js';
import { OPERATOR } from '../local/requests.js';
import { platformNamed } from './definitions.js';
import type { Platforms } from './platforms.js';
import { listensTo, repositoriesOf } from './settings.js';

// Says which repositories a Thread, and a sender in it, can ask for work in.

export function repositoriesFor(settings: Settings, thread: Thread): string[] {
  if (thread.kind !== 'chat') return [thread.repository];
  return repositoriesOf(settings).filter((name) => !chatExcludes(settings, thread, name));
}

/** Checks whether the Thread is in a chat that is limited to other repositories. */
export function chatExcludes({ sources }: Settings, thread: Thread, repository: string): boolean {
  const only = platformNamed(thread.source)?.scopes.limitedTo?.(sources, thread) ?? [];
  return only.length > 0 && !only.some((name) => sameRepository(name, repository));
}

/**
 * Returns the repositories whose own allowlists lack the sender, of those that the Thread could have
 * work in. It may call the platform, unless no repository has an allowlist of its own.
 */
export async function barredFrom(
  platforms: Platforms,
  { sender, listed }: Pick<IncomingTrigger, 'sender' | 'listed'>,
  thread: Thread,
  settings: Settings,
): Promise<string[]> {
  // An admin is on every list. An unlisted bot has no say to lose, and CI is one.
  if (thread.kind === 'request' || sender.id === OPERATOR.id || (sender.kind === 'bot' && !listed))
    return [];
  const candidates = thread.kind === 'chat' ? repositoriesOf(settings) : [thread.repository];
  const source = platformOfSenders(thread);
  const canBeListed = platformNamed(source)?.settings.ownAllowlist !== undefined;
  const barred = [];
  for (const name of candidates.filter((one) => ownAllowlistOf(settings.policy, one))) {
    const there = { ...settings, policy: policyIn(settings.policy, name, source) };
    if (!canBeListed || !(await platforms.source(thread.source).isListed(sender, thread, there)))
      barred.push(name);
  }
  return barred;
}

/**
 * Returns true only if a sender must stand the same with the allowlists of both settings. That needs
 * no platform: they differ in nothing but other people's names.
 */
export function haveSameLists(
  sender: Sender,
  thread: Thread,
  [one, other]: [Settings, Settings],
): boolean {
  // A bot may go by several names.
  const mayName = (entry: string): boolean =>
    sender.kind === 'bot' ||
    entry.toLowerCase() === sender.name.toLowerCase() ||
    sender.id.endsWith(entry);
  const listIn = (group: object): object => {
    const parts = group as Record<string, { allowlist?: string[] } | undefined>;
    const part = parts[platformOfSenders(thread)];
    return { ...part, cells: null, allowlist: part?.allowlist?.filter(mayName) };
  };
  const listsOf = (settings: Settings): unknown[] => [
    listIn(settings.policy),
    ...ownAllowlistsFor(settings, thread).map((own) => [own.name, listIn(own)]),
  ];
  return isDeepStrictEqual(listsOf(one), listsOf(other));
}

/** Returns the own allowlists of the repositories that a Thread could have work in. */
export function ownAllowlistsFor(
  settings: Settings,
  { kind, repository }: Thread,
): Settings['policy']['repositories'] {
  return settings.policy.repositories.filter(({ name }) =>
    kind === 'chat' ? listensTo(settings, name) : sameRepository(name, repository),
  );
}

/** A schedule's owner has an account on the repository's forge. */
function platformOfSenders({ kind, source, repository }: Thread): string {
  return kind === 'schedule' ? parseRepository(repository).forge : source;
}
