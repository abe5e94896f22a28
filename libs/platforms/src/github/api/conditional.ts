import { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import type { ReplyCache } from '#contracts';
import { statusOf } from '../../contract/statuses.js';
import type { Middleware, Reply } from './middleware.js';
import { headersOf } from './failures.js';

const KEPT_CHARACTERS = 32 * 2 ** 20;
/** The store forgets a reply that is not saved again now and then. */
const SAVE_AGAIN_MS = 86_400_000;

interface Kept {
  url: string;
  reply: Reply;
  savedAt: number;
}

/** Asks for each page only if it has changed. GitHub's 304 costs no quota, and callers see a 200. */
export function conditionalReads(store?: ReplyCache): Middleware {
  const { endpoint } = new Octokit().request;
  const recent = new LRUCache<string, string>({
    maxSize: KEPT_CHARACTERS,
    sizeCalculation: (reply) => reply.length,
  });
  return async (request, send) => {
    const isStreamed = request.request?.parseSuccessResponseBody === false;
    // Another format gives a different reply at the same address, and its signed links expire, so
    // it is not cached.
    if (request.method !== 'GET' || isStreamed || request.mediaType?.format) return send();
    const { url } = endpoint.parse(request as Parameters<typeof endpoint.parse>[0]);
    // A list's cursor only moves on, so each reply takes the place of the one before.
    const key = url.replace(/\bsince=[^&]*/, '');
    const keep = async (reply: Reply): Promise<Reply> => {
      const text = JSON.stringify({ url, reply, savedAt: Date.now() } satisfies Kept);
      recent.set(key, text);
      await store?.set(key, text);
      return reply;
    };

    const text = recent.get(key) ?? (await store?.get(key));
    const last = text ? (JSON.parse(text) as Kept) : null;
    const kept = last?.url === url ? last : null;
    const { etag, 'last-modified': modified } = kept?.reply.headers ?? {};
    if (etag) request.headers['if-none-match'] = etag;
    else if (modified) request.headers['if-modified-since'] = modified;
    return send().then(keep, async (error: unknown) => {
      if (!kept || statusOf(error) !== 304) throw error;
      if (Date.now() - kept.savedAt > SAVE_AGAIN_MS) await keep(kept.reply);
      else recent.set(key, text);
      return { ...kept.reply, headers: { ...kept.reply.headers, ...headersOf(error) } };
    });
  };
}
