// A brat .ann file: https://brat.nlplab.org/standoff.html. Messages name its lines, and never their words.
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
import { choicesOf, emptyProperties, linkKinds, typeSchema, type Schema } from '../annotation/schema';
import { addTo } from '../base/collections';
import { Refusal } from '../base/refusal';
import { fitsText, formatSpan, type Span } from '../text/span';
import {
  CodePoints,
  cutAtLineEnds,
  decodeName,
  KIND,
  kindOfType,
  SUGGESTED,
  TRUE,
  UNFINISHED,
  WHOLE_SPAN,
  wordsOf,
} from './spelling';
import type { BratNote } from './write';

const OFFSETS = String.raw`\d+ \d+(?:; ?\d+ \d+)*`;
const ENTITY = new RegExp(String.raw`^(T\S+)\s+(\S+) (${OFFSETS})(?:\s(.*))?$`, 's');
const RELATION = /^(R\S+)\s+(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)$/;
const EVENT = /^(E\S+)\s+\S+:(\S+)(.*)$/;
const ATTRIBUTE = /^[AM]\S+\s+(\S+) (\S+)(?: (.+))?$/;
const NOTE = /^#\S*\s+\S+ (\S+)\t(.*)$/;

interface Line {
  readonly number: number;
  readonly content: string;
}

function refusal({ number }: Line, fault: string): Refusal {
  return new Refusal(`Line ${number} ${fault}.`);
}

/** The schema's spelling, whatever the case. */
function respell(written: string, known: readonly string[]): string {
  const name = decodeName(written);
  return known.includes(name) ? name : (known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
}

class Reader {
  readonly suggested = new Set<Entity | Link>();
  readonly unread: number[] = [];
  isFinished = true;
  private readonly points: CodePoints;
  private readonly entityLines: [Line, RegExpExecArray][] = [];
  private readonly relationLines: [Line, RegExpExecArray][] = [];
  /** An event stands for the entity that is its trigger. */
  private readonly triggers = new Map<string, string>();
  /** Both by the id that they are about. */
  private readonly attributes = new Map<string, { line: Line; name: string; value: string }[]>();
  private readonly wholeSpans = new Map<string, Span>();
  private readonly ids = new Map<string, EntityId>();

  constructor(
    lines: readonly Line[],
    private readonly text: string,
    private readonly schema: Schema,
    private readonly author: Author,
  ) {
    this.points = new CodePoints(text);
    for (const { content } of lines) {
      const event = EVENT.exec(content);
      if (event) this.triggers.set(event[1], event[2]);
    }
    for (const line of lines) this.sort(line);
  }

  entities(): Entity[] {
    const types = this.schema.entities.map(({ type }) => type);
    return this.entityLines.map(([line, [, id, name, offsets, words]], i) => {
      if (this.ids.has(id)) throw refusal(line, 'has the id of an earlier line');
      const type = respell(name, types);
      const { [SUGGESTED]: isSuggested, ...values } = this.takeAttributes(id, type);
      const entity = {
        id: formatId(i + 1, 'e', this.author) as EntityId,
        type,
        span: this.spanOf(line, id, offsets, words),
        properties: { ...emptyProperties(this.schema, type), ...values },
      };
      this.ids.set(id, entity.id);
      if (isSuggested) this.suggested.add(entity);
      return entity;
    });
  }

  links(): Link[] {
    const kinds = linkKinds(this.schema);
    const names = kinds.flatMap((kind) => [kind, ...choicesOf(this.schema, kind, 'Type')]);
    return this.relationLines.map(([line, [, id, written, role, first, , second]], i) => {
      const ends = /^(?:Arg2|Target)$/i.test(role) ? [second, first] : [first, second];
      const [source, target] = ends.map((end) => this.ids.get(this.triggers.get(end) ?? end));
      if (!source || !target) throw refusal(line, 'links something that is no entity of the file');
      const name = respell(written, names);
      const values = this.takeAttributes(id, name, [KIND, 'Type', SUGGESTED]);
      const kind = values[KIND] ?? kindOfType(name, this.schema);
      const type = name === kind ? (values.Type ?? '') : name;
      const link = { id: formatId(i + 1, 'r', this.author), kind, source, type, target };
      if (values[SUGGESTED]) this.suggested.add(link);
      return link;
    });
  }

  /** Once the entities and links have taken theirs. */
  requireNoAttributeLeft(): void {
    for (const [{ line }] of this.attributes.values()) throw refusal(line, 'is about something that the file lacks');
  }

  private sort(line: Line): void {
    const { content, number } = line;
    let match: RegExpExecArray | null;
    if ((match = ENTITY.exec(content))) this.entityLines.push([line, match]);
    else if ((match = RELATION.exec(content))) this.relationLines.push([line, match]);
    else if ((match = ATTRIBUTE.exec(content)))
      addTo(this.attributes, this.triggers.get(match[2]) ?? match[2], {
        line,
        name: match[1],
        value: match[3] ?? TRUE,
      });
    else if ((match = EVENT.exec(content))) this.unread.push(...(match[3] ? [number] : []));
    else if ((match = NOTE.exec(content))?.[2] === UNFINISHED) this.isFinished = false;
    else if (match?.[2].startsWith(WHOLE_SPAN))
      this.wholeSpans.set(match[1], this.inUnits(match[2].slice(WHOLE_SPAN.length)));
    else if (/^(?:#|\*\s|N\S+\s+\S+ \S+ \S+:)/.test(content)) this.unread.push(number);
    else throw refusal(line, "is not in brat's standoff format");
  }

  private inUnits(offsets: string): Span {
    return offsets.split(';').map((part) => {
      const [start, end] = part.trim().split(' ');
      return { start: this.points.toUnits(Number(start)), end: this.points.toUnits(Number(end)) };
    });
  }

  private spanOf(line: Line, id: string, offsets: string, words: string | undefined): Span {
    const span = this.inUnits(offsets);
    const plain = (some: string): string => some.replace(/\s+/g, ' ').trim();
    if (!fitsText(span, this.text) || (words !== undefined && plain(words) !== plain(wordsOf(span, this.text))))
      throw refusal(
        line,
        'has offsets at which the text has other words. Offsets count code points, with CR and a byte order mark',
      );
    // The span may have been moved in brat since it was cut.
    const whole = this.wholeSpans.get(id);
    return whole && formatSpan(cutAtLineEnds(whole, this.text)) === formatSpan(span) ? whole : span;
  }

  private takeAttributes(id: string, type: string, only?: readonly string[]): Properties {
    const names = [...(typeSchema(this.schema, type)?.properties ?? []).map(({ name }) => name), VALUE];
    const values = new Map<string, string>();
    for (const { line, ...written } of this.attributes.get(id) ?? []) {
      const name = respell(written.name, only ?? names);
      const value = respell(written.value, choicesOf(this.schema, type, name));
      if ((values.get(name) ?? value) !== value) throw refusal(line, 'gives an attribute a second value');
      if (only ? only.includes(name) : names.includes(name) || isWritableTag(name)) values.set(name, value);
      else this.unread.push(line.number);
    }
    this.attributes.delete(id);
    return Object.fromEntries(values);
  }
}

/** `unread` are the lines with what an Anafora file has no place for. */
export function readBrat(
  content: string,
  text: string,
  schema: Schema,
  author: Author,
): BratNote & { unread: number[] } {
  const lines = content
    .split(/\r\n?|\n/)
    .map((line, i) => ({ number: i + 1, content: line.trim() }))
    .filter((line) => line.content !== '');
  const reader = new Reader(lines, text, schema, author);
  const annotations = { entities: reader.entities(), links: reader.links() };
  reader.requireNoAttributeLeft();
  const { suggested, isFinished, unread } = reader;
  return { annotations, suggested, isFinished, unread: unread.sort((a, b) => a - b) };
}
