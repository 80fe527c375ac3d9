import { defineConfig } from 'vitest/config';

const env = { ORT_DISABLE_TELEMETRY: '1' };

export default defineConfig({
  test: {
    maxWorkers: 2,
    minWorkers: 1,
    projects: [
      { test: { name: 'install', env, include: ['test/install/*.test.js'], testTimeout: 600_000 } },
      {
        test: {
          name: 'faults',
          env: { ...env, CHRONOLENS_THREADS: '1', CHRONOLENS_TEST_KILLS: process.env.CHRONOLENS_TEST_KILLS ?? '200' },
          include: ['test/storage/everyFault.test.js', 'test/lsp/kill.test.js'],
          testTimeout: 300_000,
        },
      },
      {
        test: {
          name: 'node',
          // Two files run at a time, and threads that compete for a core slow each other down.
          env: { ...env, CHRONOLENS_THREADS: '1' },
          include: ['test/**/*.test.js'],
          exclude: ['test/vscode/**', 'test/install/**', 'test/storage/everyFault.test.js'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'vscode',
          env,
          include: ['test/vscode/*.test.js'],
          testTimeout: 300_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
