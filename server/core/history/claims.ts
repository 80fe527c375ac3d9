// What one note says of the terms that it names. Days count from 1970.
import { isTime, linkKey, parseEntityKey, type ItemKey } from '../annotation/annotations';
import { PATIENT } from '../annotation/experiencer';
import { addTo } from '../base/collections';
import { isPending, type ShownEntity, type ShownLink } from '../editing/view';
import { sentenceKeys } from '../text/copies';
import { sentenceAt } from '../text/sentences';
import { extent, firstEndingAfter, overlaps, spanText, type Range } from '../text/span';
import { DAY, periodOf } from '../time/value';
import { standingOf, type Standing } from '../timeline/standing';
import type { NoteName, Statement, ViewedNote } from '../timeline/statements';
import type { Concept, TermMatch, Terms } from './terms';

/** Of a long sentence, this many characters are quoted on each side of the words. */
const QUOTED = 160;

/** Where a term stands. */
export interface Mention extends NoteName, Range {
  readonly concept: Concept;
  /** In lower case: the concept's, or for a plain list of terms the words that the term and the event share. */
  readonly name: string;
  /** The event on its words, if there is one. */
  readonly key?: ItemKey;
  /** That event, and the verbs that start or stop it, with their links. */
  readonly speakers: readonly ItemKey[];
  /** Whether somebody has settled what it says, or that it is no event. */
  readonly isDecided: boolean;
  /** The day of its note, if that has one. */
  readonly written?: number;
  readonly sentence: number;
  readonly sentenceKey: string;
  readonly quote: string;
  /** Whether its sentence stood in an earlier note. That is only known once the patient's notes are together. */
  readonly isCopied?: boolean;
}

/**
 * It began, ended or was given at some time; it was going on when the note was written; it had happened by then; it was
 * still to come; or it did not happen.
 */
export type ClaimKind = 'start' | 'end' | 'dose' | 'active' | 'past' | 'plan' | 'denial';

export interface Claim extends Mention {
  readonly kind: ClaimKind;
  /** The date that the note states for it. */
  readonly value?: string;
  /** The first and last day on which it may lie. Either may be infinite. */
  readonly from: number;
  readonly to: number;
  /** Whether it tells of a start or a restart, which may be only planned. */
  readonly begins?: 'first' | 'again';
  readonly confirmed: boolean;
  /** The entities and links that it rests on, from the event to its time. */
  readonly items: readonly ItemKey[];
  readonly conflicts: readonly string[];
}

export interface NoteMentions {
  readonly mentions: readonly Mention[];
  /** What its events say without a date. */
  readonly undated: readonly Claim[];
  readonly sentenceKeys: readonly string[];
}

type Phase = 'begins-on' | 'ends-on' | 'contains-1';

const PHASES: Readonly<Record<string, Phase | undefined>> = {
  INITIATES: 'begins-on',
  REINITIATES: 'begins-on',
  TERMINATES: 'ends-on',
  CONTINUES: 'contains-1',
};
const HAPPENED = { 'begins-on': 'start', 'ends-on': 'end', 'contains-1': 'dose' } as const;

/** A relative's, hedged, hypothetical, generic or undecided event claims nothing, and nor does an end that is denied. */
function kindOf({ polarity, modality, experiencer, planned }: Standing, phase: Phase): ClaimKind | undefined {
  if (experiencer !== PATIENT || modality !== 'ACTUAL' || !polarity || !planned) return undefined;
  if (polarity === 'NEG') return phase === 'ends-on' ? undefined : 'denial';
  return planned === 'yes' ? 'plan' : HAPPENED[phase];
}

export function quoteOf(text: string, sentence: Range, { start, end }: Range, margin: number = QUOTED): string {
  const [from, to] = [Math.max(sentence.start, start - margin), Math.min(Math.max(sentence.end, end), end + margin)];
  return `${from > sentence.start ? '…' : ''}${text.slice(from, to).replace(/\s+/g, ' ')}${to < sentence.end ? '…' : ''}`;
}

/** The matches that lie on these words. */
export function matchesAt(matches: readonly TermMatch[], range: Range): TermMatch[] {
  const found: TermMatch[] = [];
  for (let i = firstEndingAfter(matches, range.start); i < matches.length && overlaps(matches[i], range); i++)
    found.push(matches[i]);
  return found;
}

/** From its tense and from the verbs that start or stop it, where no date does. */
function undatedClaims(
  note: ViewedNote,
  event: ShownEntity,
  verbs: readonly ShownLink[],
  dated: readonly Statement[],
  mention: Mention,
): Claim[] {
  const rules = { schema: note.context.schema, takesSuggestions: note.takesSuggestions };
  const { written = Infinity } = mention;
  const claim = (verb?: ShownLink): Claim[] => {
    const standing = standingOf(verb ? [verb.source, event] : [event], rules);
    const phase = (verb && PHASES[verb.ref.type]) ?? 'contains-1';
    const isAgain = verb?.ref.type === 'REINITIATES';
    const isNow = standing.tense.endsWith('OVERLAP') || (verb && phase === 'contains-1' && standing.tense === 'AFTER');
    let kind = kindOf(isNow ? { ...standing, planned: 'no' } : standing, phase);
    // With no date, a first start says no more than that it has happened.
    if (kind === 'dose' || (kind === 'start' && !isAgain)) kind = isNow && written < Infinity ? 'active' : 'past';
    const items = verb ? [event, verb, verb.source] : [event];
    const confirmed = !standing.isSuggested && items.every((item) => item.confirmed);
    const [from, to] =
      kind === 'plan' ? [mention.written ?? -Infinity, Infinity] : [kind === 'active' ? written : -Infinity, written];
    const begins = phase === 'begins-on' ? (isAgain ? 'again' : 'first') : undefined;
    return kind
      ? [{ ...mention, kind, from, to, begins, confirmed, items: items.map(({ key }) => key), conflicts: [] }]
      : [];
  };
  const undated = verbs.filter(({ ref }) => !dated.some(({ items }) => items.includes(linkKey(ref))));
  if (verbs.length + dated.length === 0) return claim();
  // "Started tamoxifen in May" may also say, by its tense, that it goes on.
  const told = [
    ...undated.flatMap(claim).map(({ kind }) => kind),
    ...datedClaims(dated, mention).map(({ kind }) => kind),
  ];
  const goesOn = told.length > 0 && told.every((kind) => ['start', 'dose', 'past'].includes(kind));
  // "Will stop tamoxifen" is said of a drug that is being taken.
  const isToEnd =
    dated.some(({ relation, planned }) => relation === 'ends-on' && planned === 'yes') ||
    undated.some((verb) => verb.ref.type === 'TERMINATES' && claim(verb).at(0)?.kind === 'plan');
  return [...undated.flatMap(claim), ...(goesOn || isToEnd ? claim().filter(({ kind }) => kind === 'active') : [])];
}

export function datedClaims(statements: readonly Statement[], mention: Mention): Claim[] {
  return statements.flatMap((told): Claim[] => {
    const kind = told.relation !== 'lasts' && kindOf(told, told.relation);
    const { value, confirmed, items, conflicts } = told;
    const begins = told.relation === 'begins-on' ? (told.isRestart ? 'again' : 'first') : undefined;
    const [from, to] = [told.start, told.end - 1].map((time) => Math.floor(time / DAY));
    return kind ? [{ ...mention, kind, value, from, to, begins, confirmed, items, conflicts }] : [];
  });
}

/** `statements` are the note's own. */
export function mentionsOf(note: ViewedNote, statements: readonly Statement[], terms: Terms): NoteMentions {
  const { context, view } = note;
  const { text, sentences } = context;
  const keys = sentenceKeys(text, sentences);
  const matches = terms.find(text);
  const day = periodOf(view.readings.documentDate);
  const rejected = (note.decisions?.rejectedEntities ?? []).map(({ entity }) => extent(parseEntityKey(entity).span));
  const [verbs, dated] = [new Map<ShownEntity, ShownLink[]>(), new Map<string, Statement[]>()];
  for (const link of view.links) if (link.ref.kind === 'ALINK') addTo(verbs, link.target, link);
  for (const told of statements) if (told.relation !== 'lasts') addTo(dated, told.source.key, told);
  const mentionOf = (match: TermMatch, event?: ShownEntity): Mention => {
    const range = event ? extent(event.span) : match;
    const sentence = sentenceAt(sentences, range.start);
    const shared = { start: Math.max(range.start, match.start), end: Math.min(range.end, match.end) };
    const isRejected = rejected.some((words) => overlaps(words, match));
    return {
      ...{
        note: note.note,
        path: note.path,
        start: range.start,
        end: range.end,
        concept: match.concept,
        key: event?.key,
      },
      speakers: event ? [event.key, ...(verbs.get(event) ?? []).flatMap((link) => [link.key, link.source.key])] : [],
      name: (terms.hasConcepts ? match.concept.name : spanText([shared], text).normalize()).toLowerCase(),
      isDecided: event ? !isPending(event) : isRejected || view.reviewed[sentence] || note.isCompleted === true,
      written: day && Math.floor(+day.start / DAY),
      sentence,
      sentenceKey: keys[sentence],
      quote: quoteOf(text, sentences[sentence], range),
    };
  };

  const [mentions, undated, unmarked] = [[] as Mention[], [] as Claim[], new Set(matches)];
  for (const event of view.entities.filter(({ type }) => !isTime(type))) {
    for (const match of event.span.flatMap((range) => matchesAt(matches, range))) {
      const mention = mentionOf(match, event);
      unmarked.delete(match);
      mentions.push(mention);
      undated.push(...undatedClaims(note, event, verbs.get(event) ?? [], dated.get(event.key) ?? [], mention));
    }
  }
  return { mentions: [...mentions, ...[...unmarked].map((match) => mentionOf(match))], undated, sentenceKeys: keys };
}
