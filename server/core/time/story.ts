// A note's times in their places: their words, their neighbours, and on which side of the document time their events lie.
import { isTime, type EntityKey, type LinkRef, type Mention } from '../annotation/annotations';
import { baseType } from '../annotation/linkTypes';
import { addTo } from '../base/collections';
import { memoizeLast } from '../base/memoize';
import { sentenceAt, startsParagraph } from '../text/sentences';
import { compareSpans, extent, spanText, type Range, type Span } from '../text/span';
import type { Expression, Sign, Wording } from './meaning';
import { plainWords } from './plainWords';

export interface Marked extends Mention {
  readonly key: EntityKey;
  /** Of its span. False while it is a suggestion. */
  readonly confirmed?: boolean;
  readonly values: readonly { readonly name: string; readonly value: string; readonly confirmed: boolean }[];
}

export interface Story {
  readonly text: string;
  readonly sentences: readonly Range[];
  readonly entities: readonly Marked[];
  readonly links: readonly LinkRef[];
}

export interface PlacedTime {
  readonly entity: Marked;
  readonly range: Range;
  readonly wording: Wording;
  readonly sentence: number;
  readonly paragraph: number;
  readonly side?: Sign;
}

export interface ToldTime extends PlacedTime {
  readonly expression?: Expression;
}

export function valueNamed({ values }: Marked, name: string): Marked['values'][number] | undefined {
  return values.find((value) => value.name === name);
}

const NEAR = 60;
export const BIRTH = /\b(?:dob|d\.o\.b|birth(?: ?date)?|born(?: on| in)?)\W*$/;
const FUTURE = /\b(?:scheduled|planned|booked|due|will|upcoming|rescheduled|payable|expires?|effective)\b[^,;]*$/;
const PAST = /\b(?:since|was|were|had|underwent|ended|s\/p|lmp)\b[^,;]*$/;

/** By the type of the link to the time, the side that each DocTimeRel of the event puts the time on. */
const SIDES: Record<string, Record<string, Sign | undefined> | undefined> = {
  CONTAINS: { BEFORE: -1, 'BEFORE/OVERLAP': -1, AFTER: 1 },
  OVERLAP: { BEFORE: -1, AFTER: 1 },
  'BEGINS-ON': { BEFORE: -1, 'BEFORE/OVERLAP': -1, OVERLAP: -1, AFTER: 1 },
  'ENDS-ON': { BEFORE: -1, 'BEFORE/OVERLAP': 1, OVERLAP: 1, AFTER: 1 },
};

type Tie = readonly [event: Marked, type: string];

/** Confirmed DocTimeRels come first, then the words of a plan, then suggested DocTimeRels, then the words of a past. */
function sideOf(ties: readonly Tie[], { before }: Wording): Sign | undefined {
  const vote = (confirmed: boolean): number =>
    ties.reduce((sum, [event, type]) => {
      const docTimeRel = valueNamed(event, 'DocTimeRel');
      return sum + ((docTimeRel?.confirmed === confirmed && SIDES[type]?.[docTimeRel.value]) || 0);
    }, 0);
  const leaning =
    -Number(BIRTH.test(before)) ||
    vote(true) ||
    Number(FUTURE.test(before)) ||
    vote(false) ||
    -Number(PAST.test(before));
  return leaning ? (Math.sign(leaning) as Sign) : undefined;
}

const wordingOf = memoizeLast((span: Span, text: string, sentence: Range, timeClass: string): Wording => {
  const { start, end } = extent(span);
  return {
    words: plainWords(spanText(span, text).slice(0, 2 * NEAR)),
    before: `${plainWords(text.slice(Math.max(sentence.start, start - NEAR), start))} `,
    after: ` ${plainWords(text.slice(end, Math.min(sentence.end, end + NEAR)))}`,
    timeClass,
  };
});

const paragraphsOf = memoizeLast((sentences: readonly Range[], text: string): number[] => {
  let paragraph = 0;
  return sentences.map((_, i) => (paragraph += Number(startsParagraph(text, sentences, i))));
});

/** In reading order. */
export function placeTimes({ text, sentences, entities, links }: Story): PlacedTime[] {
  const byKey = new Map(entities.map((entity) => [entity.key, entity]));
  const ties = new Map<EntityKey, Tie[]>();
  for (const { source, type, target } of links) {
    for (const [time, other] of [
      [source, target],
      [target, source],
    ]) {
      const event = byKey.get(other);
      if (event && !isTime(event.type)) addTo(ties, time, [event, baseType(type)]);
    }
  }
  const eventsIn = new Map<number, Tie[]>();
  for (const event of entities.filter(({ type }) => !isTime(type)))
    addTo(eventsIn, sentenceAt(sentences, extent(event.span).start), [event, 'OVERLAP']);
  const paragraphs = paragraphsOf(sentences, text);

  const times = entities.filter(({ type }) => isTime(type)).sort((a, b) => compareSpans(a.span, b.span));
  return times.map((entity) => {
    const range = extent(entity.span);
    const sentence = sentenceAt(sentences, range.start);
    const wording = wordingOf(
      entity.span,
      text,
      sentences.at(sentence) ?? range,
      valueNamed(entity, 'Class')?.value ?? '',
    );
    const side = sideOf(ties.get(entity.key) ?? eventsIn.get(sentence)?.slice(0, NEAR) ?? [], wording);
    return { entity, range, wording, sentence, paragraph: paragraphs[sentence], side };
  });
}
