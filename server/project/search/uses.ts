// How some words were labelled at each place where they stand in one note.
import { idNumber, VALUE, type Properties } from '../../core/annotation/annotations';
import { mapValues, pointedIds } from '../../core/annotation/pointers';
import { linkWords } from '../../core/editing/wording';
import { spanText, type Range, type Span } from '../../core/text/span';
import type { FileLabels } from './fileLabels';

const CONTEXT_CHARACTERS = 40;
export const UNMARKED = 'left unmarked';
export const UNREVIEWED = 'not reviewed';

export interface UsedLink {
  readonly kind: string;
  readonly type: string;
  /** The words of its ends. */
  readonly source: string;
  readonly target: string;
}

export interface UsedEntity {
  readonly type: string;
  readonly span: Span;
  readonly text: string;
  /** Those that differ from their default, and a time's class. */
  readonly properties: Properties;
  readonly links: readonly UsedLink[];
}

export interface Use extends Range {
  readonly before: string;
  readonly text: string;
  readonly after: string;
  /** The types and values, by which like uses are counted together. */
  readonly label: string;
  /** Those that overlap the words. */
  readonly entities: readonly UsedEntity[];
}

function oneLine(text: string): string {
  return /[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, ' ') : text;
}

/** Whole words, unless one is longer than the room. */
function contextOf({ start, end }: Range, text: string): Pick<Use, 'before' | 'text' | 'after'> {
  const before = oneLine(text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start));
  const after = oneLine(text.slice(end, end + CONTEXT_CHARACTERS));
  const isCut = end + CONTEXT_CHARACTERS < text.length && after.includes(' ');
  return {
    before: start > CONTEXT_CHARACTERS ? before.slice(before.indexOf(' ') + 1) : before,
    text: oneLine(text.slice(start, end)),
    after: isCut ? after.slice(0, after.lastIndexOf(' ')) : after.trimEnd(),
  };
}

function spanOf(entity: number, { ranges }: FileLabels): Range[] {
  const span: Range[] = [];
  for (let i = 0; i < ranges.length; i += 3)
    if (ranges[i] === entity) span.push({ start: ranges[i + 1], end: ranges[i + 2] });
  return span;
}

function entitiesOver({ start, end }: Range, { ranges }: FileLabels): number[] {
  const found: number[] = [];
  for (let i = 0; i < ranges.length; i += 3)
    if (ranges[i + 1] < end && start < ranges[i + 2] && !found.includes(ranges[i])) found.push(ranges[i]);
  return found;
}

function usedEntity(entity: number, labels: FileLabels, text: string): UsedEntity {
  const wordsOf = (index: number): string => spanText(spanOf(index, labels), text);
  const [type, values] = labels.kinds[labels.entities[entity]];
  const properties = mapValues(values, (value) => pointedIds(value).map(idNumber).map(wordsOf).join('; ') || value);
  const links: UsedLink[] = [];
  for (let i = 0; i < labels.links.length; i += 3) {
    const [source, target] = [labels.links[i], labels.links[i + 2]];
    if (source !== entity && target !== entity) continue;
    const [kind, linkType] = labels.linkKinds[labels.links[i + 1]];
    links.push({ kind, type: linkType, source: wordsOf(source), target: wordsOf(target) });
  }
  return { type, span: spanOf(entity, labels), text: wordsOf(entity), properties, links };
}

/** It has the entity's words where they are more or fewer than those that were sought. A time's value differs by note. */
function labelOf({ type, text, properties }: UsedEntity, sought: string): string {
  const values = Object.keys(properties).filter((name) => name !== VALUE);
  return [text === sought ? type : `${type} “${text.toLowerCase()}”`, ...values.map((name) => properties[name])].join(
    ' · ',
  );
}

export function useAt(range: Range, text: string, labels: FileLabels): Use {
  const entities = entitiesOver(range, labels)
    .map((entity) => usedEntity(entity, labels, text))
    .sort((a, b) => a.span[0].start - b.span[0].start);
  const { before, text: words, after } = contextOf(range, text);
  const isReviewed = (offset: number): boolean =>
    labels.reviewed.some(({ start, end }) => start <= offset && offset < end);
  const unmarked = isReviewed(range.start) && isReviewed(range.end - 1) ? UNMARKED : UNREVIEWED;
  const label = entities.length > 0 ? entities.map((entity) => labelOf(entity, words)).join(' + ') : unmarked;
  return { start: range.start, end: range.end, before, text: words, after, label, entities };
}

/** What its label leaves out: the values of times, and links. */
export function detailsOf({ entities }: Use): string {
  if (entities.length === 0) return '';
  const details = entities.flatMap(({ properties, links }) => [
    ...(properties[VALUE] ? [properties[VALUE]] : []),
    ...links.map((link) => `${link.source} ${linkWords(link)} ${link.target}`),
  ]);
  return [...new Set(details)].join('; ');
}

export function inContext({ before, text, after }: Use): string {
  return `${before}‹${text}›${after}`;
}
