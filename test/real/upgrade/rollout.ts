import { existsSync, globSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { cacheFolder } from '#launcher';
import { Cluster, MAIN } from '../../chaos/cluster/cluster.ts';
import { evidenceOf } from '../../chaos/invariants.ts';
import { CHATS, FORGES } from '../../chaos/platforms.ts';
import { ENV, SETTINGS } from '../../chaos/run.ts';
import { WITNESS } from '../../chaos/witness.ts';

const PREVIOUS_RELEASE = '95b7ff3';
const ROOT = join(cacheFolder(), `release-${PREVIOUS_RELEASE}`);
const PREVIOUS_MAIN = join(ROOT, 'dist/apps/cli/src/main.js');

/** The release's own launcher installs from its lockfile and builds it, unless that is done. */
export async function buildPreviousRelease() {
  if (!existsSync(join(ROOT, 'package.json'))) {
    mkdirSync(ROOT, { recursive: true });
    await execa('git', ['archive', PREVIOUS_RELEASE]).pipe('tar', ['-x', '-C', ROOT]);
  }
  await execa('npm', ['run', 'build'], { cwd: ROOT });
}

const migrateWith = (main, DATABASE_URL) =>
  execa(process.execPath, [main, 'migrate'], { env: { DATABASE_URL }, extendEnv: false });

/** Starts the previous release on a database of its own making, for a test to upgrade. */
export async function startPreviousRelease({ copies, script }) {
  const cluster = new Cluster({
    main: PREVIOUS_MAIN,
    migrate: (url) => migrateWith(PREVIOUS_MAIN, url),
  });
  onTestFinished(({ task }) => {
    const keep = task.result.state === 'fail';
    if (keep) console.log(`The logs and the database are kept in ${cluster.directory}.`);
    return cluster.stop({ keep });
  });
  const modelRequests = new Set();
  await cluster.start({
    copies,
    platforms: [FORGES.github, CHATS.feishu],
    // The lease has its usual length, so that none runs out by chance on a busy machine.
    env: { ...ENV, SUPERAGENT_LEASE_MS: undefined, SUPERAGENT_DRAIN_MS: '2000' },
    settings: SETTINGS,
    script: (chat) => {
      for (const { text } of chat.messages) modelRequests.add(text);
      return script(chat);
    },
  });
  await cluster.stores.database.query(WITNESS);

  return {
    cluster,
    evidence: evidenceOf(cluster, modelRequests),
    migrate: () => migrateWith(MAIN, cluster.stores.databaseUrl),

    /** Stops one copy as Kubernetes does, and starts this release with its name and its disk. */
    async replace(service) {
      service.main = MAIN;
      await service.end('SIGTERM');
      await service.ready();
    },

    loggedProblems: () =>
      globSync(join(cluster.directory, '{engine,outbox,ingest,executor-pool}-*.log')).flatMap(
        (log) =>
          readFileSync(log, 'utf8')
            .split('\n')
            .filter((line) => /"level":"(warn|error|fatal)"/.test(line))
            .map((line) => `${basename(log)}: ${line}`),
      ),
  };
}
