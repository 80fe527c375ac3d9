// Which files an annotator's work on a note starts from.
import { isEntityPass, RELATION_PASS, type Pass } from '../anafora/names';
import { EMPTY_DOCUMENT, readAnafora, type AnaforaDocument } from '../anafora/read';
import { writeAnafora } from '../anafora/write';
import {
  entityKey,
  GOLD,
  isMachineMade,
  MACHINE,
  NO_ANNOTATIONS,
  resolveLinks,
  type Annotations,
  type Entity,
  type LinkRef,
} from '../annotation/annotations';
import type { ProposedEntity, SuggestionSource } from '../editing/view';
import type { NoteState } from '../protocol';
import { readAnaforaFile } from '../storage/files';
import type { NoteTask, Task, TaskFile } from './tasks';

export interface StartingPoint {
  /** The annotator's own file, if they have one. */
  readonly own?: TaskFile;
  readonly document: AnaforaDocument;
  /** The machine's items in a pre-annotation file, which are only ever suggestions. */
  readonly suggested: { readonly entities: readonly ProposedEntity[]; readonly links: readonly LinkRef[] };
  /** People have settled the entities in an earlier pass, so no more are suggested. */
  readonly entitiesSettled: boolean;
  /** The finished entity pass that the work starts from, or started from. */
  readonly entityPass?: TaskFile;
}

/** Gold is also found under the pass's adjudication name. */
export function fileOf({ files }: Task, pass: Pass, annotator: string | undefined): TaskFile | undefined {
  return files.find(
    (file) =>
      file.annotator.normalize() === annotator?.normalize() &&
      (file.schema === pass || (annotator === GOLD && file.schema.startsWith(pass))),
  );
}

function peoplesItems({ entities, links }: Annotations): Annotations {
  const machine = new Set(entities.filter(isMachineMade).map(({ id }) => id));
  return {
    entities: entities.filter((entity) => !isMachineMade(entity)),
    links: links.filter((link) => !isMachineMade(link) && !machine.has(link.source) && !machine.has(link.target)),
  };
}

/** Their own file, else people's items in the pre-annotation, else the finished entity pass, else nothing. */
export function startingPoint(task: Task, pass: Pass, annotator: string | undefined): StartingPoint {
  const own = fileOf(task, pass, annotator);
  const finished = own?.progress === 'completed';
  const preFile = finished ? undefined : fileOf(task, pass, MACHINE);
  const pre = preFile && readAnaforaFile(preFile.path);
  const people = peoplesItems(pre?.annotations ?? NO_ANNOTATIONS);
  const entityPass = task.files.find(
    (file) =>
      pass === RELATION_PASS &&
      isEntityPass(file) &&
      file.progress === 'completed' &&
      [GOLD, annotator].includes(file.annotator),
  );

  const earlier = (): AnaforaDocument => {
    if (pre && people.entities.length > 0) return readAnafora(writeAnafora(pre, people), preFile.path);
    return entityPass && !finished ? readAnaforaFile(entityPass.path) : EMPTY_DOCUMENT;
  };
  const settled = earlier();
  const document = own ? readAnaforaFile(own.path) : settled;
  // A file that was begun before the entity pass ended lacks most of that pass's entities. They become suggestions.
  const held = new Set(document.annotations.entities.map(entityKey));
  const missing = settled.annotations.entities.filter((entity) => !held.has(entityKey(entity)));
  const entitiesSettled = missing.length < settled.annotations.entities.length / 2;

  const all = pre?.annotations ?? NO_ANNOTATIONS;
  const offer = (entities: readonly Entity[], source: SuggestionSource): ProposedEntity[] =>
    entities.map(({ type, span, properties }) => ({ type, span, properties, source }));
  const machineMade = entitiesSettled ? [] : all.entities.filter(isMachineMade);
  const peoplesLinks = new Set(people.links);
  const suggested = {
    entities: [...offer(missing, 'annotator'), ...offer(machineMade, 'preannotation')],
    links: resolveLinks(all)
      .filter(({ link }) => !peoplesLinks.has(link))
      .map(({ ref }) => ref),
  };
  return {
    own,
    document,
    suggested,
    entitiesSettled,
    entityPass: people.entities.length > 0 ? undefined : entityPass,
  };
}

export function stateOf(task: NoteTask, pass: Pass, annotator: string): NoteState {
  const own = annotator === GOLD ? undefined : fileOf(task, pass, annotator);
  if (own) return own.progress;
  return fileOf(task, pass, GOLD)?.progress === 'completed' ? 'gold' : 'new';
}
