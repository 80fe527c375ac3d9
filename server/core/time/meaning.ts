// What a time's words can say, before anything is known of the dates around it.
import type { WrittenDate } from './calendar';
import type { Clock } from './clock';
import type { Amount, Grain, Unit } from './value';

/** All in plain words. `before` and `after` are the nearest of its sentence. */
export interface Wording {
  readonly words: string;
  readonly before: string;
  readonly after: string;
  /** THYME's Class, or empty. */
  readonly timeClass: string;
}

export type Sign = -1 | 0 | 1;

/** The document time, the last time of the story, or the event that these words name. */
export type Origin = 'document' | 'story' | { readonly event: string };

export type Meaning =
  | { readonly kind: 'fixed'; readonly value: string }
  /** `way` is that of "last" and "next", and `years` that of "last year". The grain is that of "the week of". `orYear` is what its day may be instead. */
  | {
      readonly kind: 'date';
      readonly date: WrittenDate;
      readonly way?: Sign;
      readonly years?: Sign;
      readonly grain?: 'week';
      readonly orYear?: number;
      readonly from: Origin;
    }
  /** Day 6.5 is the weekend. `plus` is the week of "a week from Friday". */
  | {
      readonly kind: 'weekday';
      readonly day: number;
      readonly way?: Sign;
      readonly weeks?: Sign;
      readonly plus?: Amount;
      readonly from: Origin;
    }
  /** With no `way`, it is the side on which the time's events lie. With no `grain`, it is as fine as its amount. */
  | {
      readonly kind: 'offset';
      readonly amount: Amount;
      readonly way?: Sign;
      readonly grain?: Grain;
      readonly from: Origin;
    }
  /** "In 3 days" counts from the document time, unless it is said of something past. */
  | { readonly kind: 'ahead'; readonly amount: Amount; readonly from: Origin }
  | { readonly kind: 'same' | 'clock'; readonly from: Origin };

export type MeaningOf<K extends Meaning['kind']> = Extract<Meaning, { kind: K }>;

export type Expression = Meaning & { readonly clock?: Clock };

export const WEEKEND = 6.5;
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
export const WEEKDAY =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun|weekend)\b/;
export const BACK = /\b(?:last|past|previous|prior|preceding)\b/;
const FORTH = /\b(?:next|coming|upcoming|following|subsequent)\b/;
const OF_STORY = /\b(?:that|same|following|subsequent|previous|prior|preceding|the next)\b/;

/** The year that stands just after a date's own words. */
export const YEAR_AFTER = /^ (?:of )?(?:that|this|last|next) year\b/;

export const fixed = (value: string | undefined): Meaning | undefined => (value ? { kind: 'fixed', value } : undefined);
export const offset = (count: number, unit: Unit, from: Origin): Meaning => ({
  kind: 'offset',
  amount: [[Math.abs(count), unit]],
  way: Math.sign(count) as Sign,
  from,
});

export function wayOf(words: string): Sign | undefined {
  if (BACK.test(words)) return -1;
  if (FORTH.test(words)) return 1;
  return /\b(?:this|that|same|current)\b/.test(words) ? 0 : undefined;
}

export const originOf = (words: string): Origin => (OF_STORY.test(words) ? 'story' : 'document');

/** `name` matches `WEEKDAY`. */
export function weekdayNumber(name: string): number {
  return name === 'weekend' ? WEEKEND : WEEKDAYS.indexOf(name.slice(0, 3)) + 1;
}
