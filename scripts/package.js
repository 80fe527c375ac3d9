// Builds a .vsix with one platform's ONNX Runtime binaries: node scripts/package.js [target ...]
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const RUNTIME = join('dist', 'node_modules');
const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));

/** vsce skips the top-level node_modules, so the runtime is put where the bundles also find it. */
function stageRuntime(target) {
  const source = join('node_modules', 'onnxruntime-node');
  const binaries = join('bin', 'napi-v6', ...target.split('-'));
  if (!existsSync(join(source, binaries))) throw new Error(`ONNX Runtime has no binaries for ${target}.`);
  for (const part of ['package.json', 'dist', binaries])
    cpSync(join(source, part), join(RUNTIME, 'onnxruntime-node', part), { recursive: true });
  const common = join('node_modules', 'onnxruntime-common');
  cpSync(common, join(RUNTIME, 'onnxruntime-common'), {
    recursive: true,
    filter: (path) => relative(common, path).split(sep)[0] !== 'lib',
  });
}

const targets = process.argv.length > 2 ? process.argv.slice(2) : [`${process.platform}-${process.arch}`];
for (const target of targets) {
  try {
    stageRuntime(target);
    await createVSIX({
      target,
      packagePath: `${name}-${target}-${version}.vsix`,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(RUNTIME, { recursive: true, force: true });
  }
}
