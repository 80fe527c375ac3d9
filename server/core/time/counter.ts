// Counts each time of a note from its anchor, given the order of day and month and the document's date.
import { VALUE, type EntityKey } from '../annotation/annotations';
import { DOCUMENT, type Anchor, type Decisions } from '../annotation/work';
import { Anchors } from './anchors';
import type { DateOrder } from './calendar';
import { readExpression } from './expression';
import type { Expression, Sign } from './meaning';
import { followsSoon, resolve, USUAL_YEAR, type Setting } from './resolve';
import { jointOf, lacksYear, readSeries, type Lender } from './series';
import { valueNamed, type PlacedTime, type Story, type ToldTime } from './story';
import { NO_VALUE, periodOf, type Period } from './value';

export interface Reading {
  /** The confirmed one, or else `read`. */
  readonly value?: string;
  readonly confirmed: boolean;
  /** What the rules make of its words. */
  readonly read?: string;
  /** Whether its value depends on an anchor, even if none was found. */
  readonly isRelative: boolean;
  readonly anchor?: Anchor;
  /** Whether it lies before, at or after its anchor. That is known even where its date is not. */
  readonly way?: Sign;
}

/** A value that was confirmed while its year was unknown does not hide the year once the note has a date. */
function sharpens(value: string, vague: string): boolean {
  const fits = value.length === vague.length && [...vague].every((sign, i) => sign === 'X' || sign === value[i]);
  return fits && value !== vague && vague.startsWith('XXXX') && vague !== NO_VALUE;
}

const THIS_VISIT = /^(?:(?:the|this|her|his|their|current) )*(?:present|visit|evaluation|consult|appointment)/;
/** An event of another paragraph that lies further back than this is history, and no day is counted from it. */
const EPISODE = { years: 1 };
/** What is told as past and comes this soon after the note's date is an addendum or a slip, and not a year old. */
const ADDENDUM = { days: 14 };
/** The date after these words is the earlier one. */
const LOOKS_BACK = /\b(?:compar\w+|since|prior|previous\w*|last|from|than|versus|vs|after)\b/i;

export class Counter {
  /** In reading order. */
  readonly times: readonly ToldTime[];
  documentDate?: string;
  private readonly readings = new Map<EntityKey, Reading>();
  private readonly lenders: ReadonlyMap<ToldTime, Lender>;
  private readonly anchors: Anchors;

  /** The stored values of the `reopened` times are passed over. */
  constructor(
    private readonly story: Story,
    placed: readonly PlacedTime[],
    order: DateOrder,
    private readonly chosen: Decisions['anchors'],
    private readonly reopened: readonly EntityKey[] = [],
  ) {
    const told = placed.map((time) => ({ expression: readExpression(time.wording, order), ...time }));
    ({ times: this.times, lenders: this.lenders } = readSeries(story.text, told, order));
    this.anchors = new Anchors(story, this.times);
  }

  readAll(): ReadonlyMap<EntityKey, Reading> {
    return new Map(this.times.map((time) => [time.entity.key, this.read(time)]));
  }

  read(time: ToldTime): Reading {
    const { key } = time.entity;
    const known = this.readings.get(key);
    if (known) return known;
    const stored = this.reopened.includes(key) ? undefined : valueNamed(time.entity, VALUE);
    const confirmed = stored?.confirmed ?? false;
    // Anchors that were chosen in a ring find this.
    this.readings.set(key, { value: stored?.value, confirmed, isRelative: true });
    const counted = this.count(time);
    const isKept = stored && !(counted.read && sharpens(counted.read, stored.value));
    const reading = isKept
      ? { ...counted, value: stored.value, confirmed }
      : { ...counted, value: counted.read, confirmed: false };
    this.readings.set(key, reading);
    return reading;
  }

  /** An event has the value of the time that contains it. */
  private valueOf(anchor: Anchor | undefined): string | undefined {
    if (anchor === DOCUMENT) return this.documentDate;
    const time = this.anchors.timeOf(anchor);
    return time && this.read(time).value;
  }

  private periodAt(anchor: Anchor | undefined): Period | undefined {
    return periodOf(this.valueOf(anchor));
  }

  private count(time: ToldTime): Omit<Reading, 'value' | 'confirmed'> {
    const { expression } = time;
    if (!expression || expression.kind === 'fixed') return { read: expression?.value, isRelative: false };
    if (expression.kind === 'date' && expression.date.year !== undefined)
      return { read: resolve(expression, this.century(time)), isRelative: false };
    const anchor = this.chosen[time.entity.key] ?? this.findAnchor(time, expression);
    const value = this.valueOf(anchor);
    if (expression.kind === 'same')
      return { read: value?.startsWith('P') ? undefined : value, isRelative: true, anchor, way: 0 };
    const lender = this.lenders.get(time);
    const side = anchor === DOCUMENT ? this.sideOf(time) : anchor === lender?.time.entity.key ? lender?.side : 1;
    const isBeside = expression.kind === 'clock' && this.anchors.isBeside(time, this.anchors.timeOf(anchor));
    const part = isBeside ? /T(MO|AF|EV|NI)$/.exec(value ?? '')?.[1] : undefined;
    const read = resolve(expression, { anchor: periodOf(value), side, part });
    const isYearBack = anchor === DOCUMENT && expression.kind === 'date' && this.runsPastToday(time, read);
    return {
      read: isYearBack ? resolve({ ...expression, years: -1 }, { anchor: periodOf(read) }) : read,
      isRelative: true,
      anchor,
      way: expression.kind === 'offset' ? expression.way : undefined,
    };
  }

  /** What two digits are a year near to. With no document date, the story says so only if its years were shifted ahead. */
  private century(time: ToldTime): Setting {
    const now = this.periodAt(DOCUMENT);
    if (now) return { anchor: now, side: time.side };
    const anchor = this.periodAt(this.anchors.inStory(time)?.entity.key);
    return anchor && anchor.start.year > USUAL_YEAR ? { anchor } : {};
  }

  private findAnchor(time: ToldTime, expression: Extract<Expression, { from: unknown }>): Anchor | undefined {
    const { from } = expression;
    if (expression.kind === 'clock') return this.anchors.dayOf(time)?.entity.key;
    if (from === 'story') return this.anchors.inStory(time)?.entity.key;
    if (from === 'document') return this.neighbour(time, expression) ?? this.storyYear(time, expression) ?? DOCUMENT;
    const found = this.anchors.ofEvent(time, from.event);
    if (!found)
      return expression.kind === 'offset' && expression.way === -1 && THIS_VISIT.test(from.event)
        ? DOCUMENT
        : undefined;
    const [then, now] = [this.periodAt(found.entity.key), this.periodAt(DOCUMENT)];
    const isHistory = found.paragraph !== time.paragraph && then && now && then.end.plus(EPISODE) < now.start;
    return isHistory ? undefined : found.entity.key;
  }

  private sideOf(time: ToldTime): Sign | undefined {
    const { expression, side } = time;
    const now = this.periodAt(DOCUMENT);
    if (side !== -1 || !now || expression?.kind !== 'date' || !expression.date.day || !lacksYear(time)) return side;
    const coming = periodOf(resolve(expression, { anchor: now, side: 1 }));
    return coming && coming.start < now.end.plus(ADDENDUM) ? undefined : side;
  }

  private isOnWrongSide(value: string | undefined, time: ToldTime): boolean {
    const [period, now, side] = [periodOf(value), this.periodAt(DOCUMENT), this.sideOf(time)];
    if (!period || !now) return false;
    return side === -1 ? period.start >= now.end : side === 1 && period.end <= now.start;
  }

  /** The item of its range or list that lends it a year. A range's end never comes before its start, whatever the tense. */
  private neighbour(time: ToldTime, expression: Expression): EntityKey | undefined {
    const lender = this.lenders.get(time);
    const anchor = this.periodAt(lender?.time.entity.key);
    if (!lender || !anchor) return undefined;
    const isBound = lender.side === -1 || (lender.isRange && time.side === -1);
    const isWrong = !isBound && this.isOnWrongSide(resolve(expression, { anchor, side: lender.side }), time);
    return isWrong ? undefined : lender.time.entity.key;
  }

  /** The paragraph's last date, or the start of the range that it ends, if this month and day come soon after it. */
  private shortlyBefore(time: ToldTime): ToldTime | undefined {
    const { expression, paragraph } = time;
    if (expression?.kind !== 'date' || !lacksYear(time)) return undefined;
    let last = this.anchors.inStory(time);
    for (let steps = 0; last && !this.periodAt(last.entity.key) && steps < 8; steps++)
      last = this.anchors.inStory(last);
    return [last, last && time.sentence - last.sentence <= 1 ? this.startOf(last) : undefined].find((other) => {
      const anchor = other?.paragraph === paragraph && this.periodAt(other.entity.key);
      return anchor && followsSoon(expression.date, anchor);
    });
  }

  /** The start of the range that a time ends, if that is under half a year long. */
  private startOf(end: ToldTime): ToldTime | undefined {
    const start = this.anchors.inStory(end);
    if (!start || jointOf(this.story.text, start, end) !== 'range') return undefined;
    const [first, last] = [start, end].map(({ entity }) => this.periodAt(entity.key));
    return first && last && last.end < first.start.plus({ months: 6 }) ? start : undefined;
  }

  /** The story gives the year, unless the tense rules that out. Dates that one sentence tells in turn stay together even then. */
  private storyYear(time: ToldTime, expression: Expression): EntityKey | undefined {
    const last = this.shortlyBefore(time);
    if (!last) return undefined;
    const value = resolve(expression, { anchor: this.periodAt(last.entity.key), side: 1 });
    const [period, now] = [periodOf(value), this.periodAt(DOCUMENT)];
    const isSame = value === resolve(expression, { anchor: now, side: this.sideOf(time) });
    const isFarAhead = period && now && period.start > now.end.plus({ years: 1 });
    const isWrong = this.isOnWrongSide(value, time) && !this.areInTurn(last, time);
    return isSame || isFarAhead || isWrong ? undefined : last.entity.key;
  }

  private areInTurn(first: ToldTime, second: ToldTime): boolean {
    const arePast = [first, second].every((time) => time.side === -1 && lacksYear(time));
    const isOneSentence = first.sentence === second.sentence;
    return arePast && isOneSentence && !LOOKS_BACK.test(this.story.text.slice(first.range.end, second.range.start));
  }

  /** "Cycle 2 on 3/29 and cycle 3 on 4/19", told as past on 1 April: since the second is last year's, so is the first. */
  private runsPastToday(time: ToldTime, value: string | undefined): boolean {
    if (time.side !== -1 || !lacksYear(time) || this.shortlyBefore(time)) return false;
    let [last, anchor] = [time, periodOf(value)];
    for (const next of this.anchors.after(time)) {
      const { expression } = next;
      if (!anchor || expression?.kind !== 'date' || !this.areInTurn(last, next)) return false;
      if (!this.lenders.get(next)?.isRange && !followsSoon(expression.date, anchor)) return false;
      const later = resolve(expression, { anchor, side: 1 });
      if (this.isOnWrongSide(later, next)) return true;
      [last, anchor] = [next, periodOf(later)];
    }
    return false;
  }
}
