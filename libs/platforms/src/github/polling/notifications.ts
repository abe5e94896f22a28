import { z } from 'zod';
import type { Round } from '../../contract/polling.js';
import { when } from '../../contract/statuses.js';
import { follow, wellFormed } from '../../forges/lists.js';
import type { GitHubApi } from '../api/api.js';
import { addresses } from '../../forges/triggers.js';
import { readRawItem } from '../items.js';
import * as shapes from '../shapes.js';
import { PollEvents } from './poll-events.js';
import { justBefore } from './listings.js';

const HOUR_MS = 3_600_000;
const TIMEOUT_MS = 24 * HOUR_MS;

const notification = z.object({
  updated_at: shapes.time,
  repository: shapes.repository,
  subject: z.object({ type: z.string(), url: z.string().nullable() }),
});
type Notification = z.infer<typeof notification>;

/**
 * Finds mentions in any repository. In one that is listened to, this is a second route to the same
 * Triggers. Anywhere else, it records why the agent did nothing.
 */
export async function pollNotifications(api: GitHubApi, round: Round): Promise<void> {
  const { cursors } = round;
  const wait = (ms: number): void => {
    cursors.notBefore = new Date(Date.now() + ms).toISOString();
  };
  // Rounds overlap, so the newest notifications are listed again and again.
  const [readBefore, read] = [(cursors.read ?? '').split('\n'), new Set<string>()];
  await follow(round, {
    name: 'notifications',
    async *listing(from) {
      const since = justBefore(from.getTime());
      const pages = api.own.paginate.iterator(
        api.own.activity.listNotificationsForAuthenticatedUser,
        { all: true, participating: true, since, per_page: 50 },
      );
      try {
        for await (const { data, headers } of pages) {
          wait(Number(headers['x-poll-interval'] ?? 0) * 1000);
          yield* data;
        }
      } catch (error) {
        // Only a classic token can read them, and each refusal costs quota.
        wait(when([403], HOUR_MS)(error));
      }
    },
    schema: notification,
    timeOf: (notified) => notified.updated_at,
    take: async (notified, _raw, from) => {
      const { repository, subject, updated_at: at } = notified;
      const number = shapes.numberInUrl.safeParse(subject.url).data;
      if (!number || !['Issue', 'PullRequest'].includes(subject.type)) return true;
      const item = `${repository.full_name}#${number} at ${at}`;
      const readOnce = async (): Promise<void> => {
        if (!readBefore.includes(item))
          await readMentions(api, round, { repository, number, from });
        read.add(item);
      };
      return round.read(item, readOnce, TIMEOUT_MS);
    },
  });
  cursors.read = [...read].join('\n');
}

export function notificationsAreDue({ notBefore = '' }: Round['cursors']): boolean {
  return !(new Date(notBefore) > new Date());
}

async function readMentions(
  api: GitHubApi,
  round: Round,
  { repository, number, from }: Pick<Notification, 'repository'> & { number: number; from: Date },
): Promise<void> {
  const agent = await api.account();
  const repo = api.repo(repository.full_name);
  const { client, where } = repo;
  const events = new PollEvents(repo, repository, round, (body) => addresses(body, agent));
  const raw = await readRawItem(repo, number);
  const item = shapes.item.parse(raw);
  events.remember(item);
  if (new Date(item.created_at) >= from) await events.text('polled item', number, item, raw);

  const list = { ...where, since: justBefore(from.getTime()), per_page: 100 };
  for (const entry of await client.paginate(client.issues.listComments, {
    ...list,
    issue_number: number,
  })) {
    const posted = wellFormed(round, shapes.comment, entry);
    if (posted) await events.text('polled comment', number, posted, entry);
  }
  if (!item.pull_request) return;
  await events.reviews(number, from);
  for (const entry of await client.paginate(client.pulls.listReviewComments, {
    ...list,
    pull_number: number,
  })) {
    const posted = wellFormed(round, shapes.inlineComment, entry);
    if (posted) await events.text('polled inline comment', number, posted, entry);
  }
}
