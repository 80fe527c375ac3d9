import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundleForNode } from './bundle.js';
import { licencesOf } from './licences.js';

const processes = {
  cli: 'server/cli/main.ts',
  builder: 'server/project/models/builderProcess.ts',
  model: 'server/project/learning/modelProcess.ts',
  probe: 'server/model/runtime/probeProcess.ts',
  retrain: 'server/project/retraining/retrainProcess.ts',
  worker: 'server/cli/workerProcess.ts',
};
const common = { bundle: true, metafile: true, outdir: 'dist', logLevel: 'warning' };

const builds = await Promise.all([
  bundleForNode(processes, 'dist'),
  build({
    ...common,
    entryPoints: ['src/extension.ts'],
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    outExtension: { '.js': '.cjs' },
    sourcemap: 'linked',
  }),
  build({
    ...common,
    entryPoints: {
      timeline: 'src/pages/timeline.tsx',
      retraining: 'src/pages/retraining.tsx',
      agreement: 'src/pages/agreement.tsx',
      history: 'src/history/main.tsx',
      arcs: 'src/arcs/view/main.tsx',
    },
    target: 'es2022',
  }),
]);
writeFileSync('dist/licences.txt', licencesOf(builds));
