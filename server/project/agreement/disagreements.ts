// What an adjudicator would have to decide, sorted into kinds.
import {
  compare,
  isAgreed,
  present,
  valuesOf,
  type EntityMatch,
  type LinkMatch,
} from '../../core/adjudication/differences';
import { entityKey, linkKey, type Entity, type ItemKey, type ResolvedLink } from '../../core/annotation/annotations';
import { sayLink } from '../../core/annotation/linkForms';
import { choicesOf } from '../../core/annotation/schema';
import { choiceOf, nameOf } from '../../core/editing/wording';
import { compareSpans, extent, fitsText, formatSpan } from '../../core/text/span';
import type { DoubleNote } from './doubleNotes';

export interface Answer {
  readonly answer: string;
  /** Missing for the annotator who has nothing there. */
  readonly key?: ItemKey;
}

export interface Disagreement {
  readonly note: string;
  readonly path?: string;
  /** Of the entity, or of a link's later end. */
  readonly start: number;
  readonly context?: string;
  /** One for each annotator. */
  readonly sides: readonly Answer[];
}

export interface Disagreements {
  /** It has no words of any note. */
  readonly kind: string;
  readonly count: number;
  /** The first few, or all, in the order of the notes. */
  readonly items: readonly Disagreement[];
}

interface Found {
  readonly kind: string;
  readonly entities: readonly Entity[];
  readonly at: Entity;
  readonly sides: () => Answer[];
}

const NOTHING: Answer = { answer: 'nothing' };
const UNDECIDED = 'undecided';

const either = (options: readonly string[]): string => [...new Set(options)].sort().join(' or ');

function wordsOf(entity: Entity, { text }: DoubleNote): string {
  return text !== undefined && fitsText(entity.span, text) ? `“${nameOf(entity, text)}”` : formatSpan(entity.span);
}

function ofEntities({ kind, sides, names }: EntityMatch, note: DoubleNote, annotators: readonly string[]): Found {
  const entities = present(sides);
  const [{ type }] = entities;
  const valueOf = (entity: Entity, name: string): string => valuesOf(entity, note.schema)[name] || UNDECIDED;
  const kindOf = (): string => {
    if (kind === 'missing') return `${type} that only ${annotators[sides[0] ? 0 : 1]} marked`;
    if (kind === 'type') return either(entities.map((entity) => entity.type));
    if (kind === 'span') return `${type} span`;
    if (names.length > 1 || choicesOf(note.schema, type, names[0]).length === 0)
      return `${type} ${[...names].sort().join(', ')}`;
    return `${type} ${names[0]}: ${either(entities.map((entity) => valueOf(entity, names[0])))}`;
  };
  const answerOf = (entity: Entity): Answer => {
    const values = names.map((name) => `${name} ${valueOf(entity, name)}`);
    return { answer: [`${entity.type} ${wordsOf(entity, note)}`, ...values].join(', '), key: entityKey(entity) };
  };
  return {
    kind: kindOf(),
    entities,
    at: entities[0],
    sides: () => sides.map((side) => (side ? answerOf(side) : NOTHING)),
  };
}

/** `lone` has the entities that only one of the two marked. */
function ofLinks(
  { kind, sides }: LinkMatch,
  note: DoubleNote,
  annotators: readonly string[],
  lone: ReadonlySet<string>,
): Found {
  const links = present(sides);
  const [{ ref, source, target }] = links;
  const kindOf = (): string => {
    const types = links.map(({ link }) => link.type || (link.form ? '' : UNDECIDED));
    const name = `${ref.kind} ${either(types.filter(Boolean))}`.trim();
    if (kind === 'type') return `${name}${types[0] === types[1] ? ', in opposite directions' : ''}`;
    const cause = lone.has(ref.source) || lone.has(ref.target) ? ', to an entity that the other lacks' : '';
    return `${name} that only ${annotators[sides[0] ? 0 : 1]} made${cause}`;
  };
  const answerOf = (side: ResolvedLink): Answer => ({
    answer: sayLink(side.link, wordsOf(side.source, note), wordsOf(side.target, note)),
    key: linkKey(side.ref),
  });
  return {
    kind: kindOf(),
    entities: links.flatMap((link) => [link.source, link.target]),
    at: compareSpans(source.span, target.span) > 0 ? source : target,
    sides: () => sides.map((side) => (side ? answerOf(side) : NOTHING)),
  };
}

function findIn(note: DoubleNote, annotators: readonly string[]): Found[] {
  const { reference, predicted, isCounted = () => true } = note.pair;
  const { entities, links } = compare(reference, predicted, note.schema);
  const lone = new Set(
    entities.flatMap(({ kind, sides }) => (kind === 'missing' ? present(sides).map(entityKey) : [])),
  );
  return [
    ...entities.filter((match) => !isAgreed(match)).map((match) => ofEntities(match, note, annotators)),
    ...links.filter((match) => !isAgreed(match)).map((match) => ofLinks(match, note, annotators, lone)),
  ]
    .filter((found) => found.entities.every(({ span }) => isCounted(span)))
    .sort((a, b) => compareSpans(a.at.span, b.at.span));
}

/** Commonest first. Of each kind, the first `listed` come with their place and words. */
export function listDisagreements(
  notes: readonly DoubleNote[],
  annotators: readonly string[],
  listed: number,
): Disagreements[] {
  const kinds = new Map<string, { kind: string; count: number; items: Disagreement[] }>();
  for (const note of notes) {
    const { task, text } = note;
    for (const { kind, at, sides } of findIn(note, annotators)) {
      const group = kinds.get(kind) ?? { kind, count: 0, items: [] };
      kinds.set(kind, group);
      if (++group.count > listed) continue;
      const place = extent(at.span);
      const context = text !== undefined && fitsText(at.span, text) ? choiceOf(place, text).description : undefined;
      group.items.push({ note: task.label, path: task.notePath, start: place.start, context, sides: sides() });
    }
  }
  return [...kinds.values()].sort((a, b) => b.count - a.count || (a.kind < b.kind ? -1 : 1));
}
