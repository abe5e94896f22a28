import { isDeepStrictEqual } from 'node:util';
import {
  brokenChecks,
  hasFailed,
  linksSectionIn,
  mergeDescription,
  proofSection,
  replaceProofSection,
  withLinksSection,
  withoutLinksSection,
  withoutProofSection,
  withProofSection,
  type PullRequest,
  type PullRequestText,
  type ShownProof,
} from '#domain';
import { fitDescription, reviseDescription, type PullRequests } from '#platforms';
import { byId, newestProof, TABLES } from '#store';
import { noteDelivery, requireEpoch, type ToolContext } from '../tools/tool-context.js';

export interface Revision extends Partial<PullRequestText> {
  proof: ShownProof | null;
  draft?: boolean;
}

export interface Revised {
  draft: boolean;
  /** It has just stopped being a draft. */
  becameReady: boolean;
  notes: string[];
}

const KEPT_EDITS =
  'A person has edited the title or the description. Their edits were kept, so some of yours were not made.';
const HELD = 'It is a draft, because a check fails. Mend that, push, and call pull_request again.';
const HELD_FOR_BASE =
  'It is a draft, because a check fails, as it does without your change. If the work is fit to review all the same, say why in the description, and give draft: false.';

/** Brings an open pull request's text, proof and draft state up to date, keeping people's edits. */
export async function describe(
  context: ToolContext,
  pulls: PullRequests,
  { pull, proof, draft: asked, ...text }: Revision & { pull: PullRequest },
  signal: AbortSignal,
): Promise<Revised> {
  const { db, ticket, workspace } = context;
  const { description: stored } = await byId(db, TABLES.ticket, ticket.id);
  const isFailing = proof !== null && hasFailed(proof);
  const isBroken = proof !== null && brokenChecks(proof).length > 0;
  const notes: string[] = [];
  let [record, wasDraft] = [stored, false];

  const { draft } = await reviseDescription(
    pulls,
    ticket.repository,
    pull.number,
    async (found) => {
      const current = {
        title: found.title,
        body: withoutLinksSection(withoutProofSection(found.body)),
      };
      // An earlier release kept no record, and all of a pull request that a person opened is theirs.
      const isOwn = pull.author?.name === workspace.committer.name;
      const written = (isOwn ? (stored ?? current) : stored) ?? { title: '', body: '' };
      const wanted = fitDescription({
        title: text.title ?? written.title,
        body: text.body ?? written.body,
      });
      const merged = mergeDescription({ written, current, wanted });
      if (merged.gaveWay) notes.push(KEPT_EDITS);

      wasDraft = found.draft;
      const wasHeld = found.draft && stored?.heldAsDraft === true;
      // Whoever made it a draft, the Executor cannot lift that while its change breaks a check.
      const isHeld = asked === false ? found.draft && isBroken : wasHeld && !asked && isFailing;
      if (isHeld) notes.push(isBroken ? HELD : HELD_FOR_BASE);
      record = { ...wanted, heldAsDraft: isHeld };
      await requireEpoch(context);
      const linked = withLinksSection(merged.body, linksSectionIn(found.body));
      return {
        title: merged.title,
        body: withProofSection(linked, proofSection(proof, found.headCommit, ticket.language)),
        draft: isHeld || (asked ?? (found.draft && !wasHeld)),
      };
    },
  );
  if (record && !isDeepStrictEqual(record, stored))
    await noteDelivery(context, { description: record }, signal);
  return { draft, becameReady: wasDraft && !draft, notes };
}

/** This is done before a push, so that no verdict ever stands beside a commit that it is not about. */
export async function markProofStale(
  { db, ticket, forge: { pulls } }: ToolContext,
  { number }: PullRequest,
  newHead: string,
): Promise<void> {
  const proof = await newestProof(db, ticket.id);
  if (!pulls || !proof) return;
  await reviseDescription(pulls, ticket.repository, number, ({ body }) => ({
    body: replaceProofSection(body, proofSection(proof, newHead, ticket.language)),
  }));
}
