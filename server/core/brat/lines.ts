// The lines of a brat .ann file, by kind: https://brat.nlplab.org/standoff.html. Messages name lines, never their words.
import { addTo } from '../base/collections';
import { Refusal } from '../base/refusal';
import { TRUE } from './spelling';

const OFFSETS = String.raw`\d+ \d+(?:; ?\d+ \d+)*`;
const ENTITY = new RegExp(String.raw`^(T\S+)\s+(\S+) (${OFFSETS})(?:\s(.*))?$`, 's');
const RELATION = /^(R\S+)\s+(\S+) ([^\s:]+):(\S+) [^\s:]+:(\S+)$/;
const SET = /^\*\s+(\S+)\s+(.+)$/;
const EVENT = /^(E\S+)\s+\S+:(\S+)(.*)$/;
const ATTRIBUTE = /^[AM]\S+\s+(\S+) (\S+)(?: (.+))?$/;
const NOTE = /^#\S*\s+\S+ (\S+)\t(.*)$/;
const OTHER = /^(?:#|N\S+\s+\S+ \S+ \S+:)/;

export interface Line {
  readonly number: number;
}

export interface EntityLine extends Line {
  readonly id: string;
  readonly name: string;
  readonly offsets: string;
  readonly words?: string;
}

export interface RelationLine extends Line {
  readonly id: string;
  readonly name: string;
  readonly ends: readonly string[];
}

export interface Lines {
  readonly entities: EntityLine[];
  readonly relations: RelationLine[];
  /** How brat stores a relation that is symmetric and transitive: it holds between any two of the ends. */
  readonly sets: RelationLine[];
  /** By their trigger. */
  readonly events: Map<string, (Line & { id: string })[]>;
  /** By the id that they are about. */
  readonly attributes: Map<string, (Line & { name: string; value: string })[]>;
  readonly notes: (Line & { about: string; text: string })[];
  /** Those that say something besides, such as a normalization or an event's arguments. */
  readonly others: Line[];
}

export function refusal({ number }: Line, fault: string): Refusal {
  return new Refusal(`Line ${number} ${fault}.`);
}

export function parseLines(content: string): Lines {
  const lines: Lines = {
    entities: [],
    relations: [],
    sets: [],
    events: new Map(),
    attributes: new Map(),
    notes: [],
    others: [],
  };
  const ids = new Set<string>();
  for (const [index, written] of content.split(/\r\n?|\n/).entries()) {
    const [number, line] = [index + 1, written.trim()];
    const unique = (id: string): string => {
      if (ids.has(id)) throw refusal({ number }, 'has the id of an earlier line');
      ids.add(id);
      return id;
    };
    let match: RegExpExecArray | null;
    if ((match = ENTITY.exec(line))) {
      const [, id, name, offsets, words] = match;
      lines.entities.push({ number, id: unique(id), name, offsets, words });
    } else if ((match = RELATION.exec(line))) {
      const [, id, name, role, ...ends] = match;
      lines.relations.push({ number, id, name, ends: /^(?:Arg2|Target)$/i.test(role) ? ends.reverse() : ends });
    } else if ((match = SET.exec(line))) {
      lines.sets.push({ number, id: '*', name: match[1], ends: match[2].split(/\s+/) });
    } else if ((match = EVENT.exec(line))) {
      addTo(lines.events, match[2], { number, id: unique(match[1]) });
      if (match[3]) lines.others.push({ number });
    } else if ((match = ATTRIBUTE.exec(line))) {
      addTo(lines.attributes, match[2], { number, name: match[1], value: match[3] ?? TRUE });
    } else if ((match = NOTE.exec(line))) lines.notes.push({ number, about: match[1], text: match[2] });
    else if (OTHER.test(line)) lines.others.push({ number });
    else if (line !== '') throw refusal({ number }, "is not in brat's standoff format");
  }
  return lines;
}
