import { Octokit } from '@octokit/rest';
import { messageOf, Outage } from '#contracts';

/** GitHub gives up on a request after ten seconds itself. */
const TIMEOUT_MS = 12_000;

export interface GitHubConfig {
  url: string;
  token: string;
  /** A second account's, for auto-merge. */
  mergeToken?: string;
}

/** No call can succeed until the operator acts, so it is treated like any other outage. */
export class TokenRefused extends Outage {}

interface RequestFailure {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

export function createClient(baseUrl: string, auth: string, variable: string): Octokit {
  const quiet = (): void => undefined;
  const timed: typeof fetch = (url, init) =>
    fetch(url, {
      ...init,
      signal: AbortSignal.any([
        AbortSignal.timeout(TIMEOUT_MS),
        ...(init?.signal ? [init.signal] : []),
      ]),
    });
  const client = new Octokit({
    baseUrl,
    auth,
    userAgent: 'superagent',
    request: { fetch: timed },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  client.hook.error('request', (error) => {
    throw asOutage(error, variable) ?? error;
  });
  return client;
}

export function statusOf(error: unknown): number | undefined {
  return (Object(error) as RequestFailure).status;
}

/** For `.catch`: these statuses are an answer, and anything else is still an error. */
export function when<Value>(statuses: number[], value: Value): (error: unknown) => Value {
  return (error) => {
    if (statuses.includes(statusOf(error) ?? 0)) return value;
    throw error;
  };
}

export function splitName(repository: string): { owner: string; repo: string } {
  const [owner = '', repo = ''] = repository.split('/');
  return { owner, repo };
}

/** Where pages, attachments and git are: github.com for api.github.com, else the API's own host. */
export function webOrigin({ url }: GitHubConfig): string {
  const { origin, pathname } = new URL(url);
  return pathname === '/' ? origin.replace('//api.', '//') : origin;
}

function asOutage(error: Error, variable: string): Outage | null {
  // Octokit reports a network failure as status 500.
  const { status = 500, response } = error as RequestFailure;
  if (status === 401)
    return new TokenRefused(
      `GitHub refuses ${variable}. It is wrong, expired or revoked: set it to a new token.`,
    );
  if (status >= 500) return new Outage(`GitHub is unavailable: ${messageOf(error)}`);

  const headers = response?.headers ?? {};
  const exhausted = headers['x-ratelimit-remaining'] === '0';
  if (status !== 429 && !(status === 403 && (exhausted || /rate limit/i.test(error.message))))
    return null;
  const untilReset = exhausted ? Number(headers['x-ratelimit-reset']) * 1000 - Date.now() : 0;
  return new Outage(
    "GitHub's rate limit is reached.",
    Number(headers['retry-after']) * 1000 || untilReset || 60_000,
  );
}
