import { defineConfig } from 'vitest/config';

const env = { ORT_DISABLE_TELEMETRY: '1' };

export default defineConfig({
  test: {
    // Many tests run the model on every core, so files take turns.
    fileParallelism: false,
    projects: [
      { test: { name: 'install', env, include: ['test/install/*.test.js'], testTimeout: 300_000 } },
      {
        test: {
          name: 'node',
          env,
          include: ['test/**/*.test.js'],
          exclude: ['test/vscode/**', 'test/install/**'],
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
          expect: { poll: { timeout: 25_000, interval: 100 } },
        },
      },
    ],
  },
});
