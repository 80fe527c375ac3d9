// Where the installed product keeps its own files.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : findRoot(dirname(folder));
}

export const INSTALL_ROOT: string = findRoot(dirname(fileURLToPath(import.meta.url)));
export const STARTER_MODEL: string = join(INSTALL_ROOT, 'models', 'starter');

export function bundlePath(name: string): string {
  return join(INSTALL_ROOT, 'dist', `${name}.js`);
}
