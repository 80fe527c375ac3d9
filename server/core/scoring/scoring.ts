// The measures of Clinical TempEval, counted as anaforatools counts them.
import { resolveLinks, type Annotations, type Entity, type LinkKind } from '../annotation/annotations';
import { Closure } from '../annotation/closure';
import { POINT_RELATIONS, pointRelations, type Ends } from '../annotation/linkTypes';
import { sentenceAt } from '../text/sentences';
import { extent, formatSpan, parseSpan, type Range, type Span } from '../text/span';

export interface Counts {
  reference: number;
  predicted: number;
  precisionCorrect: number;
  recallCorrect: number;
}

export interface Score extends Partial<Pick<Counts, 'precisionCorrect' | 'recallCorrect'>> {
  reference: number;
  predicted: number;
  correct?: number;
  precision: number;
  recall: number;
  f1: number;
}

export interface NotePair {
  readonly name: string;
  readonly reference: Annotations;
  readonly predicted: Annotations;
  /** Whether an entity there counts, and a link that ends there. A link that does not count still implies others. */
  readonly isCounted?: (span: Span) => boolean;
}

type LinkTest = (link: Ends) => boolean;

function hasCountedEnds({ isCounted }: NotePair): LinkTest {
  return ({ source, target }) => !isCounted || (isCounted(parseSpan(source)) && isCounted(parseSpan(target)));
}

export function countedEntities({ isCounted }: NotePair, { entities }: Annotations): readonly Entity[] {
  return isCounted ? entities.filter(({ span }) => isCounted(span)) : entities;
}

function countExact(reference: string[], predicted: string[]): Counts {
  const [wanted, found] = [new Set(reference), new Set(predicted)];
  const correct = [...found].filter((key) => wanted.has(key)).length;
  return { reference: wanted.size, predicted: found.size, precisionCorrect: correct, recallCorrect: correct };
}

/** Links that say the same of the same points, such as an OVERLAP and its reverse, count once. */
function distinct(links: readonly Ends[]): Ends[] {
  const meaning = (link: Ends): string => {
    const relations = pointRelations(link).flatMap(([a, r, b]) => (r === '=' ? [a + r + b, b + r + a] : [a + r + b]));
    return [...new Set([...relations, `s${link.source}<e${link.source}`, `s${link.target}<e${link.target}`])]
      .sort()
      .join(' ');
  };
  return [
    ...new Map(links.filter(({ type }) => POINT_RELATIONS.has(type)).map((link) => [meaning(link), link])).values(),
  ];
}

function countWithClosure(reference: readonly Ends[], predicted: readonly Ends[], counts: LinkTest): Counts {
  const [wanted, found] = [distinct(reference), distinct(predicted)];
  const implied = (links: Ends[], by: Ends[]): number => {
    const closure = new Closure(by);
    return links.filter((link) => counts(link) && closure.has(link)).length;
  };
  return {
    reference: wanted.filter(counts).length,
    predicted: found.filter(counts).length,
    precisionCorrect: implied(found, wanted),
    recallCorrect: implied(wanted, found),
  };
}

/** Links keyed by the spans of their ends: ids and entity types do not count. */
function linksOf(annotations: Annotations, type?: string, kind: LinkKind = 'TLINK'): Ends[] {
  return resolveLinks(annotations)
    .filter(({ link }) => link.kind === kind && (type === undefined || link.type === type))
    .map(({ link, source, target }) => ({
      source: formatSpan(source.span),
      type: link.type,
      target: formatSpan(target.span),
    }));
}

export function countEntities(note: NotePair, type: string, property?: string): Counts {
  const key = (entity: Entity): string => `${formatSpan(entity.span)} ${property ? entity.properties[property] : ''}`;
  const keys = (annotations: Annotations): string[] =>
    countedEntities(note, annotations)
      .filter((entity) => entity.type === type)
      .map(key);
  return countExact(keys(note.reference), keys(note.predicted));
}

export function sumCounts(counts: readonly Counts[]): Counts {
  const sum = (field: keyof Counts): number => counts.reduce((total, count) => total + count[field], 0);
  return {
    reference: sum('reference'),
    predicted: sum('predicted'),
    precisionCorrect: sum('precisionCorrect'),
    recallCorrect: sum('recallCorrect'),
  };
}

export function toScore(counts: Counts): Score {
  const precision = counts.predicted === 0 ? 1 : counts.precisionCorrect / counts.predicted;
  const recall = counts.reference === 0 ? 1 : counts.recallCorrect / counts.reference;
  return {
    ...counts,
    precision,
    recall,
    f1: precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall),
  };
}

function exactScore(counts: readonly Counts[]): Score {
  const { reference, predicted, precisionCorrect: correct, precision, recall, f1 } = toScore(sumCounts(counts));
  return { reference, predicted, correct, precision, recall, f1 };
}

/** One link type without closure. A symmetric type should be scored with `scoreLinks`. */
export function countLinksExactly(note: NotePair, type: string, kind?: LinkKind): Counts {
  const keys = (annotations: Annotations): string[] =>
    linksOf(annotations, type, kind)
      .filter(hasCountedEnds(note))
      .map(({ source, target }) => `${source} ${target}`);
  return countExact(keys(note.reference), keys(note.predicted));
}

export function scoreLinksExactly(notes: readonly NotePair[], type: string, kind?: LinkKind): Score {
  return exactScore(notes.map((note) => countLinksExactly(note, type, kind)));
}

/** Filters to the type first, then closes. Without a type, all TLINKs close together. */
export function countLinks(note: NotePair, type?: string, counts: LinkTest = hasCountedEnds(note)): Counts {
  return countWithClosure(linksOf(note.reference, type), linksOf(note.predicted, type), counts);
}

export function scoreLinks(notes: readonly NotePair[], type?: string): Score {
  return toScore(sumCounts(notes.map((note) => countLinks(note, type))));
}

export function scoreEntities(notes: readonly NotePair[], type: string, property?: string): Score {
  return exactScore(notes.map((note) => countEntities(note, type, property)));
}

const MERGED_CLASSES: Readonly<Record<string, string>> = {
  CONTAINS: 'Overlap',
  OVERLAP: 'Overlap',
  SIMULTANEOUS: 'Overlap',
  BEFORE: 'Before',
  'ENDS-ON': 'Before',
  'BEGINS-ON': 'Before',
};

/** Links between two events in the two classes of GraphTREx, without closure. "A BEGINS-ON B" puts B first. */
export function scoreMergedLinks(notes: readonly NotePair[], overlapHasDirection: boolean): Score {
  const keys = (annotations: Annotations): string[] =>
    resolveLinks(annotations).flatMap(({ link, source, target }) => {
      if (!Object.hasOwn(MERGED_CLASSES, link.type) || source.type !== 'EVENT' || target.type !== 'EVENT') return [];
      const [merged, ends] = [MERGED_CLASSES[link.type], [source, target].map(({ span }) => formatSpan(span))];
      if (link.type === 'BEGINS-ON') ends.reverse();
      if (merged === 'Overlap' && !overlapHasDirection) ends.sort();
      return [`${merged} ${ends.join(' ')}`];
    });
  return exactScore(notes.map(({ reference, predicted }) => countExact(keys(reference), keys(predicted))));
}

export const MEASURES = {
  containsClosure: 'CONTAINS, with closure',
  containsNoClosure: 'CONTAINS, without closure',
  allTlinkClosure: 'All TLINKs, with closure',
  eventSpan: 'EVENT span',
  timex3Span: 'TIMEX3 span',
  eventDocTimeRel: 'EVENT DocTimeRel',
  containsClosureClinicOnly: 'CONTAINS, with closure, clinic notes',
} as const;

export type Measure = keyof typeof MEASURES;
export type Report = Record<Measure, Score>;

export function scoreNotes(notes: readonly NotePair[]): Report {
  return {
    containsClosure: scoreLinks(notes, 'CONTAINS'),
    containsNoClosure: scoreLinksExactly(notes, 'CONTAINS'),
    allTlinkClosure: scoreLinks(notes),
    eventSpan: scoreEntities(notes, 'EVENT'),
    timex3Span: scoreEntities(notes, 'TIMEX3'),
    eventDocTimeRel: scoreEntities(notes, 'EVENT', 'DocTimeRel'),
    containsClosureClinicOnly: scoreLinks(
      notes.filter(({ name }) => /clin/i.test(name)),
      'CONTAINS',
    ),
  };
}

export const SENTENCE_MEASURES = {
  containsWithinSentence: 'CONTAINS, within a sentence',
  containsCrossSentence: 'CONTAINS, across sentences',
} as const;

/** Table 3 of Lin et al. 2019. The closure is of all CONTAINS links, so the two rows' counts add up to the whole's. */
export function scoreBySentence(
  notes: readonly (NotePair & { readonly sentences: readonly Range[] })[],
): Record<keyof typeof SENTENCE_MEASURES, Score> {
  const score = (within: boolean): Score => {
    const counts = notes.map((note) => {
      const sentenceOf = (end: string): number => sentenceAt(note.sentences, extent(parseSpan(end)).start);
      return countLinks(
        note,
        'CONTAINS',
        ({ source, target }) => (sentenceOf(source) === sentenceOf(target)) === within,
      );
    });
    return toScore(sumCounts(counts));
  };
  return { containsWithinSentence: score(true), containsCrossSentence: score(false) };
}

/** For each CONTAINS link of the reference. A wrong suggestion and a missing link are one fix each. */
export function fixesPerLink(notes: readonly NotePair[]): number {
  const { reference, predicted, precisionCorrect, recallCorrect } = sumCounts(
    notes.map((note) => countLinks(note, 'CONTAINS')),
  );
  return (predicted - precisionCorrect + reference - recallCorrect) / reference;
}
