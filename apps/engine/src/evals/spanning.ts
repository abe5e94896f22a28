import type { Settings } from '#contracts';
import { partsOf, type Proposal, type Spanning, type Thread } from '#domain';
import { permitFor, type Platforms } from '#platforms';
import { triggersById, type Db } from '#store';

/** Asks the platforms where each cited sender may direct work. It runs before the transaction. */
export async function readPermits(
  db: Db,
  platforms: Platforms,
  { thread, proposal, settings }: { thread: Thread; proposal: Proposal; settings: Settings },
): Promise<Spanning['permits']> {
  if (proposal.action !== 'accept' || !proposal.also?.length) return [];
  const cited = await triggersById(db, proposal.triggerIds);
  const permits = [];
  for (const [senderId, trigger] of new Map(cited.map((one) => [one.sender.id, one])))
    for (const { repository: named } of partsOf(proposal, thread)) {
      const repository = await permitFor({ platforms, settings, thread, trigger }, named);
      if (repository) permits.push({ senderId, named, repository });
    }
  return permits;
}
