import { z } from 'zod';
import { tool, type Call, type Tool } from '#agent';
import { words, type PullRequestThread } from '#contracts';
import {
  hasFailed,
  imitatesProof,
  missingHeadings,
  proofSection,
  unpushedCommits,
  withoutImitation,
  withoutLinksSection,
  withoutProofSection,
  withProofSection,
  type PullRequestText,
} from '#domain';
import { fitDescription, type PullRequests } from '#platforms';
import { TABLES } from '#store';
import { requireNoPrivateName } from '../../links/linked-work.js';
import { checkArgument, ownWords } from '../../proofs/arguments.js';
import { showProof } from '../../proofs/show-proof.js';
import { accepted } from '../../session/accepted.js';
import type { Comparison } from '../../workspaces/branch.js';
import { imagesArgument, storeImages, withImages } from '../attachments.js';
import { withoutHostPaths } from '../public-text.js';
import { baseArgument, chooseBase } from '../pull-requests/base.js';
import { describe, type Revision } from '../pull-requests/describe.js';
import { addLabels, requestReviews } from '../pull-requests/reviewers.js';
import { secondLook } from '../pull-requests/second-look.js';
import { noteDelivery, requireEpoch, type ToolContext } from './tool-context.js';

const logins = z.array(words.overwrite((login) => login.replace(/^@/, ''))).max(5);

const parameters = z.object({
  title: ownWords.max(256).optional(),
  body: words
    .optional()
    .describe("In Markdown, following the repository's template. The host adds its proof."),
  check: checkArgument.describe(
    'A command that fails without your change and passes with it, such as the tests that you added. The host runs it on clean copies of your commit and of the base, and shows reviewers the result. It is kept for later pushes.',
  ),
  images: imagesArgument.describe('Screenshots to show under this body.'),
  base: baseArgument,
  draft: z.boolean().optional().describe('True if it is not to be reviewed yet.'),
  labels: z.array(words).max(10).default([]).describe('Labels to add, which the repository has.'),
  reviewers: logins.optional().describe('Who should review it, if not just the requester.'),
  askAgain: logins.default([]).describe('Reviewers whose remarks you have met, to look again.'),
});

const IMITATION =
  "What looked like the host's proof was taken out of your body. Only the host writes that.";

export function pullRequestTool(context: ToolContext, pulls: PullRequests): Tool {
  return tool({
    name: 'pull_request',
    description:
      "Open this Ticket's pull request and ask for a review, or change whatever you give if it is open. Push first. To open one, give a title and a body.",
    parameters,
    run: async (input, call) => {
      const { signal } = call;
      await chooseBase(context, input.base, signal);
      const compared = await context.workspace.branch.read({ moment: 'ending' }, signal);
      const { pull } = compared;
      requirePushed(compared);
      if (pull?.state === 'closed')
        return `Pull request ${pulls.sign}${pull.number} had this work already, and is closed: ${pull.url}`;
      if (compared.newsText) context.tell(compared.newsText);
      return deliver(context, pulls, { input, compared }, call);
    },
  });
}

function requirePushed(compared: Comparison): void {
  const { target, pull, record, newsText } = compared;
  const refusal = (reason: string): Error => new Error(`${reason} ${newsText}`.trimEnd());
  if (target.follows !== null)
    throw refusal(`This work belongs on pull request #${target.follows}. Open no other.`);
  if (unpushedCommits(compared).length > 0)
    throw refusal('Some commits were never pushed. Call push first.');
  if (record.tip === null && !pull)
    throw refusal(`There is nothing to open one for: origin/${target.base} has all of HEAD.`);
}

async function deliver(
  context: ToolContext,
  pulls: PullRequests,
  { input, compared }: { input: z.infer<typeof parameters>; compared: Comparison },
  call: Call,
): Promise<string> {
  const { signal } = call;
  const { check, draft, labels, reviewers, askAgain } = input;
  const isNew = compared.pull === null;
  const { title, body } = publicText(context, input);
  if (isNew && !(title && body))
    throw new Error('To open a pull request, give a title and a body.');
  await requireNoPrivateName(context, [title, body].join(' '));
  if (input.images.length > 0 && !body) throw new Error('Give the body that the images go under.');
  const images = await storeImages(context, input.images, signal);
  if (check) await noteDelivery(context, { check }, signal);

  const findings = isNew && (await secondLook(context, compared, signal));
  if (findings)
    return `Not opened yet. A fresh reader of the request and your diff has these concerns, and may be wrong. Mend and push what is right, then call pull_request again. There is no third look.\n${findings}`;

  const proved = await context.prover.ensure(context, { compared, retry: Boolean(check) }, signal);
  const proof = proved?.proof ?? null;
  const text = fitDescription({ title: title ?? '', body: body ?? '' });
  const thread = await open(context, pulls, { ...text, compared, proof, draft }, call);
  const { number, url, pullRequest: pull } = thread;
  if (pull.state !== 'open')
    return `Pull request ${pulls.sign}${number} had this work already, and is ${pull.state}: ${url}`;

  const shown = body ? await withImages(context, { text: body, images, thread }) : null;
  const revision = { pull, proof, draft, title, body: shown?.text };
  const revised = await describe(context, pulls, revision, signal);
  const isForReview = !revised.draft || reviewers !== undefined || askAgain.length > 0;
  return [
    `Pull request ${pulls.sign}${number} is open: ${url}`,
    ...(isForReview
      ? await requestReviews(context, pulls, { number, reviewers, again: askAgain })
      : []),
    ...(await addLabels(context, pulls, { number, labels })),
    ...(shown?.notes ?? []),
    ...(imitatesProof(input.body ?? '') ? [IMITATION] : []),
    ...revised.notes,
    ...(proof ? [showProof(proof)] : []),
  ].join('\n');
}

/** Makes the model's text fit to publish. It throws if the body does not follow the template. */
function publicText(
  { secrets, workspace: { guidance, paths } }: ToolContext,
  { title, body }: Partial<PullRequestText>,
): Partial<PullRequestText> {
  const own = body && withoutImitation(withoutLinksSection(withoutProofSection(body)));
  const missing = own === undefined ? [] : missingHeadings(guidance.template, own);
  if (missing.length > 0)
    throw new Error(
      `Follow the repository's template. These headings are missing: ${missing.join('; ')}`,
    );
  return secrets.redact({ title, body: own && withoutHostPaths(own, paths) });
}

/** Opens the pull request, or finds the one that the branch has, and ties it to the Ticket. */
async function open(
  context: ToolContext,
  pulls: PullRequests,
  { compared, proof, draft, title, body }: Revision & PullRequestText & { compared: Comparison },
  call: Call,
): Promise<PullRequestThread> {
  const { db, commands, ticket, workspace } = context;
  const { target, record, pull } = compared;
  const heldAsDraft = draft !== true && proof !== null && hasFailed(proof);
  if (!pull)
    await noteDelivery(context, { description: { title, body, heldAsDraft } }, call.signal);
  await requireEpoch(context);
  const thread = pull
    ? await pulls.read(ticket.repository, pull.number)
    : await pulls.ensureOpen({
        repository: ticket.repository,
        branch: target.branch,
        base: target.base,
        title,
        body: withProofSection(body, proofSection(proof, String(record.tip), ticket.language)),
        draft: draft === true || heldAsDraft,
        // The pull request may have been merged or closed while the host was down. Only a resume
        // opens another.
        wasDeliveredBy: async ({ id: threadId, pullRequest }) =>
          !(await db.existsBy(TABLES.subscription, {
            ticketId: ticket.id,
            threadId,
            spent: true,
          })) && workspace.branch.checkout.isWithin(pullRequest.headCommit, call.signal),
      });
  accepted(await commands.send('pull-request.opened', { thread }, call));
  return thread;
}
