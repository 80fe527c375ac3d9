// What one note says of the terms that it names. Days count from 1970.
import { isTime, linkKey, parseEntityKey, type ItemKey } from '../annotation/annotations';
import { PATIENT } from '../annotation/experiencer';
import { addTo } from '../base/collections';
import { isPending, type ShownEntity, type ShownLink } from '../editing/view';
import { sentenceKeys } from '../text/copies';
import { sentenceAt } from '../text/sentences';
import { extent, firstEndingAfter, overlaps, spanText, type Range } from '../text/span';
import { DAY, periodOf } from '../time/value';
import { standingOf, type Standing, type ValueRules } from '../timeline/standing';
import type { NoteName, Statement, ViewedNote } from '../timeline/statements';
import { isSurely } from './certainty';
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
 * It began, ended or was given at some time; it was going on when the note was written; it was told as past; it had begun by
 * then; it was still to come; or it did not happen.
 */
export type ClaimKind = 'start' | 'end' | 'dose' | 'active' | 'past' | 'begun' | 'plan' | 'denial';

export interface Claim extends Mention {
  readonly kind: ClaimKind;
  /** The date that the note states for it. */
  readonly value?: string;
  /** The first and last day on which it may lie. Either may be infinite. */
  readonly from: number;
  readonly to: number;
  /** Whether it tells of a start or a restart, which may be only planned. */
  readonly begins?: 'first' | 'again';
  /** The same for an end. */
  readonly ends: boolean;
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
const phaseOf = (verb?: ShownLink): Phase => (verb && PHASES[verb.ref.type]) ?? 'contains-1';
const NOW = ['OVERLAP', 'BEFORE/OVERLAP'];
const HAPPENED = { 'begins-on': 'start', 'ends-on': 'end', 'contains-1': 'dose' } as const;

/** A relative's, hedged, hypothetical, generic or undecided event claims nothing, and nor does an end that is denied. */
function kindOf({ polarity, modality, experiencer, planned }: Standing, phase: Phase): ClaimKind | undefined {
  if (experiencer !== PATIENT || modality !== 'ACTUAL' || !polarity || !planned) return undefined;
  if (polarity === 'NEG') return phase === 'ends-on' ? undefined : 'denial';
  return planned === 'yes' ? 'plan' : HAPPENED[phase];
}

function edgeOf(phase: Phase, isAgain: boolean): Pick<Claim, 'begins' | 'ends'> {
  return { begins: phase === 'begins-on' ? (isAgain ? 'again' : 'first') : undefined, ends: phase === 'ends-on' };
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

/** What an undated event that has happened says, as far as the model is sure of it. */
function kindByTense(
  kind: ClaimKind,
  speakers: readonly ShownEntity[],
  isNow: boolean,
  isAgain: boolean,
): ClaimKind | undefined {
  if (!isSurely(speakers, [...NOW, 'BEFORE'])) return undefined;
  if (kind === 'end' || isAgain) return kind;
  if (isNow) return isSurely(speakers, NOW) ? 'active' : 'begun';
  // With no date, a first start says no more than that it has happened.
  return kind === 'dose' && isSurely(speakers, ['BEFORE']) ? 'past' : 'begun';
}

/** From its tense, or from that of a verb that starts, continues or stops it. */
function undatedClaim(rules: ValueRules, event: ShownEntity, mention: Mention, verb?: ShownLink): Claim[] {
  const { written = Infinity } = mention;
  const speakers = verb ? [verb.source, event] : [event];
  const standing = standingOf(speakers, rules);
  const [phase, isAgain] = [phaseOf(verb), verb?.ref.type === 'REINITIATES'];
  const continues = verb !== undefined && phase === 'contains-1' && standing.tense === 'AFTER';
  const isNow = NOW.includes(standing.tense) || continues;
  let kind = kindOf(isNow ? { ...standing, planned: 'no' } : standing, phase);
  if (continues && kind === 'dose') kind = written < Infinity ? 'active' : 'begun';
  else if (kind && kind !== 'plan' && kind !== 'denial')
    kind = kindByTense(kind, speakers, isNow && written < Infinity, isAgain);
  if (!kind) return [];
  const items = verb ? [event, verb, verb.source] : [event];
  const confirmed = !standing.isSuggested && items.every((item) => item.confirmed);
  const isOfNow = kind === 'active' || kind === 'plan' || (kind === 'denial' && standing.tense !== 'BEFORE');
  const [from, to] = [isOfNow ? (mention.written ?? -Infinity) : -Infinity, kind === 'plan' ? Infinity : written];
  const keys = items.map(({ key }) => key);
  return [{ ...mention, ...edgeOf(phase, isAgain), kind, from, to, confirmed, items: keys, conflicts: [] }];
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
  const own = undatedClaim(rules, event, mention);
  if (verbs.length + dated.length === 0) return own;
  const undated = verbs.filter(({ ref }) => !dated.some(({ items }) => items.includes(linkKey(ref))));
  // In "rechallenge from May to July, completed", the verbs tell of the dates that the event itself has.
  const edges = dated.filter(
    ({ relation, items }) => relation !== 'contains-1' && !items.some((key) => key.startsWith('ALINK|')),
  );
  const isDated = (verb: ShownLink): boolean => edges.some(({ relation }) => relation === phaseOf(verb));
  const ofVerbs = undated.every(isDated) ? [] : undated.flatMap((verb) => undatedClaim(rules, event, mention, verb));
  const told = [...ofVerbs, ...datedClaims(dated, mention)];
  // "Started tamoxifen in May" may also say, by its tense, that it goes on.
  const goesOn = told.length > 0 && told.every(({ kind }) => ['start', 'dose', 'past', 'begun'].includes(kind));
  // "Will stop tamoxifen" is said of a drug that is being taken.
  const isToEnd = told.some(({ kind, ends }) => kind === 'plan' && ends);
  return [...ofVerbs, ...own.filter(({ kind }) => kind === 'active' && (goesOn || isToEnd))];
}

export function datedClaims(statements: readonly Statement[], mention: Mention): Claim[] {
  return statements.flatMap((told): Claim[] => {
    const { relation, value, confirmed, items, conflicts } = told;
    if (relation === 'lasts') return [];
    const [kind, edge] = [kindOf(told, relation), edgeOf(relation, told.isRestart)];
    const [from, to] = [told.start, told.end - 1].map((time) => Math.floor(time / DAY));
    return kind ? [{ ...mention, ...edge, kind, value, from, to, confirmed, items, conflicts }] : [];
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
