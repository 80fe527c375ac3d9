import { createRequire } from 'node:module';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';

const env = { ORT_DISABLE_TELEMETRY: '1' };
// Vite cannot resolve Chrono's export patterns.
const alias = { 'chrono-node/en': createRequire(import.meta.url).resolve('chrono-node/en') };
/** Too slow for `npm test`. */
const STRESS = [
  'test/storage/everyFault.test.js',
  'test/session/{anyEdits,scale}.test.js',
  'test/learning/{scale,guidelines,rejections}.test.js',
  'test/retraining/{retrain,largeModel}.test.js',
  'test/lsp/{hardInputs,history}.test.js',
  'test/adjudication/anyRulings.test.js',
  'test/{importing,history}/scale.test.js',
  'test/scoring/peers.test.js',
  'test/runtime/{webgpu,halfPrecision}.test.js',
  'test/training/{starter,starterOnPublicNotes,large,train,systems}.test.js',
  'test/arcs/actionCounts.test.js',
  'test/project/workers.test.js',
];

const LONGEST = /importing\/scale|everyFault|lsp\/kill/;

/** A long file that starts late would leave one core idle. */
class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(!LONGEST.test(moduleId));
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: LongestFirst },
    maxWorkers: 2,
    minWorkers: 1,
    projects: [
      { test: { name: 'install', env, include: ['test/install/*.test.js'], testTimeout: 600_000 } },
      {
        test: {
          name: 'faults',
          alias,
          env: { ...env, CHRONOLENS_THREADS: '1', CHRONOLENS_TEST_KILLS: process.env.CHRONOLENS_TEST_KILLS ?? '200' },
          include: [...STRESS, 'test/lsp/kill.test.js'],
          testTimeout: 300_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'node',
          alias,
          // Two files run at a time, and threads that compete for a core slow each other down.
          env: { ...env, CHRONOLENS_THREADS: '1' },
          include: ['test/**/*.test.js'],
          exclude: ['test/vscode/**', 'test/install/**', ...STRESS],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'vscode',
          alias,
          env,
          include: ['test/vscode/*.test.js'],
          globalSetup: 'test/vscode/codeServer.js',
          testTimeout: 300_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
