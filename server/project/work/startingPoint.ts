// Which files an annotator's work on a note starts from.
import { EMPTY_DOCUMENT, readAnafora, type AnaforaDocument } from '../../core/anafora/read';
import { writeAnafora } from '../../core/anafora/write';
import {
  entityKey,
  isMachineMade,
  MACHINE,
  NO_ANNOTATIONS,
  peoplesItems,
  resolveLinks,
  type Entity,
  type LinkRef,
} from '../../core/annotation/annotations';
import { cutsWord } from '../../core/annotation/checks';
import type { Pass } from '../../core/annotation/scheme';
import type { ProposedEntity, SuggestionSource } from '../../core/editing/view';
import { readAnaforaFile } from '../../storage/files';
import type { Task, TaskFile } from '../files/tasks';
import { fileFor, fileOf } from '../files/whichFile';
import type { OnText } from './onText';

export interface StartingPoint {
  /** The annotator's own file, if they have one. */
  readonly own?: TaskFile;
  readonly document: AnaforaDocument;
  /** The machine's items in a pre-annotation file, which are only ever suggestions. */
  readonly suggested: { readonly entities: readonly ProposedEntity[]; readonly links: readonly LinkRef[] };
  /** People have settled the entities in an earlier pass, so no more are suggested. */
  readonly entitiesSettled: boolean;
  /** What that pass has now. */
  readonly settled: readonly Entity[];
  /** The finished entity pass that the work starts from, or started from. */
  readonly entityPass?: TaskFile;
}

/** Their own file, else people's items in the pre-annotation, else the finished entity pass, else nothing. */
export function startingPoint(task: Task, pass: Pass, annotator: string, onText?: OnText): StartingPoint {
  const own = fileOf(task, pass, annotator);
  // Beginning without the entities that others settled would mean doing their pass again.
  const read = (file: TaskFile): AnaforaDocument =>
    onText?.document(
      file,
      ({ annotations }) => !own && file.annotator !== annotator && peoplesItems(annotations).entities.length > 0,
    ) ?? readAnaforaFile(file.path, pass.schema);
  const finished = own?.progress === 'completed';
  const preFile = finished ? undefined : fileOf(task, pass, MACHINE);
  const pre = preFile && read(preFile);
  const people = peoplesItems(pre?.annotations ?? NO_ANNOTATIONS);
  const entityPass = fileFor(task, { for: 'earlier pass', pass, annotator });

  const earlier = (): AnaforaDocument => {
    if (pre && people.entities.length > 0) return readAnafora(writeAnafora(pre, people), preFile.path, pass.schema);
    return entityPass && !finished ? read(entityPass) : EMPTY_DOCUMENT;
  };
  const settled = earlier();
  const document = own ? read(own) : settled;
  // A file that was begun before the entity pass ended lacks most of that pass's entities. They become suggestions.
  const held = new Set(document.annotations.entities.map(entityKey));
  const missing = settled.annotations.entities.filter((entity) => !held.has(entityKey(entity)));
  const entitiesSettled = missing.length < settled.annotations.entities.length / 2;

  const all = pre?.annotations ?? NO_ANNOTATIONS;
  const offer = (entities: readonly Entity[], source: SuggestionSource): ProposedEntity[] =>
    entities.map(({ type, span, properties }) => ({ type, span, properties, source }));
  // Nothing records which text the machine read.
  const liesOnWords = ({ span }: Entity): boolean => !onText || !cutsWord(span, onText.text);
  const machineMade = entitiesSettled
    ? []
    : all.entities.filter((entity) => isMachineMade(entity) && liesOnWords(entity));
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
    settled: settled.annotations.entities,
    entityPass: people.entities.length > 0 ? undefined : entityPass,
  };
}
