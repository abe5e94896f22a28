import { createVerify, generateKeyPairSync, randomBytes } from 'node:crypto';
import type { Repository, User } from './state.js';

export interface App {
  id: number;
  slug: string;
  privateKey: string;
  publicKey: string;
  bot: User;
}

export interface Installation {
  id: number;
  app: App;
  repositories: Repository[];
}

/** Who is calling. An installation's token acts as its App's bot, in its own repositories alone. */
export interface Caller {
  user: User;
  installation: Installation | null;
}

/** Users, Apps, and the credentials that each is known by. */
export class Accounts {
  readonly users: User[] = [];
  readonly installations: Installation[] = [];
  readonly installationTokens: { token: string; installation: Installation; expiresAt: number }[] =
    [];
  tokenLifeMs = 3_600_000;
  private readonly apps: App[] = [];

  constructor(private readonly nextId: () => number) {}

  addUser(login: string): User {
    const type = login.endsWith('[bot]') ? 'Bot' : 'User';
    const user: User = { id: this.nextId(), login, type, token: newToken('sim') };
    this.users.push(user);
    return user;
  }

  addApp(slug: string): App {
    const keys = generateKeyPairSync('rsa', {
      modulusLength: 2048,
      publicKeyEncoding: { type: 'spki', format: 'pem' },
      privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
    });
    const app = { id: this.nextId(), slug, bot: this.addUser(`${slug}[bot]`), ...keys };
    this.apps.push(app);
    return app;
  }

  install(app: App, repositories: Repository[]): void {
    for (const { writers } of repositories) writers.add(app.bot);
    this.installations.push({ id: this.nextId(), app, repositories });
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
    if (installation) return { user: installation.app.bot, installation };
    const user = this.users.find(({ token }) => offered.includes(token));
    return user && { user, installation: null };
  }

  /** The App that signed this JSON Web Token, if it is good for ten minutes at most. */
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

export function canSee({ installation }: Caller, repo: Repository): boolean {
  return installation?.repositories.includes(repo) ?? true;
}

function newToken(prefix: string): string {
  return `${prefix}_${randomBytes(20).toString('hex')}`;
}
