import { defineConfig } from 'vitest/config';
import everyday from './vitest.config.js';

/** These install programs, build the project afresh or start it many times: too slow for `npm test`. */
export default defineConfig({
  resolve: everyday.resolve,
  test: {
    include: ['test/shipping/*.spec.ts', 'test/**/*.slow.spec.ts'],
    globalSetup: ['test/world/postgres.ts', 'test/shipping/tools.ts'],
    testTimeout: 900_000,
    hookTimeout: 120_000,
    maxWorkers: 1,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 100 } },
  },
});
