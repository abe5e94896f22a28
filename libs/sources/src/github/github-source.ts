import type { Octokit } from '@octokit/rest';
import type { Image, Settings } from '#contracts';
import type { Heard, Sender, Sending, Thread } from '#domain';
import type { Conversation, Normalised, Outgoing, RawEvent, Reading, Source } from '../source.js';
import { Allowlist } from './allowlist.js';
import { splitName, when, type GitHubConfig } from './client.js';
import { readConversation } from './conversation.js';
import { MalformedEvent, parseEvent, type GitHubEvent } from './events.js';
import { downloadImage } from './images.js';
import { heardInline, heardOf, threadOf } from './normalise.js';
import { ensureComment } from './outgoing.js';
import { inlineComment, pullRequestThread, user } from './shapes.js';

export class GitHubSource implements Source {
  private readonly allowlist: Allowlist;
  private agent: Sender | undefined;

  constructor(
    private readonly client: Octokit,
    private readonly config: GitHubConfig,
  ) {
    this.allowlist = new Allowlist(client);
  }

  async account(): Promise<Sender> {
    return (this.agent ??= user.parse((await this.client.users.getAuthenticated()).data));
  }

  async normalise(raw: RawEvent): Promise<Normalised> {
    const event = parseEvent(raw);
    if (!event)
      throw new MalformedEvent(`This release does not know the ${raw.name} event that was stored.`);
    const agent = await this.account();
    const thread = threadOf(event);
    const heard = [heardOf(event, { thread, agent })].filter(
      ({ sender }) => sender.id !== agent.id,
    );
    return {
      thread,
      heard,
      complete: (settings) => this.complete(event, { thread, heard }, settings),
    };
  }

  isListed(sender: Sender, { repository }: Thread, { policy }: Settings): Promise<boolean> {
    return this.allowlist.includes(sender, repository, policy);
  }

  readConversation(repository: string, number: number): Promise<Conversation> {
    return readConversation(this.client, repository, number);
  }

  downloadImage(url: string): Promise<Image | string> {
    return downloadImage(this.config, url);
  }

  async ensureSent(outgoing: Outgoing): Promise<Sending> {
    return ensureComment(this.client, await this.account(), outgoing);
  }

  private async complete(
    event: GitHubEvent,
    seen: Omit<Reading, 'openedBy'>,
    { policy }: Settings,
  ): Promise<Reading> {
    const { repository, number, kind } = seen.thread;
    const isListed = (sender: Sender): Promise<boolean> =>
      this.allowlist.includes(sender, repository, policy);
    const [first] = seen.heard;
    const all =
      first && event.name === 'pull_request_review'
        ? await this.withInlineComments(seen.thread, first, event.review.id)
        : seen.heard;
    const heard = await Promise.all(
      all.map(async (one) => ({ ...one, listed: await isListed(one.sender) })),
    );

    const mayAskForWork = heard.some(({ addressed, listed }) => addressed && listed);
    if (kind === 'issue' || !(event.name === 'pull_request' || mayAskForWork))
      return { thread: seen.thread, heard, openedBy: null };

    const thread = pullRequestThread(
      (await this.client.pulls.get({ ...splitName(repository), pull_number: number })).data,
    );
    const { author } = thread.pullRequest;
    const openedBy =
      author?.id === (await this.account()).id
        ? 'agent'
        : author && (await isListed(author))
          ? 'listed'
          : 'unlisted';
    return { thread, heard, openedBy };
  }

  /** A review's comments have webhooks of their own, which may come before it, after it or never. */
  private async withInlineComments(
    thread: Thread,
    review: Heard,
    reviewId: number,
  ): Promise<Heard[]> {
    const list = {
      ...splitName(thread.repository),
      pull_number: thread.number,
      review_id: reviewId,
      per_page: 100,
    };
    const comments = await this.client
      .paginate(this.client.pulls.listCommentsForReview, list)
      .catch(when([404], []));
    const agent = await this.account();
    const inline = inlineComment
      .array()
      .parse(comments)
      .map((comment) => heardInline(comment, { thread, agent }));
    // GitHub wraps a lone inline comment in an empty review, which nobody meant to submit.
    const isWrapper =
      review.detail.verdict === 'commented' && review.text === '' && inline.length <= 1;
    return isWrapper ? inline : [...inline, review];
  }
}
