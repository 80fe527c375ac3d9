import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { losesOtherContent } from '../../core/anafora/losses';
import { EMPTY_DOCUMENT, highestIds } from '../../core/anafora/read';
import { writeAnafora } from '../../core/anafora/write';
import {
  entityKey,
  formatId,
  isMachineMade,
  MACHINE,
  NO_ANNOTATIONS,
  pairKey,
  resolveLinks,
  type Annotations,
  type EntityId,
} from '../../core/annotation/annotations';
import { allowsLink } from '../../core/annotation/linkForms';
import { countLost } from '../../core/annotation/overwrite';
import { choicesOf, completeProperties, typeSchema, type Schema } from '../../core/annotation/schema';
import { Refusal } from '../../core/base/refusal';
import { LIMITS, readAnaforaFile } from '../../storage/files';
import { makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { pathOf, type Task } from '../files/tasks';
import type { Annotated } from './annotated';

/** Leaves out the types and values that the schema lacks, and adds the properties that it has. */
export function conform(annotations: Annotations, schema: Schema): Annotations {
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
  return { entities, links: links.filter((link) => allowsLink(schema, link)) };
}

type Named = Pick<Task, 'name' | 'scheme' | 'notePath'>;

/** Machine output always goes under the name `preannotation`, which takes none of a task's two slots in Anafora. */
export function preannotationPath(out: string, { name, scheme }: Named): string {
  return pathOf(
    { name, folder: resolve(out, name) },
    { schema: scheme.pass.name, annotator: MACHINE, progress: 'completed' },
  );
}

/** The machine's links, between the entities of a finished file. */
function linkedWithin({ annotations, document }: Annotated, predicted: Annotations, task: string): Annotations {
  const ids = new Map(annotations.entities.map((entity) => [entityKey(entity), entity.id]));
  const known = new Set(resolveLinks(annotations).map(({ ref }) => pairKey(ref)));
  const links = resolveLinks(predicted)
    .filter(({ ref }) => !known.has(pairKey(ref)))
    .map(({ ref }, i) => ({
      ...ref,
      id: formatId(highestIds(document).r + i + 1, 'r', { task, annotator: MACHINE }),
      source: ids.get(ref.source) as EntityId,
      target: ids.get(ref.target) as EntityId,
    }));
  return { entities: annotations.entities, links: [...annotations.links, ...links] };
}

/** With `kept`, that file's items are written as they are, and only the links are the machine's. */
export function writePreannotation(out: string, task: Named, predicted: Annotations, kept?: Annotated): void {
  const { schema, problem } = task.scheme.pass;
  if (problem) throw new Refusal(problem);
  const path = preannotationPath(out, task);
  const conformed = conform(predicted, schema);
  const document = kept?.document ?? EMPTY_DOCUMENT;
  const annotations = kept ? linkedWithin(kept, conformed, task.name) : conformed;
  if (existsSync(path)) {
    const there = readAnaforaFile(path, schema);
    const { entities, links } = there.annotations;
    const theirs = { entities, links: links.filter((link) => !isMachineMade(link)) };
    const linked = new Set(theirs.links.flatMap(({ source, target }) => [source, target]));
    const people = {
      ...theirs,
      entities: entities.filter((entity) => !isMachineMade(entity) || linked.has(entity.id)),
    };
    if (countLost(people, kept?.annotations ?? NO_ANNOTATIONS) > 0 || losesOtherContent(there, document))
      throw new Refusal("The file holds people's annotations, and was left alone.", {
        file: path,
        advice: 'Write to another folder.',
      });
  }
  makeFolder(dirname(path));
  removeLeftovers([path]);
  const content = writeAnafora(document, annotations, { progress: 'completed', schema });
  saveFiles([{ path, content, madeFrom: task.notePath, limit: LIMITS.xmlBytes }]);
}
