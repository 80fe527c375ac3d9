// Bundles one TypeScript program and runs it: node scripts/run.js models/recipe.ts [arguments]
import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { bundleForNode } from './bundle.js';

const [source, ...rest] = process.argv.slice(2);
const [name, folder] = [basename(source, '.ts'), join('.cache', 'programs')];
await bundleForNode({ [name]: source }, folder);
process.exitCode = spawnSync(process.execPath, [join(folder, `${name}.js`), ...rest], { stdio: 'inherit' }).status ?? 1;
