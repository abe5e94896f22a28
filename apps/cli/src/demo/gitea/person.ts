import { setTimeout as sleep } from 'node:timers/promises';
import type { ReviewDraft } from '#simulators';

const CHECKING_MS = 200;
const MAX_MERGE_TRIES = 100;
const PASSING_REFUSAL = /try again|cannot lock ref|merge push out of date/i;

/** Somebody who uses one repository through Gitea's API, as the people in a story do. */
export class GiteaPerson {
  constructor(private readonly site: { url: string; repository: string; token: string }) {}

  /** A path that does not start with a slash is within the repository. */
  async call<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const { url, repository, token } = this.site;
    const route = path.startsWith('/') ? path : `/repos/${repository}/${path}`;
    return callGitea(`${url}/api/v1${route}`, { method, authorization: `token ${token}`, body });
  }

  async opens(body: string, title = 'Page 2 of the catalogue is empty'): Promise<number> {
    return (await this.call<{ number: number }>('POST', 'issues', { title, body })).number;
  }

  async comments(number: number, body: string): Promise<number> {
    return (await this.call<{ id: number }>('POST', `issues/${number}/comments`, { body })).id;
  }

  async reviews(number: number, { event, body = '', comments = [] }: ReviewDraft): Promise<void> {
    await this.call('POST', `pulls/${number}/reviews`, {
      event: event === 'APPROVE' ? 'APPROVED' : event,
      // Gitea takes a request for changes only with a text.
      body: body || (event === 'REQUEST_CHANGES' ? 'Please see my comments.' : ''),
      comments: comments.map(({ path, line, body: text }) => ({
        path,
        new_position: line,
        body: text,
      })),
    });
  }

  async requestsReview(number: number, login: string): Promise<void> {
    await this.call('POST', `pulls/${number}/requested_reviewers`, { reviewers: [login] });
  }

  /** Gitea asks people to try again while it checks a new commit, and refuses one of two merges at once. */
  async merges(number: number, { method = 'merge' } = {}): Promise<void> {
    for (let tries = 1; ; tries += 1) {
      try {
        await this.call('POST', `pulls/${number}/merge`, { Do: method });
        return;
      } catch (error) {
        if (tries === MAX_MERGE_TRIES || !PASSING_REFUSAL.test(String(error))) throw error;
        await sleep(CHECKING_MS);
      }
    }
  }

  async closes(number: number): Promise<void> {
    await this.call('PATCH', `issues/${number}`, { state: 'closed' });
  }

  /** Commits new files, on `branch` or on a new branch that starts there. */
  async commits(
    files: Record<string, string>,
    on: { branch?: string; new_branch?: string } = {},
  ): Promise<void> {
    const created = Object.entries(files).map(([path, text]) => ({
      operation: 'create',
      path,
      content: Buffer.from(text).toString('base64'),
    }));
    await this.call('POST', 'contents', { ...on, message: 'Add files', files: created });
  }
}

export async function callGitea<Reply>(
  url: string,
  { method, authorization, body }: { method: string; authorization: string; body?: object },
): Promise<Reply> {
  const headers = { authorization, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${url} answered ${response.status}: ${text}`);
  return (text ? JSON.parse(text) : null) as Reply;
}
