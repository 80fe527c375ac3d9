// Annotations as a brat .ann file, and the annotation.conf that lets brat show them.
import { resolveLinks, type Annotations, type Entity, type Link } from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import { fitsText, formatSpan, type Span } from '../text/span';
import {
  CodePoints,
  cutAtLineEnds,
  encodeName,
  KIND,
  kindOfType,
  SUGGESTED,
  TRUE,
  UNFINISHED,
  WHOLE_SPAN,
  wordsOf,
} from './spelling';

export interface BratNote {
  readonly annotations: Annotations;
  /** Those of them that nobody confirmed. */
  readonly suggested: ReadonlySet<Entity | Link>;
  readonly isFinished: boolean;
}

/** The names that the files of a folder use. */
export class BratConfiguration {
  readonly entities = new Set<string>();
  readonly relations = new Set<string>();
  private readonly attributes = new Map<string, Set<string>>();

  addAttribute(name: string, value: string): void {
    this.attributes.set(name, (this.attributes.get(name) ?? new Set<string>()).add(value));
  }

  /** So that what nobody has used yet can be chosen too. */
  addSchema({ entities, relations }: Schema): void {
    for (const { type, properties } of entities) {
      this.entities.add(encodeName(type));
      for (const { name, choices } of properties)
        for (const choice of choices.filter(Boolean)) this.addAttribute(name, encodeName(choice));
    }
    for (const { name, choices } of relations.flatMap(({ properties }) => properties))
      if (name === 'Type') for (const choice of choices.filter(Boolean)) this.relations.add(encodeName(choice));
  }

  toString(): string {
    const attributes = [...this.attributes].map(([name, values]) =>
      values.size === 1 && values.has(TRUE)
        ? `${name}\tArg:<ANY>`
        : `${name}\tArg:<ANY>, Value:${[...values].join('|')}`,
    );
    return [
      '[entities]',
      ...this.entities,
      '[relations]',
      ...[...this.relations].map((name) => `${name}\tArg1:<ENTITY>, Arg2:<ENTITY>`),
      '<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>',
      '[events]',
      '[attributes]',
      ...attributes,
      '',
    ].join('\n');
  }
}

/** `leftOut` counts the entities that cover no words, and the links that lack an end. */
export function writeBrat(
  { annotations, suggested, isFinished }: BratNote,
  text: string,
  schema: Schema,
  configuration: BratConfiguration,
): { content: string; leftOut: number } {
  const points = new CodePoints(text);
  const offsets = (span: Span): string =>
    span.map(({ start, end }) => `${points.fromUnits(start)} ${points.fromUnits(end)}`).join(';');
  const lines: string[] = [];
  const counts = { T: 0, R: 0, A: 0, '#': 0 };
  const add = (letter: keyof typeof counts, content: string): string => {
    const id = `${letter}${++counts[letter]}`;
    lines.push(`${id}\t${content}\n`);
    return id;
  };
  const addAttribute = (id: string, name: string, value: string): void => {
    configuration.addAttribute(name, encodeName(value));
    add('A', value === TRUE ? `${name} ${id}` : `${name} ${id} ${encodeName(value)}`);
  };

  const ids = new Map<Entity, string>();
  for (const entity of annotations.entities) {
    const parts = fitsText(entity.span, text) ? cutAtLineEnds(entity.span, text) : [];
    if (parts.length === 0 || entity.type === '') continue;
    const id = add('T', `${encodeName(entity.type)} ${offsets(parts)}\t${wordsOf(parts, text)}`);
    ids.set(entity, id);
    configuration.entities.add(encodeName(entity.type));
    for (const [name, value] of Object.entries(entity.properties)) if (value) addAttribute(id, name, value);
    if (suggested.has(entity)) addAttribute(id, SUGGESTED, TRUE);
    if (formatSpan(parts) !== formatSpan(entity.span))
      add('#', `AnnotatorNotes ${id}\t${WHOLE_SPAN}${offsets(entity.span)}`);
  }
  for (const { link, source, target } of resolveLinks(annotations)) {
    if (!ids.has(source) || !ids.has(target)) continue;
    const type = link.type || link.kind;
    const id = add('R', `${encodeName(type)} Arg1:${ids.get(source)} Arg2:${ids.get(target)}`);
    configuration.relations.add(encodeName(type));
    if (kindOfType(type, schema) !== link.kind) addAttribute(id, KIND, link.kind);
    if (suggested.has(link)) addAttribute(id, SUGGESTED, TRUE);
  }
  if (!isFinished && counts.T > 0) add('#', `AnnotatorNotes T1\t${UNFINISHED}`);
  const leftOut = annotations.entities.length + annotations.links.length - counts.T - counts.R;
  return { content: lines.join(''), leftOut };
}
