import type { Webhooks } from '../../webhooks.js';
import type { Accounts, App, Caller, Installation } from '../accounts.js';
import * as shapes from '../shapes/index.js';
import { now, type Issue, type Repository, type User } from '../state.js';
import { found, Refused, type Call } from './route.js';

/** Describes a request that concerns no single repository, or that an App makes as itself. */
export interface AccountCall extends Pick<Call, 'params' | 'query'> {
  origin: string;
  accounts: Accounts;
  repositories: Repository[];
  webhooks: Webhooks;
  repo: Repository | undefined;
}

export const AS_ANYONE: Record<string, (call: AccountCall) => object> = {
  'GET /users/{username}': ({ origin, accounts, params }) => {
    const organizations = accounts.organizations.map((one) => ({ ...one, type: 'Organization' }));
    const isNamed = ({ login }: { login: string }): boolean =>
      login.toLowerCase() === params.username?.toLowerCase();
    return shapes.profile(origin, found([...accounts.users, ...organizations].find(isNamed)));
  },

  // REST reference, "List SSH signing keys for a user": anyone may read them.
  'GET /users/{username}/ssh_signing_keys': ({ accounts, params }) =>
    found(accounts.users.find(({ login }) => login === params.username)).signingKeys.map(
      (key, id) => ({ id, key: key.split(' ', 2).join(' '), title: 'Key', created_at: now() }),
    ),
};

export const AS_USER: Record<string, (call: AccountCall, caller: Caller) => object> = {
  'GET /user': ({ origin }, caller) => shapes.profile(origin, personOf(caller)),

  'GET /notifications': ({ repositories, query: { since = '' } }, caller) => {
    const user = personOf(caller);
    // REST reference, "Notifications": only a classic token can read them.
    if (caller.access.kind !== 'classic')
      throw new Refused(403, 'Resource not accessible by personal access token');
    return repositories
      .flatMap((repo) => repo.issues.map((issue) => ({ repo, issue })))
      .filter(
        ({ issue }) => notifies(issue, user) && !(new Date(issue.updatedAt) < new Date(since)),
      )
      .sort((one, other) => other.issue.updatedAt.localeCompare(one.issue.updatedAt))
      .map(({ repo, issue }) => shapes.notification(repo, issue));
  },
};

export const AS_APP: Record<string, (call: AccountCall, app: App) => object> = {
  'GET /app': ({ origin }, app) => shapes.app(origin, app),
  'GET /app/installations': (call, app) =>
    installationsOf(call, app).map((one) => shapes.installation(call.origin, one)),
  'GET /repos/{owner}/{repo}/installation': (call, app) =>
    shapes.installation(
      call.origin,
      found(
        installationsOf(call, app).find(({ repositories }) =>
          repositories.includes(found(call.repo)),
        ),
      ),
    ),
  'POST /app/installations/{installation_id}/access_tokens': (call, app) => {
    const installation = found(
      installationsOf(call, app).find(({ id }) => id === Number(call.params.installation_id)),
    );
    if (installation.suspendedAt) throw suspended();
    const { token, expiresAt } = call.accounts.issueToken(installation);
    return {
      token,
      expires_at: new Date(expiresAt).toISOString(),
      permissions: app.permissions,
    };
  },
};

/** REST reference, "Suspend an app installation": its access to the API is blocked. */
export function suspended(): Refused {
  return new Refused(403, 'This installation has been suspended');
}

function installationsOf({ accounts }: AccountCall, app: App): Installation[] {
  return accounts.installations.filter((installation) => installation.app === app);
}

function personOf({ user, installation }: Caller): User {
  if (installation) throw new Refused(403, 'Resource not accessible by integration');
  return user;
}

function notifies(issue: Issue, user: User): boolean {
  return (
    issue.assignees.includes(user) ||
    [issue, ...issue.comments].some(({ body }) => body.includes(`@${user.login}`))
  );
}
