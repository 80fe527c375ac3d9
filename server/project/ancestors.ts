import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The nearest folder, at or above this one, that has an entry of this name. */
export function folderWith(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : folderWith(name, dirname(folder));
}
