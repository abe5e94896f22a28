import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import type { Round } from '../../contract/polling.js';
import { when } from '../../contract/statuses.js';
import { follow, wellFormed } from '../../forges/lists.js';
import * as shapes from '../shapes.js';

/** After a long outage, the rest are left to polling. */
const MAX_PAGES = 5;

const attempt = z.object({
  // Octokit gives a bigint for an id that a number cannot hold.
  id: z.union([z.int(), z.bigint()]),
  guid: z.string(),
  delivered_at: shapes.time,
  redelivery: z.boolean(),
  status_code: z.int(),
});

/**
 * Asks GitHub, once, for each of an App's webhooks that got no answer or a 5xx. One that was
 * refused would only be refused again.
 */
export function redeliverFailed(app: Octokit, round: Round): Promise<void> {
  const repeated = new Set<string>();
  return follow(round, {
    name: 'deliveries',
    listing: (from) => attemptsSince(app, from, round),
    schema: attempt,
    timeOf: (one) => one.delivered_at,
    async take({ id, guid, redelivery, status_code: status }) {
      // The list is newest first, so a second attempt comes before the first.
      if (redelivery) repeated.add(guid);
      if (!repeated.has(guid) && (status < 200 || status >= 500))
        await app
          .request('POST /app/hook/deliveries/{delivery_id}/attempts', {
            delivery_id: id as number,
          })
          .catch(when([400, 404, 422], null));
      return true;
    },
  });
}

async function* attemptsSince(app: Octokit, from: Date, round: Round): AsyncIterable<unknown> {
  let pages = 0;
  try {
    for await (const { data } of app.paginate.iterator(app.apps.listWebhookDeliveries, {
      per_page: 100,
    })) {
      yield* data;
      const oldest = data.length > 0 ? wellFormed(round, attempt, data.at(-1)) : null;
      if (!oldest || new Date(oldest.delivered_at) < from || ++pages === MAX_PAGES) return;
    }
  } catch (error) {
    // An App need not have a webhook.
    when([400, 404], null)(error);
  }
}
