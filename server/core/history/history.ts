// A patient's history: their notes read together, with the courses, and what is left to look at.
import { addTo, uniqueBy } from '../base/collections';
import { withoutEchoes } from '../timeline/echoes';
import { factsOf, type Fact } from '../timeline/facts';
import { statementsOf, type Statement, type ViewedNote } from '../timeline/statements';
import { datedClaims, mentionsOf, type Claim, type Mention, type NoteMentions } from './claims';
import type { Course } from './course';
import { coursesOf } from './courses';
import type { Terms } from './terms';

/** All that a timeline or a history needs of one note. It keeps no hold on the note's view. */
export interface ReadNote extends NoteMentions {
  readonly statements: readonly Statement[];
}

export interface History {
  readonly courses: readonly Course[];
  /** The undecided mentions in new sentences that support no course. A course that was missed is among them. */
  readonly leftOver: readonly Mention[];
}

export function readNote(note: ViewedNote, terms: Terms | undefined): ReadNote {
  const statements = statementsOf(note);
  return {
    statements,
    ...(terms ? mentionsOf(note, statements, terms) : { mentions: [], undated: [], sentenceKeys: [] }),
  };
}

export const placeOf = ({ path, key, start }: Pick<Mention, 'path' | 'key' | 'start'>): string =>
  `${path}\n${key ?? start}`;

/** A copy suggests nothing that its sentence did not say where it first stood, so that one correction serves for all. Only a drug's "today" is a new dose. */
function asFirstWritten(claims: readonly Claim[]): Claim[] {
  const sense = ({ concept, sentenceKey, kind, value, from, written }: Claim): string =>
    [
      concept.name,
      sentenceKey,
      kind,
      (kind === 'dose' && from === written && concept.kind !== 'procedure') || value,
    ].join('\n');
  const said = new Set(claims.filter(({ isCopied }) => !isCopied).map(sense));
  return claims.filter((claim) => claim.confirmed || said.has(sense(claim)));
}

/** Of the facts, those that a term names, and for each its names. Without terms, all, by their own words. */
export function namedFacts(notes: readonly ReadNote[], hasTerms: boolean): Map<Fact, string[]> {
  const concepts = new Map<string, string[]>();
  for (const mention of notes.flatMap(({ mentions }) => mentions)) addTo(concepts, placeOf(mention), mention.name);
  const namesOf = ({ event, sources }: Fact): string[] =>
    hasTerms ? [...new Set(sources.flatMap((source) => concepts.get(placeOf(source)) ?? []))] : [event];
  const facts = factsOf(withoutEchoes(notes.map(({ statements }) => statements)));
  return new Map(facts.map((fact) => [fact, namesOf(fact)] as const).filter(([, names]) => names.length > 0));
}

/** The notes come in the order in which they were written. */
export function historyOf(notes: readonly ReadNote[]): History {
  const told = new Map<string, Statement[]>();
  for (const statement of withoutEchoes(notes.map(({ statements }) => statements)).flat())
    addTo(told, placeOf(statement.source), statement);
  const seen = new Set<string>();
  const marked = notes.map(({ mentions: named, undated, sentenceKeys }) => {
    const mark = <M extends Mention>(mention: M): M => ({ ...mention, isCopied: seen.has(mention.sentenceKey) });
    const own = { mentions: named.map(mark), undated: undated.map(mark) };
    for (const key of sentenceKeys) seen.add(key);
    return own;
  });
  const mentions = marked.flatMap((note) => note.mentions);
  const claims = asFirstWritten([
    ...mentions.flatMap((mention) => datedClaims(told.get(placeOf(mention)) ?? [], mention)),
    ...marked.flatMap(({ undated }) => undated),
  ]);
  const courses = coursesOf(claims);
  const supporting = new Set(courses.flatMap((course) => course.claims.map(placeOf)));
  // A past event that is dated after its note is neither fact nor plan, even if it is confirmed.
  const isOpen = (each: Mention): boolean =>
    !each.isDecided ||
    (told.get(placeOf(each)) ?? []).some(({ planned, conflicts }) => !planned && conflicts.length > 0);
  const leftOver = mentions.filter((each) => !each.isCopied && isOpen(each) && !supporting.has(placeOf(each)));
  return { courses, leftOver: uniqueBy(leftOver, placeOf) };
}
