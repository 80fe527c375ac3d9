// Installs the locked dependencies if they are missing or out of date, so that a fresh clone needs no separate step.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  // No dependency needs its install script, and ONNX Runtime's would download CUDA.
  execSync('npm ci --ignore-scripts --include=dev --global=false', { stdio: 'inherit' });
}
