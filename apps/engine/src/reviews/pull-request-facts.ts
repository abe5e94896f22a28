import type { Settings } from '#contracts';
import {
  repositoryNamed,
  sameRepository,
  updateThread,
  type Proposal,
  type PullRequestFacts,
  type Thread,
} from '#domain';
import { repositoriesFor, type Platforms } from '#platforms';
import { followersOf, TABLES } from '#store';
import type { Transaction } from '../transactions/transaction.js';

/** `thread` is null if no pull request is meant, or if the one that is named does not exist. */
type Meant = Pick<PullRequestFacts, 'thread'> | null;

/**
 * Reads the pull request that a proposal is about. Returns null unless it accepts work in a repository
 * that has pull requests.
 */
export async function readPullRequestMeant(
  platforms: Platforms,
  { thread, proposal, settings }: { thread: Thread; proposal: Proposal; settings: Settings },
): Promise<Meant> {
  if (proposal.action !== 'accept') return null;
  const wanted = repositoryNamed(thread, proposal);
  const repository = repositoriesFor(settings, thread).find((name) => sameRepository(name, wanted));
  const forge = repository && platforms.forge(repository);
  if (!forge || !forge.reviews) return null;
  const { pullRequest: number } = proposal;
  const found =
    number === undefined || (number === thread.number && thread.kind !== 'issue')
      ? thread
      : await platforms.source(forge.source).readThread(repository, number, 'pull-request');
  return { thread: found?.pullRequest ? found : null };
}

/** Locks the pull request's Thread together with the request's, so that two requests cannot both start a review. */
export async function lockPullRequest(
  tx: Transaction,
  asked: Thread,
  meant: Meant,
): Promise<PullRequestFacts | null> {
  if (!meant?.thread) return meant && { thread: null, reviewerId: null, wasReviewed: false };
  const { id } = meant.thread;
  const stored = (await tx.ensureThreads([asked, meant.thread])).get(id) ?? meant.thread;
  const thread = id === asked.id ? stored : updateThread(stored, meant.thread);
  await tx.apply([{ type: 'thread', row: thread }]);
  const reviewer = (await followersOf(tx.db, id, { fully: true })).find(
    ({ kind, outcome }) => kind === 'review' && !outcome,
  );
  return {
    thread,
    reviewerId: reviewer?.id ?? null,
    wasReviewed: await tx.db.existsBy(TABLES.review, { threadId: id }),
  };
}
