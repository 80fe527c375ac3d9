// The last steps of a note's history, kept in the editor's own storage so that they outlast a reload. It is a cache.
import { join } from 'node:path';
import type { Entity, Link } from '../annotation/annotations';
import { typeSchema, type Schema } from '../annotation/schema';
import type { Decisions, Work } from '../annotation/work';
import { formatDecisions } from '../project/decisionsFile';
import { digest, LIMITS, readBytes } from '../storage/files';
import { makeFolder, saveFile } from '../storage/save';
import { NO_STEPS, type Direction, type Steps } from './history';
import type { NoteStore } from './noteStore';

const VERSION = 1;
const MOST_STEPS = 50;

/** Most items are the same in every step, so a step lists their positions in one table. */
interface PackedWork {
  readonly entities: number[];
  readonly links: number[];
  readonly reviewed: number[];
  readonly others: Omit<Decisions, 'reviewed'>;
}

interface Packed extends Record<Direction, PackedWork[]> {
  readonly version: number;
  /** The digest of the files that the steps lead from. */
  readonly files: string;
  readonly items: unknown[];
}

function pathIn(folder: string, { files }: NoteStore): string {
  return join(folder, `${digest(files.inprogress)}.json`);
}

function filesDigest({ saved }: NoteStore): string {
  return digest(saved ? saved.xml + (saved.decisions ? formatDecisions(saved.decisions) : '') : '');
}

/** A value that is none of the schema's choices was typed, and may be about the patient. */
function hasTypedText(schema: Schema, { type, properties }: Entity): boolean {
  const known = typeSchema(schema, type)?.properties ?? [];
  return Object.entries(properties).some(
    ([name, value]) => value !== '' && (known.find((property) => property.name === name)?.input ?? 'text') === 'text',
  );
}

export function keepSteps(folder: string, store: NoteStore, schema: Schema, steps: Steps): void {
  const positions = new Map<object, number>();
  const position = (item: object): number => {
    if (!positions.has(item)) positions.set(item, positions.size);
    return positions.get(item) as number;
  };
  const pack = ({ annotations, decisions: { reviewed, ...others } }: Work): PackedWork => ({
    entities: annotations.entities.map(position),
    links: annotations.links.map(position),
    reviewed: reviewed.map(position),
    others,
  });
  const [undo, redo] = [steps.undo, steps.redo].map((works) => works.slice(-MOST_STEPS).map(pack));
  const items = [...positions.keys()];
  if (items.some((item) => 'properties' in item && hasTypedText(schema, item as Entity))) return;
  const packed: Packed = { version: VERSION, files: filesDigest(store), items, undo, redo };
  try {
    makeFolder(folder);
    saveFile(pathIn(folder, store), JSON.stringify(packed));
  } catch {
    // The work itself is saved. Only Undo after a reload is lost.
  }
}

/** None, if the note's files have changed since. */
export function keptSteps(folder: string, store: NoteStore): Steps {
  try {
    const packed = JSON.parse(readBytes(pathIn(folder, store), LIMITS.xmlBytes).toString()) as Packed;
    if (packed.version !== VERSION || packed.files !== filesDigest(store)) return NO_STEPS;
    const itemsAt = <T>(positions: number[]): T[] => positions.map((position) => packed.items[position] as T);
    const unpack = ({ entities, links, reviewed, others }: PackedWork): Work => ({
      annotations: { entities: itemsAt<Entity>(entities), links: itemsAt<Link>(links) },
      decisions: { ...others, reviewed: itemsAt(reviewed) },
    });
    return { undo: packed.undo.map(unpack), redo: packed.redo.map(unpack) };
  } catch {
    return NO_STEPS;
  }
}
