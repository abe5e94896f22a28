import type { Faults } from '../faults.js';
import type { Webhooks } from '../webhooks.js';
import type { Accounts } from './accounts.js';
import type { Attachments } from './attachments.js';
import type { Quotas } from './quotas.js';
import type { Repository, User } from './state.js';

export interface Exchange {
  route: string;
  login: string;
  status: number;
  body: unknown;
}

/** The simulator's HTTP servers use this part of its state. */
export interface GitHubContext {
  readonly url: string;
  readonly accounts: Accounts;
  readonly attachments: Attachments;
  readonly faults: Faults;
  readonly quotas: Quotas;
  readonly repositories: Repository[];
  readonly webhooks: Webhooks;
  readonly nextId: () => number;
  onExchange: (exchange: Exchange) => void;
  repositoryNamed(name: string): Repository | undefined;
  pushed(repo: Repository, by: User): void;
}
