// A brat .ann file as entities and links of a schema.
import { MOST_ANNOTATIONS } from '../anafora/read';
import { isWritableTag } from '../anafora/xml';
import {
  formatId,
  VALUE,
  type Author,
  type Entity,
  type EntityId,
  type Link,
  type Properties,
} from '../annotation/annotations';
import { isSymmetric } from '../annotation/linkTypes';
import { choicesOf, emptyProperties, typeSchema, type Schema } from '../annotation/schema';
import { fitsText, formatSpan, type Span } from '../text/span';
import { parseLines, refusal, type EntityLine, type Line, type Lines, type RelationLine } from './lines';
import { COUNTINGS, cutAtLineEnds, spanReader, wordsOf, type Counting } from './offsets';
import {
  decodeName,
  decodeValue,
  ENTITIES_ONLY,
  parseRelationName,
  relationNamed,
  respell,
  SUGGESTED,
  UNFINISHED,
  WHOLE_SPAN,
  type Relation,
} from './spelling';
import type { BratNote } from './write';

/** Other tools, and earlier exports, say these of a relation in attributes. */
const OF_RELATIONS = ['Kind', 'Type', SUGGESTED];

export interface Reading {
  readonly text: string;
  readonly schema: Schema;
  readonly author: Author;
  /** A corpus's own types, in lower case, with the schema's that they stand for. */
  readonly types?: ReadonlyMap<string, string>;
}

export interface ReadNote extends BratNote {
  readonly counting: Counting;
  /** The lines with what an Anafora file has no place for. */
  readonly unread: number[];
  /** Whether the events of one trigger became several entities. */
  readonly hasSplitTrigger: boolean;
}

/** The first counting by which every span has the words that its line gives. */
function countingOf(entities: readonly EntityLine[], text: string): Counting {
  const plain = (words: string): string => words.replace(/\s+/g, ' ').trim();
  let fewest: EntityLine[] | undefined;
  for (const counting of COUNTINGS) {
    const spanOf = spanReader(text, counting);
    const misfits = entities.filter(({ offsets, words }) => {
      const span = spanOf(offsets);
      if (!fitsText(span, text)) return true;
      return words === undefined ? counting !== COUNTINGS[0] : plain(words) !== plain(wordsOf(span, text));
    });
    if (misfits.length === 0) return counting;
    if (!fewest || misfits.length < fewest.length) fewest = misfits;
  }
  throw refusal(
    (fewest as EntityLine[])[0],
    'has offsets at which the text has other words. Offsets count code points',
  );
}

class Reader {
  readonly entities: Entity[] = [];
  readonly links: Link[] = [];
  readonly suggested = new Set<Entity | Link>();
  readonly unread: Line[] = [];
  /** By the ids of brat's entities and events. */
  private readonly ids = new Map<string, EntityId>();
  private readonly linked = new Set<string>();
  /** The events that a relation joins to another of their own trigger. */
  private readonly linkedTwins: ReadonlySet<string>;

  constructor(
    private readonly lines: Lines,
    private readonly reading: Reading,
  ) {
    const triggers = new Map([...lines.events].flatMap(([trigger, events]) => events.map(({ id }) => [id, trigger])));
    const areTwins = ([a, b]: readonly string[]): boolean => triggers.has(a) && triggers.get(a) === triggers.get(b);
    this.linkedTwins = new Set(lines.relations.flatMap(({ ends }) => (areTwins(ends) ? ends : [])));
  }

  /** An event is the entity of its trigger. Several on one trigger are one entity, unless something tells them apart. */
  addEntity({ id, name }: EntityLine, span: Span): void {
    const { schema, author } = this.reading;
    const type = respell(
      this.mapped(decodeName(name)),
      schema.entities.map((each) => each.type),
    );
    const made = new Map<string, EntityId>();
    for (const event of this.lines.events.get(id)?.map((each) => each.id) ?? [id]) {
      const given = this.attributesOf(event === id ? [id] : [id, event], type);
      const likeness = JSON.stringify([Object.entries(given).sort(), this.linkedTwins.has(event) && event]);
      if (!made.has(likeness)) {
        const { [SUGGESTED]: isSuggested, ...values } = given;
        const properties = { ...emptyProperties(schema, type), ...values };
        const entity = { id: formatId(this.entities.length + 1, 'e', author) as EntityId, type, span, properties };
        this.entities.push(entity);
        made.set(likeness, entity.id);
        if (isSuggested) this.suggested.add(entity);
      }
      for (const each of [id, event]) if (!this.ids.has(each)) this.ids.set(each, made.get(likeness) as EntityId);
    }
  }

  addRelation(line: RelationLine): void {
    const { isReversed, isSuggested, ...relation } = this.relationOf(line);
    const [first, second] = this.endsOf(line);
    const [source, target] = isReversed ? [second, first] : [first, second];
    this.addLink({ ...relation, source, target }, isSuggested);
  }

  /** OVERLAP is not transitive for us, so each pair of a set gets a link. */
  addSet(line: RelationLine): void {
    const { kind, type, isSuggested } = this.relationOf(line);
    if (!isSymmetric(type)) return void this.unread.push(line);
    const ends = [...new Set(this.endsOf(line))];
    if (this.links.length + (ends.length * (ends.length - 1)) / 2 > MOST_ANNOTATIONS)
      throw refusal(line, `has more pairs than the limit of ${MOST_ANNOTATIONS} entities and relations`);
    for (const [i, source] of ends.entries())
      for (const target of ends.slice(i + 1))
        if (!this.linked.has(`${source} ${type} ${target}`) && !this.linked.has(`${target} ${type} ${source}`))
          this.addLink({ kind, type, source, target }, isSuggested);
  }

  requireNothingDangling(): void {
    const { attributes, events, relations } = this.lines;
    const relationIds = new Set(relations.map(({ id }) => id));
    for (const [id, [line]] of [...events, ...attributes])
      if (!this.ids.has(id) && !relationIds.has(id)) throw refusal(line, 'is about something that the file lacks');
  }

  private addLink(ends: Omit<Link, 'id'>, isSuggested: boolean): void {
    const link = { id: formatId(this.links.length + 1, 'r', this.reading.author), ...ends };
    this.links.push(link);
    this.linked.add(`${link.source} ${link.type} ${link.target}`);
    if (isSuggested) this.suggested.add(link);
  }

  private mapped(name: string): string {
    return this.reading.types?.get(name.toLowerCase()) ?? name;
  }

  private relationOf({ id, name: written }: RelationLine): Relation & { isSuggested: boolean } {
    const { schema } = this.reading;
    const { kind, name, ...marks } = parseRelationName(written);
    const named = kind ? { kind, type: name } : relationNamed(this.mapped(name), schema);
    const values = this.attributesOf([id], named.kind, OF_RELATIONS);
    const isSuggested = marks.isSuggested || SUGGESTED in values;
    const typed = !named.type && values.Type ? relationNamed(this.mapped(values.Type), schema) : named;
    return { ...typed, kind: values.Kind ?? named.kind, isSuggested };
  }

  private endsOf(line: RelationLine): EntityId[] {
    const ends = line.ends.flatMap((end) => this.ids.get(end) ?? []);
    if (ends.length < line.ends.length) throw refusal(line, 'links something that is no entity of the file');
    return ends;
  }

  private attributesOf(ids: readonly string[], type: string, only?: readonly string[]): Properties {
    const { schema } = this.reading;
    const names = only ?? [...(typeSchema(schema, type)?.properties ?? []).map(({ name }) => name), VALUE];
    const values = new Map<string, string>();
    for (const line of ids.flatMap((id) => this.lines.attributes.get(id) ?? [])) {
      const name = respell(decodeName(line.name), names);
      const value = respell(decodeValue(line.value), choicesOf(schema, type, name));
      if ((values.get(name) ?? value) !== value) throw refusal(line, 'gives an attribute a second value');
      if (names.includes(name) || (!only && isWritableTag(name))) values.set(name, value);
      else this.unread.push(line);
    }
    return Object.fromEntries(values);
  }
}

export function readBrat(content: string, reading: Reading): ReadNote {
  const { text } = reading;
  const lines = parseLines(content);
  const counting = countingOf(lines.entities, text);
  const spanOf = spanReader(text, counting);
  const ofSpans = lines.notes.filter((note) => note.text.startsWith(WHOLE_SPAN));
  const wholeSpans = new Map(ofSpans.map((note) => [note.about, spanOf(note.text.slice(WHOLE_SPAN.length))]));

  const reader = new Reader(lines, reading);
  for (const line of lines.entities) {
    // The span may have been moved in brat since it was cut.
    const [span, whole] = [spanOf(line.offsets), wholeSpans.get(line.id)];
    const isCut = whole && fitsText(whole, text) && formatSpan(cutAtLineEnds(whole, text)) === formatSpan(span);
    reader.addEntity(line, isCut ? whole : span);
  }
  for (const line of lines.relations) reader.addRelation(line);
  for (const line of lines.sets) reader.addSet(line);
  reader.requireNothingDangling();

  const { entities, links, suggested } = reader;
  const says = (mark: string): boolean => lines.notes.some((note) => note.text === mark);
  const comments = lines.notes.filter(
    (note) => ![UNFINISHED, ENTITIES_ONLY].includes(note.text) && !note.text.startsWith(WHOLE_SPAN),
  );
  const unread = new Set([...lines.others, ...comments, ...reader.unread].map(({ number }) => number));
  return {
    annotations: { entities, links },
    suggested,
    isFinished: !says(UNFINISHED),
    isEntitiesOnly: says(ENTITIES_ONLY),
    counting,
    unread: [...unread].sort((a, b) => a - b),
    hasSplitTrigger: entities.length > lines.entities.length,
  };
}
