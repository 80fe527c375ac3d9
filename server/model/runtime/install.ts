// Where the installed product keeps its own files.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : findRoot(dirname(folder));
}

export const INSTALL_ROOT: string = findRoot(dirname(fileURLToPath(import.meta.url)));
export const STARTER_MODEL: string = join(INSTALL_ROOT, 'models', 'starter');
/** Not a whole model, but what the large one is built from. */
export const LARGE_PARTS: string = join(INSTALL_ROOT, 'models', 'large');

export function bundlePath(name: string): string {
  return join(INSTALL_ROOT, 'dist', `${name}.js`);
}

/** An empty XDG_CACHE_HOME counts as unset, as the XDG Base Directory Specification says. */
export function cachePath(name: string): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'chronolens', name);
}
