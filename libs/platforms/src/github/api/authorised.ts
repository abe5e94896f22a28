import { setTimeout as sleep } from 'node:timers/promises';
import { CredentialRefused, QUOTA_RESERVE, type RateLimits } from '#contracts';
import type { Refusals } from '../../contract/refusals.js';
import { statusOf } from '../../contract/statuses.js';
import type { Middleware, Reply, Request } from './middleware.js';
import {
  classify,
  headersOf,
  OwnerRefuses,
  RateLimited,
  untilResetMs,
  type RefusalMessages,
  type ReplyHeaders,
} from './failures.js';

/** These have quotas of their own, so spending one must not hold up the other calls. */
const OWN_QUOTAS: [route: RegExp, name: string][] = [
  [/\/graphql$/, 'GraphQL'],
  [/^\/search\//, 'search'],
  [/\/user-attachments\//, 'uploads'],
];

const CI_ROUTE = /\/repos\/[^/]+\/[^/]+\/(actions\/|commits\/[^/]+\/(check-runs|status))/;

export interface Grant {
  token: string;
  /** Names the account whose rate limit the token spends. */
  account: string;
  /** Permissions are known beforehand only for an App. */
  permissions?: Partial<Record<string, string>>;
}

export interface Credential {
  /** Names the variable that the credential comes from. */
  readonly name: string;
  readonly refusalMessages: RefusalMessages;
  /** Returns a grant other than `refused`, if it can. */
  grant(refused?: Grant): Promise<Grant>;
}

/** Authenticates each call, and keeps it within the rate limit that all processes share. */
export function authorised(credential: Credential, limits: RateLimits | null): Middleware {
  return async (request, send) => {
    const attempt = async ({ token, account: owner }: Grant): Promise<Reply> => {
      const quota = OWN_QUOTAS.find(([route]) => route.test(request.url))?.[1];
      const account = quota ? `${owner} (${quota})` : owner;
      if (limits) await awaitTurn(limits, { account, owner }, request);
      request.headers.authorization = `Bearer ${token}`;
      const reply = await send().catch(async (error: unknown) => {
        const failure = classify(error, credential.refusalMessages);
        if (limits && statusOf(error) !== 304) await noteQuota(limits, account, headersOf(error));
        if (failure instanceof RateLimited) await limits?.block(account, failure.retryAfterMs);
        throw failure;
      });
      if (limits) await noteQuota(limits, account, reply.headers);
      return reply;
    };

    const grant = await credential.grant();
    try {
      return await attempt(grant);
    } catch (error) {
      const renewed = error instanceof CredentialRefused ? await credential.grant(grant) : grant;
      if (renewed.token === grant.token) throw error;
      return attempt(renewed);
    }
  };
}

/** Records whether a credential is accepted, both in general and in the repositories of `owner`. */
export function trackRefusals(
  { name }: Credential,
  owner: string | null,
  refusals: Refusals,
): Middleware {
  const there = owner ? `${name} in ${owner.toLowerCase()}` : name;
  const accepted = (): Promise<unknown> =>
    Promise.all([refusals.accepted(name), refusals.accepted(there)]);
  return async (_request, send) => {
    const reply = await send().catch(async (error: unknown) => {
      if (error instanceof CredentialRefused)
        throw await refusals.refused(error instanceof OwnerRefuses ? there : name, error);
      if (statusOf(error) === 304) await accepted();
      throw error;
    });
    await accepted();
    return reply;
  };
}

async function awaitTurn(
  limits: RateLimits,
  { account, owner }: { account: string; owner: string },
  request: Request & { query?: string },
): Promise<void> {
  const reserve = CI_ROUTE.test(request.url) ? QUOTA_RESERVE.fromCi : 0;
  const blockedMs = await limits.blockedMs(account, reserve);
  if (blockedMs > 0) throw new RateLimited(blockedMs);
  if (request.method === 'GET' || request.query?.startsWith('query')) return;
  const waitMs = await limits.reserveWrite(owner);
  if (waitMs > 0) await sleep(waitMs, null, { signal: request.request?.signal });
}

/**
 * Errors are ignored, since failing to record the quota must not make a successful write look
 * failed.
 */
async function noteQuota(
  limits: RateLimits,
  account: string,
  headers: ReplyHeaders,
): Promise<void> {
  const [limit = NaN, remaining = NaN, reset = NaN] = ['limit', 'remaining', 'reset'].map((name) =>
    Number(headers[`x-ratelimit-${name}`]),
  );
  if (Number.isNaN(limit + remaining + reset)) return;
  await Promise.allSettled([
    limits.record(account, { limit, remaining, resetsAt: new Date(reset * 1000) }),
    remaining === 0 && !headers['retry-after'] && limits.block(account, untilResetMs(headers)),
  ]);
}
