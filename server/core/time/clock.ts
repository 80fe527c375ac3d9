// Times of day as they are written, in plain words. Chrono's grammar reads those with a colon, "am" or "o'clock".
import * as chrono from 'chrono-node/en';
import { MONTH, two } from './calendar';

export interface Clock {
  readonly hour?: number;
  readonly minute?: number;
  /** Whether the hour could be either of a day's two. It is `guessed` as written, and `unknown` for "7 o'clock". */
  readonly half?: 'guessed' | 'unknown';
  /** As TimeML spells it: MO, AF, EV or NI. */
  readonly part?: string;
  /** Whether the words name a night by the day on which it began, as "last night" and "Monday night" do. */
  readonly namesNight?: boolean;
}

const CLOCK =
  /(?:(?<=\d)t|@ ?|\bat |\b)(\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]\.?m\b\.?|z|[+-]\d\d:\d\d)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\b\.?|\d\d? o'?clock|noon\b|midday\b|midnight\b)/;
const HOURS = String.raw`([01]\d|2[0-3]|24(?=00))([0-5]\d)(?:[0-5]\d)?(?: ?h(?:ou)?rs?\b| ?h\b)?`;
const MILITARY = new RegExp(
  String.raw`(?<=\bat (?:about |around )?|@ ?|(?:[/.-]\d\d |[/.-]\d{4} |^\d{8} ?t?|(?:today|yesterday|tonight|tomorrow) )(?=\w+ ?\w*$))${HOURS}(?![\w/:-]|\.\d)`,
);
const OPENS_WITH_HOURS = new RegExp(String.raw`^(?:~ ?|about |around |approximately )?(?=\d{4}(?! ${MONTH}|\d))`);
const PART_OF_DAY = /\b(?:(morning|a\.?m\.?)|(afternoon|p\.?m\.?)|(evening)|((?:to|over)?night))(?![a-z])/;
const PARTS = ['MO', 'AF', 'EV', 'NI'];

function partIn(words: string): Clock | undefined {
  const groups: (string | undefined)[] | undefined = PART_OF_DAY.exec(words)?.slice(1);
  const namesNight = /\b(?:tonight|(?<!\bat )night of|(?<!\b(?:at|the) )night)\b/.test(words);
  return groups && { part: PARTS[groups.findIndex(Boolean)], namesNight };
}

/** Takes the time of day out of the words. Only where `isTimeOfDay` are "1945" and "02.10" one. */
export function splitClock(written: string, isTimeOfDay: boolean): { words: string; clock?: Clock } {
  const words = isTimeOfDay ? written.replace(OPENS_WITH_HOURS, 'at ').replace(/^(\d\d?)\.(\d\d)$/, '$1:$2') : written;
  const military = MILITARY.exec(words);
  if (military) {
    const rest = words.replace(MILITARY, '');
    return { words: rest, clock: { ...partIn(rest), hour: Number(military[1]), minute: Number(military[2]) } };
  }
  const found = CLOCK.exec(words)?.[1];
  const rest = words.replace(CLOCK, ' ');
  if (!found) return { words, clock: partIn(words) };
  if (/^24:00(?::00)?$/.test(found)) return { words: rest, clock: { hour: 24, minute: 0 } };
  const start = chrono.casual.parse(`at ${found.replace(/z$|[+-].*/, '')}`).at(0)?.start;
  const hour = start?.get('hour') ?? undefined;
  if (!start || hour === undefined) return { words };
  const isEither = hour <= 12 && /^[1-9][\d:]*(?: o'?clock)?$/.test(found);
  const half = isEither ? (found.endsWith('clock') ? 'unknown' : 'guessed') : undefined;
  return { words: rest, clock: { ...partIn(rest), hour, minute: start.get('minute') ?? 0, half } };
}

/** As TimeML spells it. `partOfDay` is that of the day beside it, as in "last night, at 2 am", which is the next day's. */
export function timeOf(clock: Clock, partOfDay?: string): { time?: string; isNextDay?: boolean } {
  const { minute = 0, half, part = partOfDay } = clock;
  if (clock.hour === undefined || (half === 'unknown' && !part)) return { time: clock.part };
  const early = clock.hour % 12;
  const isLate = part === 'NI' ? early > 5 : part !== 'MO';
  const hour = half && part ? early + (isLate ? 12 : 0) : clock.hour;
  const isNextDay = hour < 12 && part === 'NI' && (partOfDay === 'NI' || clock.namesNight);
  return { time: `${two(hour)}:${two(minute)}`, isNextDay };
}
