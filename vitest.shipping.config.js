import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import everyday from './vitest.config.js';

const LONGEST = /\/test\/(shipping|chaos|recovery|end-to-end)\//;

/** Vitest starts with the largest files, but some small ones take minutes, and would end the run alone. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

/** These install programs, drive a browser, or start the services many times: too slow for `npm test`. */
export default defineConfig({
  resolve: everyday.resolve,
  test: {
    include: ['test/shipping/*.spec.ts', 'test/**/*.slow.spec.ts'],
    globalSetup: ['test/world/postgres.ts', 'test/shipping/tools.ts'],
    testTimeout: 900_000,
    hookTimeout: 120_000,
    // Most of these keep one core busy, or wait for a lease to run out.
    maxWorkers: 2,
    sequence: { sequencer: LongestFirst },
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 100 } },
  },
});
