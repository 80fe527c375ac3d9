// What a time's words say, before anything is known of the dates around it. These are rules, and no part of the model.
import { memoize } from '../base/memoize';
import { readAmount, readShorthand, UNIT, type Measured } from './amounts';
import { MONTH, readDate, splitClock, type DateOrder, type WrittenDate } from './calendar';
import { isFrequency, readFrequency } from './frequencies';
import { durationValue, type Amount, type Unit } from './value';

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
  /** `way` is that of "last" and "next", and `years` that of "last year". */
  | {
      readonly kind: 'date';
      readonly date: WrittenDate;
      readonly way?: Sign;
      readonly years?: Sign;
      readonly from: Origin;
    }
  /** Day 6.5 is the weekend. */
  | {
      readonly kind: 'weekday';
      readonly day: number;
      readonly way?: Sign;
      readonly weeks?: Sign;
      readonly from: Origin;
    }
  /** With no `way`, it is the side on which the time's events lie. */
  | { readonly kind: 'offset'; readonly amount: Amount; readonly way?: Sign; readonly from: Origin }
  /** "In 3 days" counts from the document time, unless it is said of something past. */
  | { readonly kind: 'ahead'; readonly amount: Amount; readonly from: Origin }
  | { readonly kind: 'same' | 'clock'; readonly from: Origin };

export type Expression = Meaning & { readonly clock?: string };

export const WEEKEND = 6.5;
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const WEEKDAY = /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun|weekend)\b/;
const BACK = /\b(?:last|past|previous|prior|preceding)\b/;
const FORTH = /\b(?:next|coming|upcoming|following|subsequent)\b/;
const OF_STORY = /\b(?:that|same|following|subsequent|previous|prior|preceding|the next)\b/;

const fixed = (value: string | undefined): Meaning | undefined => (value ? { kind: 'fixed', value } : undefined);
const offset = (count: number, unit: Unit, from: Origin): Meaning => ({
  kind: 'offset',
  amount: [[Math.abs(count), unit]],
  way: Math.sign(count) as Sign,
  from,
});

function wayOf(words: string): Sign | undefined {
  if (BACK.test(words)) return -1;
  if (FORTH.test(words)) return 1;
  return /\b(?:this|that|same|current)\b/.test(words) ? 0 : undefined;
}

const originOf = (words: string): Origin => (OF_STORY.test(words) ? 'story' : 'document');

function reference({ words }: Wording): Meaning | undefined {
  const bare = words.replace(/^(?:(?:at|in|as of|for|right|just|very|more|most|quite|the) )+/, '');
  if (
    /^(?:now(?:adays)?|current(?:ly| time)?|present(?:ly| time)?|moment|this (?:time|point|stage)(?: in time)?|these days|time being)$/.test(
      bare,
    )
  )
    return fixed('PRESENT_REF');
  if (/^(?:recent(?:ly)?|lately|previously|formerly|(?:(?:recent|remote|distant) )?past)$/.test(bare))
    return fixed('PAST_REF');
  if (/^(?:(?:near )?future|soon|shortly)$/.test(bare)) return fixed('FUTURE_REF');
  return /^(?:(?:that|same) (?:time|point|date|visit|occasion)|time|then)$/.test(bare)
    ? { kind: 'same', from: 'story' }
    : undefined;
}

/** The day of an operation is POD 0, and that of an admission is hospital day 1. */
function numberedDay({ words, after }: Wording): Meaning | undefined {
  const match =
    /\b(?:day|pod|hd|ppd)(?: ?#| no\.?| number)?[ -]?\+?(\d{1,3})\b|\b(\d{1,3})(?:st|nd|rd|th) (?:[a-z-]+ ){0,2}day\b/.exec(
      words,
    );
  if (!match || new RegExp(MONTH).test(words) || /\d ?(?:-|to|and) ?\d/.test(words)) return undefined;
  const day = Number(match[1] ?? match[2]);
  if (/\bpod|\bpost[ -]?(?:op|surg|proc)/.test(`${words} ${after.slice(0, 10)}`))
    return offset(day, 'day', { event: 'surgery' });
  if (/\bppd|\bpost[ -]?partum/.test(words)) return offset(day, 'day', { event: 'delivery' });
  if (/\bhd|\bhospital\b/.test(words)) return offset(day - 1, 'day', { event: 'admission' });
  const [, link, event = ''] =
    /^ ?(of|after|following|post)\b(.*)/.exec(words.slice(match.index + match[0].length) + after) ?? [];
  return offset(link === 'of' ? day - 1 : day, 'day', { event });
}

function namedDay({ words, timeClass }: Wording): Meaning | undefined {
  if (/\b(?:week|month|year)s?\b|\bdays\b/.test(words)) return undefined;
  if (/\byesterday\b|\blast (?:night|evening)\b/.test(words))
    return offset(/\b(?:day|night) before\b/.test(words) ? -2 : -1, 'day', 'document');
  if (/\btomorrow\b/.test(words)) return offset(/\bday after\b/.test(words) ? 2 : 1, 'day', 'document');
  const isToday = /\b(?:today|tonight|this (?:morning|afternoon|evening|[ap]\.?m))\b/.test(words);
  return isToday && timeClass !== 'DURATION' ? offset(0, 'day', 'document') : undefined;
}

/** 3/7 is also a date, so it takes a class, a word beside it, or a project that writes the day first. */
function shorthand(wording: Wording, order: DateOrder): Measured | undefined {
  const found = readShorthand(wording.words);
  if (!found) return undefined;
  const [before, after] = [wording.before + found.before, found.after + wording.after];
  if (/\b(?:on|since|dated|until) $/.test(before) && wording.timeClass !== 'DURATION') return undefined;
  const isCued =
    wording.timeClass === 'DURATION' ||
    /\/52/.test(wording.words) ||
    /^ ?(?:ago|hx|history|h\/o|later|earlier|previously|course)\b/.test(after) ||
    /\b(?:past|last|next|x) ?$/.test(before) ||
    (/\b(?:in|within) $/.test(before) && /\/7/.test(wording.words));
  return isCued || (order === 'day-first' && /\b(?:in|within|for|review|r\/v|f\/u) $/.test(before)) ? found : undefined;
}

function eventAfter(words: string): Origin {
  const [, named = ''] = /^ ?(?:to |than )?([a-z][a-z' -]*)/.exec(words) ?? [];
  if (/^(?:that|this|then)\s*$/.test(named) || named === '') return 'story';
  return /^(?:today|now)\b/.test(named) ? 'document' : { event: named };
}

function counted(wording: Wording, measured: Measured): Meaning | undefined {
  const { amount } = measured;
  const isPoint =
    ['DATE', 'TIME'].includes(wording.timeClass) || (wording.timeClass === '' && !/\bfor $/.test(wording.before));
  const after = (measured.after + (isPoint ? wording.after : '')).replace(/^'?s?(?: or so| time)?[ -]*/, '');
  const before = wording.before + measured.before;
  const shift = (way: Sign | undefined, from: Origin): Meaning => ({ kind: 'offset', amount, way, from });
  const [, back, forth, rest = ''] =
    /^(?:(before|prior|earlier|previously|preceding)|(after(?:wards?)?|later|thereafter|following|post|from|into))\b-?(.*)/.exec(
      after,
    ) ?? [];
  if (BACK.test(measured.before) && measured.isCounted) return fixed(durationValue(amount));
  if (/^(?:ago|back)\b/.test(after)) return shift(-1, 'document');
  if (/^(?:post-?op|pta\b)/.test(after))
    return after.startsWith('pta') ? shift(-1, { event: 'admission' }) : shift(1, { event: 'surgery' });
  if (wording.timeClass === 'DURATION' && !/^(?:later|earlier)/.test(after)) return fixed(durationValue(amount));
  if (back || forth) {
    const namesEvent = !/^(?:earlier|previously|later|afterwards?|thereafter)$/.test(back ?? forth);
    return shift(back ? -1 : 1, namesEvent ? eventAfter(rest) : 'story');
  }
  if (!measured.isCounted) {
    const way = wayOf(measured.before);
    const isLength = wording.timeClass === '' && /\bthe (?:last|past)\b/.test(measured.before);
    if (isLength || /\b(?:all|whole|entire|1th|1st)\b/.test(measured.before)) return fixed(durationValue(amount));
    const [[count, unit]] = amount;
    if (way !== undefined) return offset(way * (count ?? 0), unit, originOf(measured.before));
    const isOfThis =
      /\b(?:end|start|beginning|middle|rest) of the|\bin the $/.test(measured.before) || /^end\b/.test(after);
    return isOfThis && unit !== 'day' ? offset(0, unit, 'document') : undefined;
  }
  if (!isPoint || /\b(?:for|x|over|past|last|during) (?:\w+ )?$/.test(before)) return fixed(durationValue(amount));
  if (/\b(?:in|within|review|r\/v|f\/u|follow[ -]?up|rtc) (?:(?:about|approximately|around|the|next) )*$/.test(before))
    return { kind: 'ahead', amount, from: 'document' };
  if (wording.timeClass === '') return fixed(durationValue(amount));
  if (!/\b(?:after|at) (?:\w+ )?$/.test(before)) return shift(undefined, 'document');
  return shift(1, /\bafter /.test(before) && !/^(?:of|on)\b/.test(after) ? 'story' : { event: '' });
}

const RANGE_END = new RegExp(
  `^ ?(?:to|and|or|through|until|-) ?((?:${MONTH}|\\d\\d?(?:st|nd|rd|th)?|of|[ ,./])*?\\d{4})\\b`,
);

/** In "from October to December 2010", the year is October's too. */
function sharedYear({ month = 1 }: WrittenDate, after: string, order: DateOrder): number | undefined {
  const words = RANGE_END.exec(after)?.[1];
  if (!words) return undefined;
  const year = Number(words.slice(-4));
  return (readDate(words, order)?.month ?? month) < month ? year - 1 : year;
}

function writtenDate({ words, after }: Wording, order: DateOrder): Meaning | undefined {
  if (/^ ?(?:%|(?:mg|mcg|g|ml|cc|mm|cm|mmhg|units?|iu|u|tabs?)\b)/.test(after)) return undefined;
  const decade = /\b((?:19|20)\d)0'?s\b/.exec(words);
  if (decade) return fixed(`${decade[1]}X`);
  const date = readDate(words, order);
  if (!date) return undefined;
  const shared = date.year ?? sharedYear(date, after, order);
  if (shared !== undefined) return { kind: 'date', date: { ...date, year: shared }, from: 'document' };
  const year = /\b(?:the )?\w+ year\b/.exec(words.replace(/^the year/, ''))?.[0];
  if (year) return { kind: 'date', date, years: wayOf(year), from: originOf(year) };
  return { kind: 'date', date, way: wayOf(words) || undefined, from: originOf(words) };
}

function weekday({ words, before, after }: Wording): Meaning | undefined {
  const name = WEEKDAY.exec(words)?.[0];
  if (!name || /\d/.test(words) || WEEKDAY.test(words.replace(name, ''))) return undefined;
  // "Monday through Friday" is a habit.
  if (/day (?:through|thru) $/.test(before) || /^ (?:through|thru) \w+day/.test(after)) return undefined;
  const day = name === 'weekend' ? WEEKEND : WEEKDAYS.indexOf(name.slice(0, 3)) + 1;
  const from = /\b(?:that|same|following)\b/.test(words) ? 'story' : 'document';
  if (/\bweek\b/.test(words))
    return /\ba week\b/.test(words) ? undefined : { kind: 'weekday', day, weeks: wayOf(words), from };
  return { kind: 'weekday', day, way: wayOf(words) || undefined, from };
}

const HAS_LENGTH = new RegExp(`(?:\\d[ -]?|\\b(?:an?|few|several|of) )${UNIT}(?! of)`);

function meaningOf(wording: Wording, order: DateOrder): Meaning | undefined {
  const { words, timeClass } = wording;
  const length = shorthand(wording, order);
  if (length) return counted(wording, length);
  const named = reference(wording) ?? numberedDay(wording) ?? namedDay(wording);
  if (named) return named;
  const isLength = HAS_LENGTH.test(words) || timeClass === 'DURATION';
  const day = isLength ? undefined : (writtenDate(wording, order) ?? weekday(wording));
  if (day || new RegExp(MONTH).test(words)) return day;
  const measured = readAmount(words.replace(/\b(?:morning|afternoon|evening)\b/, 'day'));
  return measured && counted(wording, measured);
}

function parse(wording: Wording, order: DateOrder): Expression | undefined {
  const { timeClass } = wording;
  if (timeClass === 'SET' || isFrequency(wording.words)) return fixed(readFrequency(wording.words));
  if (timeClass === 'QUANTIFIER') return undefined;
  const { words, clock } =
    timeClass === 'DURATION' ? { ...wording, clock: undefined } : splitClock(wording.words, timeClass === 'TIME');
  const meaning = meaningOf({ ...wording, words: words.trim() }, order);
  if (meaning) return { ...meaning, clock };
  const isBare =
    /^(?:\W|\b(?:at|in|the|about|around|approximately|early|late|morning|afternoon|evening|(?:over)?night)\b)*$/.test(
      words,
    );
  return clock && isBare ? { kind: 'clock', clock, from: 'story' } : undefined;
}

export const readExpression: typeof parse = memoize(parse);
