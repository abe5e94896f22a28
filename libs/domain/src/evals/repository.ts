import { refuse, type Answer } from '../answer.js';
import { sameRepository } from '../intake/thread.js';
import { isBarred } from '../requesters/barred.js';
import type { Thread } from '../types/thread.js';
import type { Trigger } from '../types/trigger.js';

/** Only in a chat can a request choose its repository. */
export function repositoryNamed(thread: Thread, proposal: { repository?: string }): string {
  return (thread.kind === 'chat' && proposal.repository) || thread.repository;
}

/**
 * Finds the repository that a proposal is for. One that bars the sender is answered for like one that
 * does not exist. A chat's default is no secret from its members, so the caller must check that one.
 */
export function chooseRepository(
  { thread, repositories }: { thread: Thread; repositories: string[] },
  proposal: { repository?: string },
  request: Trigger,
): Answer<{ repository: string }> {
  if (thread.kind !== 'chat') return { ok: true, repository: thread.repository };
  const known = repositories.filter(
    (name) => !isBarred(request, name) || sameRepository(name, thread.repository),
  );
  const repository = known.find((name) => sameRepository(name, repositoryNamed(thread, proposal)));
  return repository
    ? { ok: true, repository }
    : refuse(
        `Name the repository, or ask which is meant. It must be one of these: ${known.join(', ') || 'there are none'}. If another was asked for, answer that work there cannot be asked for here.`,
      );
}
