import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { readPlatformsEnvironment } from '#service';
import { Platforms, SETTINGS } from '#platforms';
import { startSimulators } from '../world/world.js';

/** Starts the simulators with no services, for a test that calls the GitHub client itself. */
export async function startOutsideAlone() {
  const directory = mkdtempSync(join(tmpdir(), 'github-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const outside = await startSimulators(directory);
  return { ...outside, config: readPlatformsEnvironment(outside.env) };
}

const NO_TICKETS = { watchedPulls: async () => [], trigger: async () => null };

/**
 * Connects the real client to the simulated GitHub, with `env` in place of the usual credentials.
 */
export async function connect({ env: usual, repo, github }, env = {}) {
  const platforms = await Platforms.connect(
    readPlatformsEnvironment({ ...usual, ...env }),
    console,
  );
  const source = platforms.source('github');
  return {
    source,
    forge: platforms.forge(repo.name),
    /** Returns the Triggers in the webhooks that were held. */
    async hear(settings = settingsWith(), memory = NO_TICKETS) {
      const triggers = [];
      for (const { event: name, body } of github.webhooks.held.splice(0))
        triggers.push(
          ...(await triggersIn(source, { name, body: Buffer.from(body) }, settings, memory)),
        );
      return triggers;
    },
    /**
     * Returns the Triggers in one round of polling. `offered` has the keys of earlier rounds'
     * events.
     */
    async poll(settings = settingsWith(), memory = NO_TICKETS, offered = new Set()) {
      const triggers = [];
      await source.polling.poll(repo.name, {
        settings,
        memory,
        since: new Date(0),
        cursors: {},
        fingerprint: null,
        noteNews: () => undefined,
        pollAgain: () => undefined,
        read: (_item, work) => work().then(() => true),
        skipMalformed: (entry) => expect.unreachable(JSON.stringify(entry)),
        async offer(key, make) {
          if (!offered.has(key))
            triggers.push(...(await triggersIn(source, await make(), settings, memory)));
          offered.add(key);
        },
      });
      return triggers;
    },
  };
}

async function triggersIn(source, event, settings, memory) {
  const { complete } = await source.normalise(event, settings);
  return (await complete(memory)).flatMap(({ triggers }) => triggers);
}

/** Returns the default settings, listening to the sample repository. */
export function settingsWith({ github, ...groups } = {}) {
  const given = {
    sources: { github: { repositories: [{ name: 'demo/shop' }], ...github } },
    ...groups,
  };
  return Object.fromEntries(
    Object.entries(SETTINGS).map(([group, schema]) => [group, schema.parse(given[group] ?? {})]),
  );
}

export function asApp(github, { id, privateKey }) {
  return {
    GITHUB_API_URL: `${github.url}/api/v3`,
    GITHUB_TOKEN: '',
    GITHUB_APP_ID: String(id),
    GITHUB_APP_PRIVATE_KEY: privateKey,
  };
}
