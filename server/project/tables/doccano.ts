// The spans and relations that doccano exports beside a text, in JSON Lines.
import * as z from 'zod';
import { Refusal } from '../../core/base/refusal';

/** The fields in which annotation tools put labels. */
const LABEL_FIELD = /^(?:labels?|entities|spans|annotations|relations|cats)(?:\.|$)/;

const offset = z.int().nonnegative();
const id = z.union([z.number(), z.string()]);
const Spans = z.array(
  z.union([
    z
      .tuple([offset, offset, z.string().min(1)])
      .transform(([start, end, type]) => ({ id: undefined, start, end, type })),
    z
      .object({ id: id.optional(), start_offset: offset, end_offset: offset, label: z.string().min(1) })
      .transform((span) => ({ id: span.id, start: span.start_offset, end: span.end_offset, type: span.label })),
  ]),
);
const Relations = z.array(z.object({ from_id: id, to_id: id, type: z.string().min(1) }));

export interface DoccanoLabels {
  /** Offsets are in UTF-16 code units. */
  readonly spans: readonly { start: number; end: number; type: string }[];
  /** The ends are indexes of `spans`. */
  readonly relations: readonly { source: number; target: number; type: string }[];
  /** The fields that hold labels of some other kind. */
  readonly unread: readonly string[];
}

export function labelFields(fields: ReadonlyMap<string, unknown>): string[] {
  const hasAny = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== null && value !== '';
  return [...fields].flatMap(([name, value]) => (LABEL_FIELD.test(name) && hasAny(value) ? [name] : []));
}

/**
 * The browser counts an emoji as two, and scripts count it as one; CRLF may count as one too. The file does not say which,
 * so where that matters, the count is taken by which every span starts and ends with a word.
 */
function inUnits(spans: DoccanoLabels['spans'], text: string): DoccanoLabels['spans'] {
  const readings = [/[^]/g, /[^]/gu, /\r\n|[^]/g, /\r\n|[^]/gu].flatMap((character) => {
    const units = [...[...text.matchAll(character)].map(({ index }) => index), text.length];
    if (spans.some(({ start, end }) => start >= end || end >= units.length)) return [];
    return [spans.map(({ start, end, type }) => ({ start: units[start], end: units[end], type }))];
  });
  const distinct = [...new Map(readings.map((reading) => [JSON.stringify(reading), reading])).values()];
  const isInWord = (at: number): boolean => /^[\p{L}\p{N}]{2}$/u.test(text.slice(Math.max(at - 1, 0), at + 1));
  const isWords = ({ start, end }: { start: number; end: number }): boolean =>
    !isInWord(start) && !isInWord(end) && !/^\s|\s$/.test(text.slice(start, end));
  const fitting = distinct.length > 1 ? distinct.filter((reading) => reading.every(isWords)) : distinct;
  if (fitting.length === 1) return fitting[0];
  throw new Refusal(
    distinct.length > 1 ? 'it is not clear how they count emoji or line ends' : 'one lies outside the text',
  );
}

/** A refusal's message says, in a clause, why they cannot be taken. */
export function readDoccano(fields: ReadonlyMap<string, unknown>, text: string): DoccanoLabels {
  const names = labelFields(fields);
  const source = ['entities', 'label', 'labels'].find(
    (name) => names.includes(name) && Spans.safeParse(fields.get(name)).success,
  );
  if (!source) return { spans: [], relations: [], unread: names };
  const spans = Spans.parse(fields.get(source));
  const relations = Relations.safeParse(fields.get('relations')).data;
  const indexOf = (end: z.infer<typeof id>): number => {
    const index = spans.findIndex((span) => span.id === end);
    if (index < 0) throw new Refusal('a relation names a span that the line lacks');
    return index;
  };
  return {
    spans: inUnits(spans, text),
    relations: (relations ?? []).map(({ from_id, to_id, type }) => ({
      source: indexOf(from_id),
      target: indexOf(to_id),
      type,
    })),
    unread: names.filter((name) => name !== source && !(name === 'relations' && relations)),
  };
}
