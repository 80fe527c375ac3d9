import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { losesOtherContent } from '../anafora/losses';
import { RELATION_PASS } from '../anafora/names';
import { EMPTY_DOCUMENT } from '../anafora/read';
import { writeAnafora } from '../anafora/write';
import { isMachineMade, MACHINE, resolveLinks, type Annotations } from '../annotation/annotations';
import { choicesOf, completeProperties, THYME, typeSchema, type Schema } from '../annotation/schema';
import { LIMITS, readAnaforaFile } from '../storage/files';
import { makeFolder, removeLeftovers, saveFiles } from '../storage/save';
import { taskFile } from './tasks';

/** Leaves out the types and values that the schema lacks, and adds the properties that it has. */
function conform(annotations: Annotations, schema: Schema): Annotations {
  const entities = annotations.entities
    .filter(({ type }) => typeSchema(schema, type))
    .map((entity) => {
      const allowed = ([name, value]: [string, string]): boolean => {
        const choices = choicesOf(schema, entity.type, name);
        return choices.length === 0 || choices.includes(value);
      };
      return {
        ...entity,
        properties: completeProperties(
          schema,
          entity.type,
          Object.fromEntries(Object.entries(entity.properties).filter(allowed)),
        ),
      };
    });
  const links = resolveLinks({ entities, links: annotations.links }).map(({ link }) => link);
  // THYME's own schema stands in where a project has none, and a model may know further link types, such as E3C's.
  return {
    entities,
    links: schema === THYME ? links : links.filter(({ kind, type }) => choicesOf(schema, kind, 'Type').includes(type)),
  };
}

/** Machine output always goes under the name `preannotation`, which takes none of a task's two slots in Anafora. */
export function preannotationPath(out: string, name: string): string {
  const folder = resolve(out, name);
  return taskFile({ name, folder }, { schema: RELATION_PASS, annotator: MACHINE, progress: 'completed' }).path;
}

export function writePreannotation(out: string, name: string, annotations: Annotations, schema: Schema): void {
  const path = preannotationPath(out, name);
  const content = writeAnafora(EMPTY_DOCUMENT, conform(annotations, schema), { progress: 'completed', schema });
  if (existsSync(path)) {
    const there = readAnaforaFile(path);
    const { entities, links } = there.annotations;
    if (![...entities, ...links].every(isMachineMade) || losesOtherContent(there, EMPTY_DOCUMENT))
      throw new Error(`${path} holds people's annotations, and was left alone. Write to another folder.`);
  }
  makeFolder(dirname(path));
  removeLeftovers([path]);
  saveFiles([{ path, content, limit: LIMITS.xmlBytes }]);
}
