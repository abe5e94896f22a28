import { expect } from 'vitest';
import { sourceHealth } from '#store';
import { startWorld } from '../world/world.js';

/** With no Router, Triggers stay as the Gate left them. */
export const HEARING_ONLY = ['engine', 'ingest'];
export const LONG_AGO = '2020-01-01T00:00:00Z';

/**
 * Starts a world in which GitHub is polled when the test says. Webhooks are held unless the test
 * asks for them.
 */
export async function startPolledWorld({ webhooks = false, env = {}, ...options } = {}) {
  // Ingest looks for due polls at intervals of a third of the lease.
  const world = await startWorld({ ...options, services: [], env });
  const start = (name, more = {}) =>
    world.start(name, {
      env: { ...(name === 'ingest' && { SUPERAGENT_LEASE_MS: '150' }), ...more },
    });
  for (const name of options.services ?? ['engine', 'outbox', 'executor-pool', 'ingest'])
    await start(name);
  if (!webhooks) world.github.webhooks.held = [];

  return {
    ...world,
    start,
    ...pollingOf(world),
    /** Delivers the webhooks that were held. */
    async deliver() {
      for (const delivery of world.github.webhooks.held.splice(0))
        await world.github.webhooks.send(delivery);
      await world.ingested();
    },
    async configureGitHub(changes) {
      const { value } = await world.get('/settings/sources');
      await world.configure('sources', { github: { ...value.github, ...changes } });
    },
    /** Summarises each Trigger, in an order that does not depend on timing. */
    async inBrief() {
      return (await world.triggers())
        .map(({ kind, sender, addressed, text }) =>
          `${kind} by ${sender.name}${addressed ? ', addressed' : ''}: ${text}`.trim(),
        )
        .sort();
    },
  };
}

function pollingOf({ sql, db, ingested }) {
  const row = async (scope) =>
    (await sql(`SELECT last_success_at, failures FROM polls WHERE scope = $1`, scope))[0];
  return {
    /** Polls a scope once, and waits until every event that it found is a Trigger. */
    async poll(scope = 'demo/shop') {
      await expect.poll(() => row(scope)).toBeDefined();
      const before = await row(scope);
      await sql(`UPDATE polls SET polled_at = now() - interval '2 days' WHERE scope = $1`, scope);
      await expect.poll(() => row(scope)).not.toEqual(before);
      await ingested();
    },
    async health(scope = 'demo/shop') {
      const [github] = await sourceHealth(db);
      return { ...github, ...github.scopes.find((one) => one.scope === scope) };
    },
  };
}

/** Commits straight to a branch, as a push by the maintainer would. Returns the commit. */
export function push({ github, repo, users }, branch, files) {
  const ref = `refs/heads/${branch}`;
  const sha = repo.git.commit({ ref, from: ref, author: 'maintainer', message: 'Change' }, files);
  github.pushed(repo, users.maintainer);
  return sha;
}
