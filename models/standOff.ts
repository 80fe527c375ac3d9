// Labels of public notes, kept without their text; see models/labels/README.md.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import {
  entityKey,
  GOLD,
  resolveLinks,
  withIds,
  type LinkKind,
  type Properties,
} from '../server/core/annotation/annotations';
import type { MarkedNote } from '../server/core/annotation/markup';
import { completeProperties, THYME } from '../server/core/annotation/schema';

export const STAND_OFF_HEADER = { format: 'chronolens-labels', version: 1 };

export interface StandOff {
  readonly note: string;
  readonly sha256: string;
  /** Values that equal the scheme's default are left out. */
  readonly entities: readonly [start: number, end: number, type: string, values: Properties][];
  /** The ends are positions in `entities`. */
  readonly links: readonly [kind: LinkKind, source: number, type: string, target: number][];
}

function sha256Of(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

function nonSpaceOffsets(text: string): number[] {
  return Array.from(text.matchAll(/\S/g), ({ index }) => index);
}

/** Where each character of a copy stands in the original. The two may differ in white space alone. */
function alignCopy({ name, text: copy }: MarkedNote, original: string): Map<number, number> {
  const from = nonSpaceOffsets(copy);
  const to = nonSpaceOffsets(original);
  for (let i = 0; i < Math.max(from.length, to.length); i++) {
    if (copy[from[i]] === original[to[i]]) continue;
    const offset = to[i] ?? original.length;
    const line = original.slice(0, offset).split('\n').length;
    const column = offset - original.slice(0, offset).lastIndexOf('\n');
    throw new Error(`${name}: the marked copy differs from the text at line ${line}, column ${column}`);
  }
  return new Map(from.map((offset, i) => [offset, to[i]]));
}

function withoutDefaults(type: string, properties: Properties): Properties {
  const defaults = completeProperties(THYME, type, {});
  return Object.fromEntries(Object.entries(properties).filter(([name, value]) => value !== defaults[name]));
}

export function toStandOff(marked: MarkedNote, original: string): StandOff {
  const offsets = alignCopy(marked, original);
  const place = (offset: number): number => {
    const found = offsets.get(offset);
    if (found === undefined) throw new Error(`${marked.name}: an entity starts or ends with white space`);
    return found;
  };
  const { entities } = marked.annotations;
  return {
    note: marked.name,
    sha256: sha256Of(original),
    entities: entities.map(({ type, span: [{ start, end }], properties }) => [
      place(start),
      place(end - 1) + 1,
      type,
      withoutDefaults(type, properties),
    ]),
    links: resolveLinks(marked.annotations).map(({ link, source, target }) => [
      link.kind,
      entities.indexOf(source),
      link.type,
      entities.indexOf(target),
    ]),
  };
}

export function fromStandOff({ note, sha256, entities, links }: StandOff, text: string): MarkedNote {
  if (sha256Of(text) !== sha256) throw new Error(`${note} is not the text that was labelled`);
  const mentions = entities.map(([start, end, type, values]) => ({
    type,
    span: [{ start, end }],
    properties: { ...completeProperties(THYME, type, values), ...values },
  }));
  const keys = mentions.map(entityKey);
  const refs = links.map(([kind, source, type, target]) => ({
    kind,
    source: keys[source],
    type,
    target: keys[target],
  }));
  return { name: note, text, annotations: withIds(mentions, refs, { task: basename(note, '.txt'), annotator: GOLD }) };
}
