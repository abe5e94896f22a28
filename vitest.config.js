import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

const { paths } = JSON.parse(readFileSync('tsconfig.base.json', 'utf8')).compilerOptions;
const alias = Object.fromEntries(
  Object.entries(paths).map(([name, [path]]) => [name, resolve(path)]),
);

/** These watch the disk's free space, in which other tests' deletions would hide their writes. */
const ALONE = ['test/limits/watchdog.spec.ts', 'test/limits/tickets.spec.ts'];

// Git sets these for a hook or `git bisect run`, and they would aim the tests' git at this repository.
for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete process.env[name];

export default defineConfig({
  resolve: { alias },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    // Loading the services takes longer than most files' tests, so a worker does it once.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 50 } },
    projects: [
      { extends: true, test: { name: 'unit', include: ['{apps,libs}/*/src/**/*.spec.ts'] } },
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/**/*.spec.ts'],
          exclude: ['test/shipping', 'test/real', '**/*.slow.spec.ts', ...ALONE],
          globalSetup: 'test/world/postgres.ts',
        },
      },
      {
        extends: true,
        test: {
          name: 'system-alone',
          include: ALONE,
          globalSetup: 'test/world/postgres.ts',
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
