// Annotations as a brat .ann file.
import { resolveLinks, type Annotations, type Entity, type Link } from '../annotation/annotations';
import { isId } from '../annotation/pointers';
import type { Schema } from '../annotation/schema';
import { fitsText, formatSpan } from '../text/span';
import type { BratConfiguration } from './configuration';
import { cutAtLineEnds, spanWriter, wordsOf } from './offsets';
import {
  encodeName,
  encodeValue,
  ENTITIES_ONLY,
  formatRelationName,
  SUGGESTED,
  TRUE,
  UNFINISHED,
  WHOLE_SPAN,
} from './spelling';

export interface BratNote {
  readonly annotations: Annotations;
  /** Those of them that nobody confirmed. */
  readonly suggested: ReadonlySet<Entity | Link>;
  readonly isFinished: boolean;
  /** The work is of a pass without links, so the lack of a link says nothing. */
  readonly isEntitiesOnly: boolean;
}

export interface BratFile {
  readonly content: string;
  /** Counts the entities that cover no words, and the links that lack an end. */
  readonly leftOut: number;
  /** Counts the values that were left out for being an entity's id, which would name another after an import. */
  readonly references: number;
}

export function writeBrat(
  { annotations, suggested, isFinished, isEntitiesOnly }: BratNote,
  text: string,
  schema: Schema,
  configuration: BratConfiguration,
): BratFile {
  const offsets = spanWriter(text);
  const lines: string[] = [];
  const counts = { T: 0, R: 0, A: 0, '#': 0 };
  const add = (letter: keyof typeof counts, content: string): string => {
    const id = `${letter}${++counts[letter]}`;
    lines.push(`${id}\t${content}\n`);
    return id;
  };

  const ids = new Map<Entity, string>();
  let references = 0;
  for (const entity of annotations.entities) {
    const parts = fitsText(entity.span, text) ? cutAtLineEnds(entity.span, text) : [];
    if (parts.length === 0 || entity.type === '') continue;
    const type = encodeName(entity.type);
    const id = add('T', `${type} ${offsets(parts)}\t${wordsOf(parts, text)}`);
    ids.set(entity, id);
    configuration.entities.add(type);
    const values = { ...entity.properties, ...(suggested.has(entity) && { [SUGGESTED]: TRUE }) };
    for (const [property, given] of Object.entries(values).filter(([, value]) => value)) {
      const [name, value] = [encodeName(property), encodeValue(given)];
      if (isId(given)) references++;
      else {
        configuration.addAttribute(type, name, value);
        add('A', value === TRUE ? `${name} ${id}` : `${name} ${id} ${value}`);
      }
    }
    if (formatSpan(parts) !== formatSpan(entity.span))
      add('#', `AnnotatorNotes ${id}\t${WHOLE_SPAN}${offsets(entity.span)}`);
  }
  for (const { link, source, target } of resolveLinks(annotations)) {
    if (!ids.has(source) || !ids.has(target)) continue;
    const name = formatRelationName(link, suggested.has(link), schema);
    add('R', `${name} Arg1:${ids.get(source)} Arg2:${ids.get(target)}`);
    configuration.relations.add(formatRelationName(link, false, schema)).add(name);
  }
  if (!isFinished && counts.T > 0) add('#', `AnnotatorNotes T1\t${UNFINISHED}`);
  if (isEntitiesOnly && counts.T > 0) add('#', `AnnotatorNotes T1\t${ENTITIES_ONLY}`);
  const leftOut = annotations.entities.length + annotations.links.length - counts.T - counts.R;
  return { content: lines.join(''), leftOut, references };
}
