import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../../dist/panel',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // The libraries mark modules for servers that render React, which this has none of.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
    license: { fileName: 'licences.md' },
  },
  // For `vite apps/panel`, beside a running `superagent up`.
  server: { proxy: { '^/(api|sign-in|queues)': 'http://127.0.0.1:8420' } },
});
