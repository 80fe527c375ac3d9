import { bundleForNode } from './bundle.js';

await bundleForNode({ cli: 'server/cli/main.ts' }, 'dist');
