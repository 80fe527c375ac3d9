import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The nearest folder, at or above this one, that has an entry of this name. `known` spares a listing the shared parents. */
export function folderWith(name: string, folder: string, known?: Map<string, string | undefined>): string | undefined {
  const path = join(folder, name);
  if (known?.has(path)) return known.get(path);
  const above = (): string | undefined =>
    dirname(folder) === folder ? undefined : folderWith(name, dirname(folder), known);
  const found = existsSync(path) ? folder : above();
  known?.set(path, found);
  return found;
}
