import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { RELATION_PASS } from '../anafora/names';
import { EMPTY_DOCUMENT } from '../anafora/read';
import { writeAnafora } from '../anafora/write';
import { MACHINE, type Annotations } from '../annotation/annotations';
import { completeProperties, THYME } from '../annotation/schema';
import { fileError, saveFile } from './files';
import { taskFile } from './tasks';

/** Machine output always goes under the name `preannotation`, which takes none of a task's two slots in Anafora. */
export function writePreannotation(out: string, name: string, { entities, links }: Annotations): void {
  const folder = join(out, name);
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError('create', folder, error);
  }
  const complete = entities.map((entity) => ({
    ...entity,
    properties: completeProperties(THYME, entity.type, entity.properties),
  }));
  const { path } = taskFile({ name, folder }, { schema: RELATION_PASS, annotator: MACHINE, progress: 'completed' });
  saveFile(path, writeAnafora(EMPTY_DOCUMENT, { entities: complete, links }, { progress: 'completed' }));
}
