// Finds the time that "four days later" or "POD 2" counts from.
import { isTime, type EntityKey } from '../annotation/annotations';
import { EXPERIENCER, isSomeoneElse } from '../annotation/experiencer';
import { isContainment } from '../annotation/linkTypes';
import { DOCUMENT, type Anchor } from '../annotation/work';
import { addTo } from '../base/collections';
import { sentenceAt } from '../text/sentences';
import { extent, firstEndingAfter, overlaps, type Range } from '../text/span';
import { plainWords } from './plainWords';
import { BIRTH, valueNamed, type Marked, type Story, type ToldTime } from './story';

/** How a note speaks of the events that days are counted from. */
const LANDMARKS: readonly (readonly [named: RegExp, told: RegExp])[] = [
  [
    /\b(?:surgery|operation|procedure)\b/,
    /\b(?:surgery|operation|procedure|operated|operating room|\w{3,}(?:ectomy|otomy|ostomy|plasty|pexy)|resection|repair|transplant\w*|replacement|bypass|cabg|orif|excision|ca?esarean|c-section|amputation|fixation|fusion)\b/gi,
  ],
  [/\b(?:admission|hospitali[sz]ation)\b/, /\b(?:admi(?:t|tted|ssion)|hospitali[sz]\w+)\b/gi],
  [/\b(?:presentation|presenting)\b/, /\b(?:presented|admitted)\b/gi],
  [/\b(?:delivery|birth)\b/, /\b(?:deliver(?:y|ed)|gave birth|ca?esarean|c-section)\b/gi],
];
/** Words that refer back to a landmark, and do not tell of a new one. */
const GENERAL = /^(?:surgery|operation|procedure|admission|hospitali[sz]ation|delivery)$/i;
const TEST = /\b(?:ct|mri?|pet|scan|imaging|ultrasound|x-?ray|echo|biops\w+|\w+scopy)\b/;
/** Between an event and a date, these say that the date is another event's. */
const PARTING =
  /;|\b(?:then|before|after|prior|follow\w*|subsequent\w*|later|but|so|which|show\w*|reveal\w*|led|leading|seen|found|noted|based)\b/;
const NEW_CLAUSE = /, (?!performed|done|on\b)[a-z]|\band (?:an?|she|he|was|had|has)\b/;
/** What stands before a date that belongs to the words after it. */
const OPENING =
  /(?:^|[,;:.()|*•-]|\b(?:and|then|but|so|or|room|theat(?:re|er)|underwent)\b) *(?:(?:on|in|the|she|he|early|late|\w+ly) )*$/;
const FOLLOWING = /\b(?:from|s\/p|status post|after|following|post|before|prior to)\b/;
const MOST_SENTENCES = 150;
const MOST_ASIDES = 8;
const LONGEST_SENTENCE = 2000;
const NEAR = 100;

function toldAs(event: string): RegExp | undefined {
  const words = event
    .split(/[ -]/)
    .filter((word) => /^[a-z]{3,}$/.test(word) && !/^(?:the|her|his|their|this|that)$/.test(word));
  const landmark = LANDMARKS.find(([named]) => named.test(words.slice(0, 2).join(' ')));
  return landmark?.[1] ?? (words[0] ? new RegExp(`\\b${words[0].slice(0, 7)}\\w*`, 'gi') : undefined);
}

function movesTheStory({ entity, expression, wording }: ToldTime): boolean {
  if (entity.type === 'DOCTIME' || BIRTH.test(wording.before)) return false;
  if (expression?.kind === 'fixed') return /^(?:PAST|FUTURE)/.test(expression.value);
  return expression ? expression.kind !== 'clock' : ['', 'DATE'].includes(wording.timeClass);
}

/** "That time" is never today, and each "a year earlier" counts from the same time, not from the one before. */
function isAside({ expression: last }: ToldTime, { expression: next }: ToldTime): boolean {
  if (last?.kind !== 'offset') return false;
  if (next?.kind === 'same') return last.from === 'document' && last.way === 0 && last.amount[0][1] === 'day';
  return next?.kind === 'offset' && next.way === -1 && last.way === -1 && last.from === 'story';
}

function isOwnDate({ expression }: ToldTime): boolean {
  return !expression || !('from' in expression) || typeof expression.from === 'string';
}

function didNotHappen(event: Marked | undefined): boolean {
  if (!event) return false;
  return valueNamed(event, 'Polarity')?.value === 'NEG' || valueNamed(event, 'ContextualModality')?.value === 'GENERIC';
}

function isSomeoneElses(event: Marked | undefined): boolean {
  return event !== undefined && isSomeoneElse(valueNamed(event, EXPERIENCER)?.value);
}

type PlacedEvent = Range & { readonly event: Marked };

export class Anchors {
  private readonly byKey: ReadonlyMap<EntityKey, ToldTime>;
  private readonly containers = new Map<EntityKey, EntityKey>();
  private events?: readonly PlacedEvent[];
  private readonly previous = new Map<ToldTime, ToldTime | undefined>();
  private readonly bySentence = new Map<number, ToldTime[]>();
  private readonly rangesBySentence = new Map<number, Range[]>();
  /** The sentences that tell of someone else than the patient. */
  private readonly ofOthers: ReadonlySet<number>;

  /** The times are in reading order. */
  constructor(
    private readonly story: Story,
    times: readonly ToldTime[],
  ) {
    this.byKey = new Map(times.map((time) => [time.entity.key, time]));
    this.ofOthers = new Set(
      story.entities.filter(isSomeoneElses).map(({ span }) => sentenceAt(story.sentences, extent(span).start)),
    );
    for (const { source, target } of story.links.filter(isContainment))
      if (this.byKey.has(source) || !this.containers.has(target)) this.containers.set(target, source);
    let last: ToldTime | undefined;
    for (const time of times) {
      this.previous.set(time, last);
      if (!movesTheStory(time)) continue;
      addTo(this.bySentence, time.sentence, time);
      addTo(this.rangesBySentence, time.sentence, time.range);
      last = time;
    }
  }

  /** A time itself, or the time that contains an event. */
  timeOf(entity: Anchor | undefined): ToldTime | undefined {
    const passed = new Set<EntityKey>();
    for (let key = entity; key && key !== DOCUMENT && !passed.has(key); key = this.containers.get(key)) {
      if (this.byKey.has(key)) return this.byKey.get(key);
      passed.add(key);
    }
    return undefined;
  }

  /** The times that follow in its sentence. */
  after({ sentence, range }: ToldTime): ToldTime[] {
    const times = this.bySentence.get(sentence) ?? [];
    const next = firstEndingAfter(this.rangesBySentence.get(sentence) ?? [], range.end);
    return times.slice(next, next + MOST_ASIDES);
  }

  /** The last time that was told, in this paragraph or in the two sentences before. */
  inStory(time: ToldTime): ToldTime | undefined {
    let last = this.previous.get(time);
    for (let steps = 0; last && isAside(last, time) && steps < MOST_ASIDES; steps++) last = this.previous.get(last);
    return last && (last.paragraph === time.paragraph || time.sentence - last.sentence <= 2) ? last : undefined;
  }

  /** A time of day belongs to the day that follows it at once, or else to the last one of its sentence. */
  dayOf({ sentence, range }: ToldTime): ToldTime | undefined {
    const days = this.bySentence.get(sentence) ?? [];
    const next = firstEndingAfter(this.rangesBySentence.get(sentence) ?? [], range.start);
    const isAdjacent =
      next < days.length && /^[\s,]*(?:on|of)?\s*$/.test(this.story.text.slice(range.end, days[next].range.start));
    return days[isAdjacent ? next : next - 1];
  }

  /** Whether the two are one phrase, as in "last night at about 2 am". */
  isBeside({ range }: ToldTime, other: ToldTime | undefined): boolean {
    const gap =
      other && (other.range.start < range.start ? this.between(other.range, range) : this.between(range, other.range));
    return gap !== undefined && /^(?:[ ,@~]|at|on|of|about|around|approximately)*$/.test(gap);
  }

  /**
   * The event's date, from what follows, as in "POD 2 from a colectomy on 3/4", or else from its last mention. An undated
   * mention of a new event ends the search. The patient's days never count from a relative's operation.
   */
  ofEvent(time: ToldTime, event: string): ToldTime | undefined {
    const told = toldAs(event);
    const { text, sentences } = this.story;
    const next = this.after(time).find(isOwnDate);
    if (!told)
      return next && /^(?:after|from|before|prior to)$/.test(this.between(time.range, next.range)) ? next : undefined;

    const ahead = this.mentionAfter(time, told);
    const dateAhead = ahead && this.dateOf(ahead, time, next ? [next] : []);
    if (dateAhead) return dateAhead;
    const wordAt = ({ start, end }: Range): string => text.slice(start, end).toLowerCase();
    const named = ahead && ahead.start >= time.range.end && event === 'surgery' ? [wordAt(ahead)] : [];
    const undated = new Set(named.filter((word) => !GENERAL.test(word)));
    for (let i = time.sentence; i >= Math.max(0, time.sentence - MOST_SENTENCES); i--) {
      const end = Math.min(sentences[i].end, time.range.start);
      const start = Math.max(sentences[i].start, end - LONGEST_SENTENCE);
      const mention = this.mentions(told, { start, end }).findLast(
        (range) => this.ofOthers.has(time.sentence) || !isSomeoneElses(this.eventAt(range)),
      );
      if (!mention) continue;
      const word = wordAt(mention);
      const beside = (this.bySentence.get(i) ?? []).filter(({ range }) => range.start < time.range.start);
      const dated = this.dateOf(mention, time, beside.filter(isOwnDate));
      if (dated) return [...undated].every((other) => word.endsWith(other) || other.endsWith(word)) ? dated : undefined;
      if (!GENERAL.test(word) && beside.every(isOwnDate)) undated.add(word);
    }
    return undefined;
  }

  private between(first: Range, second: Range): string {
    return plainWords(this.story.text.slice(first.end, Math.min(second.start, first.end + LONGEST_SENTENCE)));
  }

  private eventFrom(offset: number): PlacedEvent | undefined {
    this.events ??= this.story.entities
      .filter(({ type }) => !isTime(type))
      .map((event) => ({ event, ...extent(event.span) }))
      .sort((a, b) => a.end - b.end);
    return this.events.at(firstEndingAfter(this.events, offset));
  }

  private eventAt(range: Range): Marked | undefined {
    const next = this.eventFrom(range.start);
    return next && overlaps(next, range) ? next.event : undefined;
  }

  private mentions(told: RegExp, { start, end }: Range): Range[] {
    return [...this.story.text.slice(start, end).matchAll(told)]
      .map(({ 0: word, index }) => ({ start: start + index, end: start + index + word.length }))
      .filter((range) => !didNotHappen(this.eventAt(range)));
  }

  /** What the time itself says that it counts from. After "s/p" or "from", that is an event of any name. */
  private mentionAfter({ range, sentence }: ToldTime, told: RegExp): Range | undefined {
    const rest = { start: range.start, end: Math.min(this.story.sentences[sentence].end, range.end + NEAR) };
    const isPostOp = /^(?:s\/p|status post|from)\b/.test(this.between(range, { start: rest.end, end: rest.end }));
    const mention = this.mentions(told, rest).at(0) ?? (isPostOp ? this.eventFrom(range.end) : undefined);
    if (!mention || mention.end > rest.end) return undefined;
    const lead = plainWords(this.story.text.slice(range.start, mention.start));
    return FOLLOWING.test(lead) && !/[,;]/.test(lead) ? mention : undefined;
  }

  /** The time that is linked to a mention, or else the nearest candidate that the words give to it. */
  private dateOf(mention: Range, asker: ToldTime, candidates: readonly ToldTime[]): ToldTime | undefined {
    const linked = this.timeOf(this.eventAt(mention)?.key);
    if (linked && linked !== asker && movesTheStory(linked) && isOwnDate(linked)) return linked;
    const isTest = TEST.test(this.story.text.slice(mention.start, mention.end).toLowerCase());
    const distance = ({ range }: ToldTime): number => Math.max(range.start - mention.end, mention.start - range.end);
    return candidates
      .toSorted((a, b) => distance(a) - distance(b))
      .slice(0, 2)
      .find(({ range, wording }) => {
        const isFirst = range.start < mention.start;
        const gap = isFirst ? this.between(range, mention) : this.between(mention, range);
        if (PARTING.test(gap) || (!isTest && TEST.test(gap))) return false;
        if (!isFirst) return !NEW_CLAUSE.test(gap);
        return OPENING.test(wording.before) || (/^(?:for|,? ?when)\b/.test(gap) && !TEST.test(wording.before));
      });
  }
}
