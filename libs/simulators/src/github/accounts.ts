import { createVerify, generateKeyPairSync, randomBytes } from 'node:crypto';
import type { Organization, Repository, User } from './state.js';

const APP_PERMISSIONS: Permissions = {
  actions: 'write',
  checks: 'read',
  contents: 'write',
  issues: 'write',
  metadata: 'read',
  pull_requests: 'write',
  statuses: 'read',
};

export interface App {
  id: number;
  slug: string;
  privateKey: string;
  publicKey: string;
  bot: User;
  permissions: Permissions;
}

export interface Installation {
  id: number;
  app: App;
  repositories: Repository[];
  suspendedAt: string | null;
}

/**
 * Identifies the caller. An installation's token acts as its App's bot, and only in its own
 * repositories.
 */
export interface Caller {
  user: User;
  installation: Installation | null;
  access: Access;
}

/** Holds users, Apps and their credentials. */
export class Accounts {
  readonly users: User[] = [];
  readonly organizations: Organization[] = [];
  readonly installations: Installation[] = [];
  readonly installationTokens: { token: string; installation: Installation; expiresAt: number }[] =
    [];
  tokenLifeMs = 3_600_000;
  private readonly apps: App[] = [];
  private readonly tokens = new Map<string, Caller>();

  constructor(private readonly nextId: () => number) {}

  addUser(login: string): User {
    const type = login.endsWith('[bot]') ? 'Bot' : 'User';
    const user: User = { id: this.nextId(), login, type, token: newToken('sim'), signingKeys: [] };
    this.users.push(user);
    return user;
  }

  /** Gives the user another token, limited to `access`. */
  addToken(user: User, access: Access): string {
    const token = newToken(access.kind === 'fine-grained' ? 'github_pat' : 'ghp');
    this.tokens.set(token, { user, installation: null, access });
    return token;
  }

  /** Revokes the user's token, and returns its replacement. */
  replaceToken(user: User): string {
    return (user.token = newToken('sim'));
  }

  addApp(slug: string, permissions = APP_PERMISSIONS): App {
    const keys = generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
    });
    const app = {
      id: this.nextId(),
      slug,
      permissions,
      bot: this.addUser(`${slug}[bot]`),
      ...keys,
    };
    this.apps.push(app);
    return app;
  }

  install(app: App, repositories: Repository[]): Installation {
    for (const { writers } of repositories) writers.add(app.bot);
    const installation = { id: this.nextId(), app, repositories, suspendedAt: null };
    this.installations.push(installation);
    return installation;
  }

  issueToken(installation: Installation): { token: string; expiresAt: number } {
    const issued = {
      token: newToken('ghs'),
      installation,
      expiresAt: Date.now() + this.tokenLifeMs,
    };
    this.installationTokens.push(issued);
    return issued;
  }

  expireTokens(): void {
    for (const issued of this.installationTokens) issued.expiresAt = 0;
  }

  callerOf(authorization = ''): Caller | undefined {
    const [scheme, credentials = ''] = authorization.split(' ');
    const offered =
      scheme === 'Basic' ? Buffer.from(credentials, 'base64').toString().split(':') : [credentials];
    const { installation } =
      this.installationTokens.find(
        ({ token, expiresAt }) => offered.includes(token) && expiresAt > Date.now(),
      ) ?? {};
    if (installation) {
      const { bot, permissions } = installation.app;
      return { user: bot, installation, access: { kind: 'app', permissions } };
    }
    const user = this.users.find(({ token }) => offered.includes(token));
    return user
      ? { user, installation: null, access: { kind: 'classic', scopes: ['repo', 'workflow'] } }
      : this.tokens.get(offered.at(-1) ?? '');
  }

  /** Returns the App that signed this JSON Web Token, if the token expires within ten minutes. */
  appOf(authorization = ''): App | undefined {
    const [, header = '', claims = '', signature = ''] =
      /^bearer ([\w-]+)\.([\w-]+)\.([\w-]+)$/i.exec(authorization) ?? [];
    const app = this.apps.find(({ publicKey }) =>
      createVerify('RSA-SHA256')
        .update(`${header}.${claims}`)
        .verify(publicKey, signature, 'base64url'),
    );
    if (!app) return undefined;
    const { iss, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString()) as {
      iss: string;
      exp: number;
    };
    const secondsLeft = exp - Date.now() / 1000;
    return Number(iss) === app.id && secondsLeft > 0 && secondsLeft <= 600 ? app : undefined;
  }
}

function newToken(prefix: string): string {
  return `${prefix}_${randomBytes(20).toString('hex')}`;
}

type Permissions = Partial<Record<string, 'read' | 'write'>>;

/** Describes what a token may do. Its user's own access limits it too. */
export type Access =
  | { kind: 'classic'; scopes: string[] }
  | { kind: 'fine-grained'; owner: string; permissions: Permissions }
  | { kind: 'app'; permissions: Permissions };
