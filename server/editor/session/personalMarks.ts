// What has happened to the person at this editor, such as being shown a note's suggestions. Opening a note writes nothing
// beside it, so each mark is an empty file in the editor's own storage, named by a digest.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unlessRefused } from '../../core/base/refusal';
import { OWNER_ONLY } from '../../storage/access';
import { digest } from '../../storage/files';
import { makeFolder, saveFiles } from '../../storage/save';

export class PersonalMarks {
  private readonly names = new Set<string>();

  /** Without a folder, they last as long as the process. */
  constructor(private readonly folder?: string) {}

  has(what: string): boolean {
    const name = `mark-v1-${digest(what)}`;
    return this.names.has(name) || (this.folder !== undefined && existsSync(join(this.folder, name)));
  }

  add(what: string): void {
    const [name, { folder }] = [`mark-v1-${digest(what)}`, this];
    if (this.names.has(name)) return;
    this.names.add(name);
    // A storage that cannot be written must not stop the work. The next edit puts what matters into the decisions.
    if (folder !== undefined && !existsSync(join(folder, name)))
      unlessRefused(() => {
        makeFolder(folder);
        saveFiles([{ path: join(folder, name), content: '', access: OWNER_ONLY, skipsFlush: true }]);
      });
  }
}
