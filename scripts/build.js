import { bundleForNode } from './bundle.js';

await bundleForNode({ cli: 'server/cli/main.ts', model: 'server/runtime/modelProcess.ts', probe: 'server/runtime/probeProcess.ts' }, 'dist');
