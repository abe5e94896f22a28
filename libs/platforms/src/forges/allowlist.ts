import { LRUCache } from 'lru-cache';
import type { Sender } from '#domain';
import type { ForgePolicy } from './settings.js';

/** A change of someone's permission takes at most this long to count. */
const PERMISSION_TTL_MS = 60_000;

/** Tells whether the Policy lists a sender, by name or as someone who may push. */
export class Allowlist {
  private readonly writers = new LRUCache<string, boolean, { repository: string; sender: Sender }>({
    max: 10_000,
    ttl: PERMISSION_TTL_MS,
    fetchMethod: (_key, _stale, { context }) => this.canWrite(context.repository, context.sender),
  });

  constructor(
    private readonly canWrite: (repository: string, sender: Sender) => Promise<boolean>,
    private readonly loginsOf: (sender: Sender) => string[] = ({ name }) => [name],
  ) {}

  async includes(sender: Sender, repository: string, policy: ForgePolicy): Promise<boolean> {
    const logins = this.loginsOf(sender).map((login) => login.toLowerCase());
    if (policy.allowlist.some((login) => logins.includes(login.toLowerCase()))) return true;
    if (!policy.allowWriters || sender.kind === 'bot') return false;
    return this.writers.forceFetch(`${repository} ${sender.id}`, {
      context: { repository, sender },
    });
  }
}
