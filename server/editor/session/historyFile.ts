// The last steps of a note's history, kept in the editor's own storage so that they outlast a reload. It is a cache.
import { join } from 'node:path';
import { parseEntityKey, type Entity, type EntityKey, type Link } from '../../core/annotation/annotations';
import { typeSchema, type Schema } from '../../core/annotation/schema';
import type { Decisions, Work } from '../../core/annotation/work';
import { formatDecisions } from '../../project/work/decisionsFile';
import { OWNER_ONLY } from '../../storage/access';
import { digest, LIMITS, readBytes } from '../../storage/files';
import { makeFolder, saveFiles } from '../../storage/save';
import { NO_STEPS, type Direction, type Steps } from './history';
import type { NoteStore } from './noteStore';

const VERSION = 2;
const MOST_STEPS = 50;

/** Most items are the same in every step, so a step lists their positions in one table. */
interface PackedWork {
  readonly entities: number[];
  readonly links: number[];
  readonly reviewed: number[];
  readonly guesses: number[];
  readonly others: Omit<Decisions, 'reviewed' | 'guesses' | 'remarks' | 'dated'>;
}

type Guessed = Pick<Entity, 'type' | 'properties'> & { readonly key: string };

interface Packed extends Record<Direction, PackedWork[]> {
  readonly version: number;
  /** The digest of the files that the steps lead from. */
  readonly files: string;
  readonly items: object[];
}

function pathIn(folder: string, { files }: NoteStore): string {
  return join(folder, `${digest(files.inprogress)}.json`);
}

function filesDigest({ saved }: NoteStore): string {
  return digest(saved ? saved.xml + (saved.decisions ? formatDecisions(saved.decisions) : '') : '');
}

/** The names of its values that are none of the schema's choices. Such a value is a date or free text, and is about the patient. */
function typedNames(schema: Schema, { type, properties }: Pick<Entity, 'type' | 'properties'>): string[] {
  const known = typeSchema(schema, type)?.properties ?? [];
  return Object.keys(properties).filter(
    (name) => properties[name] !== '' && (known.find((property) => property.name === name)?.input ?? 'text') === 'text',
  );
}

function guessedItems({ guesses }: Pick<Decisions, 'guesses'>): Guessed[] {
  return Object.entries(guesses).map(([key, properties]) => ({
    key,
    type: parseEntityKey(key as EntityKey).type,
    properties,
  }));
}

function typedValues(schema: Schema, { annotations, decisions }: Work): string[] {
  const values = [...annotations.entities, ...guessedItems(decisions)].flatMap((entity) =>
    typedNames(schema, entity).map((name) => entity.properties[name]),
  );
  return [...new Set(values)].sort();
}

function mapTyped(schema: Schema, item: object, change: (value: string) => string): object {
  if (!('properties' in item)) return item;
  const { properties } = item as Entity;
  const changed = typedNames(schema, item as Entity).map((name) => [name, change(properties[name])] as const);
  return { ...item, properties: { ...properties, ...Object.fromEntries(changed) } };
}

/**
 * Nothing that a person typed is written here. A typed value is kept as its position among those of the saved work, and the
 * history ends at a step that has another, other remarks, or another date.
 */
export function keepSteps(folder: string, store: NoteStore, schema: Schema, saved: Work, steps: Steps): void {
  const typed = new Map(typedValues(schema, saved).map((value, i) => [value, String(i)]));
  const keepable = (works: readonly Work[]): Work[] => {
    const last = works.slice(-MOST_STEPS);
    const isKeepable = (work: Work): boolean =>
      JSON.stringify(work.decisions.remarks) === JSON.stringify(saved.decisions.remarks) &&
      (!work.decisions.dated || JSON.stringify(work.decisions.dated) === JSON.stringify(saved.decisions.dated)) &&
      typedValues(schema, work).every((value) => typed.has(value));
    return last.slice(last.findLastIndex((work) => !isKeepable(work)) + 1);
  };
  const positions = new Map<object, number>();
  const position = (item: object): number => {
    if (!positions.has(item)) positions.set(item, positions.size);
    return positions.get(item) as number;
  };
  const pack = ({ annotations, decisions: { reviewed, guesses, ...others } }: Work): PackedWork => ({
    entities: annotations.entities.map(position),
    links: annotations.links.map(position),
    reviewed: reviewed.map(position),
    guesses: guessedItems({ guesses }).map(position),
    others: { ...others, remarks: undefined, dated: undefined } as PackedWork['others'],
  });
  const [undo, redo] = [steps.undo, steps.redo].map((works) => keepable(works).map(pack));
  const items = [...positions.keys()].map((item) => mapTyped(schema, item, (value) => typed.get(value) ?? ''));
  const packed: Packed = { version: VERSION, files: filesDigest(store), items, undo, redo };
  try {
    makeFolder(folder);
    saveFiles([{ path: pathIn(folder, store), content: JSON.stringify(packed), access: OWNER_ONLY }]);
  } catch {
    // The work itself is saved. Only Undo after a reload is lost.
  }
}

/** None, if the note's files have changed since. */
export function keptSteps(folder: string, store: NoteStore, schema: Schema): Steps {
  try {
    const packed = JSON.parse(readBytes(pathIn(folder, store), LIMITS.xmlBytes).toString()) as Packed;
    if (packed.version !== VERSION || packed.files !== filesDigest(store)) return NO_STEPS;
    const typed = typedValues(schema, store.initial);
    const items = packed.items.map((item) => mapTyped(schema, item, (position) => typed[Number(position)]));
    const itemsAt = <T>(positions: number[]): T[] => positions.map((position) => items[position] as T);
    const { remarks, dated } = store.initial.decisions;
    const unpack = ({ entities, links, reviewed, guesses, others }: PackedWork): Work => ({
      annotations: { entities: itemsAt<Entity>(entities), links: itemsAt<Link>(links) },
      decisions: {
        ...others,
        reviewed: itemsAt(reviewed),
        guesses: Object.fromEntries(itemsAt<Guessed>(guesses).map(({ key, properties }) => [key, properties])),
        remarks,
        dated,
      },
    });
    return { undo: packed.undo.map(unpack), redo: packed.redo.map(unpack) };
  } catch {
    return NO_STEPS;
  }
}
