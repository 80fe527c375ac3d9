// Reads a time's words, before anything is known of the dates around it. These are rules, and no part of the model.
import { memoize } from '../base/memoize';
import { readAmount, UNIT } from './amounts';
import { MONTH, readDate, type DateOrder, type WrittenDate } from './calendar';
import { splitClock } from './clock';
import { isFrequency, readFrequency } from './frequencies';
import {
  fixed,
  originOf,
  wayOf,
  WEEKDAY,
  weekdayNumber,
  YEAR_AFTER,
  type Expression,
  type Meaning,
  type Wording,
} from './meaning';
import { compoundOffset, counted, namedDay, numberedDay, shorthand } from './offsets';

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

const RANGE_END = new RegExp(
  `^ ?(?:to|and|or|through|until|-) ?(?!\\d{4})((?:${MONTH}|\\d\\d?(?:st|nd|rd|th)?|of|[ ,./])*?\\d{4})\\b`,
);

/** In "from October to December 2010", the year is October's too. */
function sharedYear({ month = 1 }: WrittenDate, after: string, order: DateOrder): number | undefined {
  const words = RANGE_END.exec(after)?.[1];
  if (!words || !/\w.*\d{4}/.test(words)) return undefined;
  const year = Number(words.slice(-4));
  return (readDate(words, order)?.month ?? month) < month ? year - 1 : year;
}

const COUNTED = '(?:days?|d|pod|hd|cycles?|c|weeks?|wks?|months?|fractions?)';
const COUNTS = new RegExp(String.raw`\b${COUNTED} ?#? ?\d\d?[/-]\d\d?(?![/.-]?\d)`);
const COUNTS_FOLLOW = new RegExp(
  String.raw`(?<!\b(?:that|same|next|last|following) )\b${COUNTED} ?#? ?(?:\d\d?(?:-\d\d?)?(?: ?,| and|, and)? )*$`,
);

/** "Days 1-3" and "cycles 2-4" count something, and are no month and day. "Cycle 2 3/4" has a date. */
export function isCount({ words, before }: Wording): boolean {
  return COUNTS.test(words) || (/^\d\d?(?:-\d\d?)?$/.test(words) && COUNTS_FOLLOW.test(before));
}

const DAY_OR_YEAR = String.raw`(?<![\w/])(?:[1-9]/0[1-9]|${MONTH}-(?:[0-2]\d|3[01]))(?!/?\d)`;
const IS_DAY_OR_YEAR = new RegExp(`^${DAY_OR_YEAR}$`);
const JOINT = ' ?(?:-|to|through|and) ?';
const [BEFORE_ITS_LIKE, AFTER_ITS_LIKE] = [
  new RegExp(`^${JOINT}${DAY_OR_YEAR}`),
  new RegExp(`${DAY_OR_YEAR}${JOINT}$`),
];

/** "6/03" and "Sep-18" end in a year at least as often as in a day, and so does what is in a range with them. */
function mayEndInYear({ words, before, after }: Wording): boolean {
  if (/\bon $/.test(before)) return false;
  const isBesideOne = /^\d\d?\/\d\d$/.test(words) && (BEFORE_ITS_LIKE.test(after) || AFTER_ITS_LIKE.test(before));
  return isBesideOne || IS_DAY_OR_YEAR.test(words);
}

/** The 19 that both ends of "7/19-12/19" share. */
function sharedEnding({ words, before, after }: Wording): number | undefined {
  const ending = /^\d\d?\/(\d\d)$/.exec(words)?.[1];
  const twin = String.raw`(?<![\w/])\d\d?/${ending}(?!/?\d)`;
  const isShared =
    ending && (new RegExp(`^${JOINT}${twin}`).test(after) || new RegExp(`${twin}${JOINT}$`).test(before));
  return isShared ? Number(ending) : undefined;
}

function writtenDate(wording: Wording, order: DateOrder): Meaning | undefined {
  const { words, after } = wording;
  if (isCount(wording) || mayEndInYear(wording)) return undefined;
  if (/^ ?(?:%|(?:mg|mcg|g|ml|cc|mm|cm|mmhg|units?|iu|u|tabs?)\b)/.test(after)) return undefined;
  const decade = /\b((?:19|20)\d)0'?s\b/.exec(words);
  if (decade) return fixed(`${decade[1]}X`);
  const date = readDate(words, order);
  if (!date) return undefined;
  const shared = date.year ?? sharedYear(date, after, order);
  const grain = date.day && /\bweek (?:of|beginning|commencing|starting)\b/.test(words) ? 'week' : undefined;
  if (shared !== undefined) return { kind: 'date', date: { ...date, year: shared }, grain, from: 'document' };
  const year = /\b(?:the )?\w+ year\b/.exec(words.replace(/^the year/, ''))?.[0] ?? YEAR_AFTER.exec(after)?.[0];
  if (year) return { kind: 'date', date, years: wayOf(year), grain, from: originOf(year) };
  return {
    kind: 'date',
    date,
    way: /\bthis\b/.test(words) ? wayOf(words) : wayOf(words) || undefined,
    grain,
    orYear: sharedEnding(wording),
    from: originOf(words),
  };
}

const HOLIDAY = /\b(?:day|easter|palm|good|ash|bowl|holiday|thanksgiving|christmas|new year'?s?) (?:\w+day|weekend)\b/;

function weekday({ words, before, after }: Wording): Meaning | undefined {
  const name = WEEKDAY.exec(words)?.[0];
  if (!name || /\d/.test(words) || WEEKDAY.test(words.replace(name, '')) || HOLIDAY.test(words)) return undefined;
  // "Monday through Friday" is a habit.
  if (/day (?:through|thru) $/.test(before) || /^ (?:through|thru) \w+day/.test(after)) return undefined;
  const day = weekdayNumber(name);
  const from = /\b(?:that|same|following|previous|preceding)\b/.test(words) ? 'story' : 'document';
  if (words.endsWith(`${name} week`)) return { kind: 'weekday', day, way: 1, plus: [[1, 'week']], from };
  if (words.endsWith(' before last')) return { kind: 'weekday', day, way: -1, plus: [[-1, 'week']], from };
  if (/\bweek\b/.test(words))
    return /\ba week\b/.test(words) ? undefined : { kind: 'weekday', day, weeks: wayOf(words), from };
  return { kind: 'weekday', day, way: wayOf(words) || undefined, from };
}

const HAS_LENGTH = new RegExp(`(?:\\d[ -]?|\\b(?:an?|few|several|of) )${UNIT}(?! of)`);

function meaningOf(wording: Wording, order: DateOrder): Meaning | undefined {
  const { words, timeClass } = wording;
  const length = shorthand(wording, order);
  if (length) return counted(wording, length);
  const named = reference(wording) ?? compoundOffset(wording) ?? numberedDay(wording) ?? namedDay(wording);
  if (named) return named;
  const isLength = HAS_LENGTH.test(words) || timeClass === 'DURATION';
  const day = isLength ? undefined : (writtenDate(wording, order) ?? weekday(wording));
  if (day || new RegExp(MONTH).test(words)) return day;
  const measured = readAmount(words.replace(/\b(?:morning|afternoon|evening)\b/, 'day'));
  return measured && counted(wording, measured);
}

/** "At 1945" is no year, whatever class it was given. */
function isTimeOfDay({ words, before, timeClass }: Wording): boolean {
  const isAt = /(?:\bat|@)(?: about| around| approximately)?(?: \d{4}(?: ?,| and|, and| to| ?-))* $/.test(before);
  const isOfDay = /^(?:0\d{3}\b|\d{4} (?:to(?:day|night|morrow)|yesterday|(?:last|this) (?:night|morning|evening)))/;
  return timeClass === 'TIME' || (isAt && /^\d{4}\b/.test(words)) || isOfDay.test(words);
}

function parse(wording: Wording, order: DateOrder): Expression | undefined {
  const { timeClass } = wording;
  if (timeClass === 'SET' || isFrequency(wording.words)) return fixed(readFrequency(wording.words));
  if (timeClass === 'QUANTIFIER') return undefined;
  const { words, clock } =
    timeClass === 'DURATION' ? { ...wording, clock: undefined } : splitClock(wording.words, isTimeOfDay(wording));
  const meaning = meaningOf({ ...wording, words: words.trim() }, order);
  if (meaning) return { ...meaning, clock };
  const isBare =
    /^(?:\W|\b(?:at|in|the|about|around|approximately|early|late|morning|afternoon|evening|(?:over)?night)\b)*$/.test(
      words,
    );
  return clock && isBare ? { kind: 'clock', clock, from: 'story' } : undefined;
}

export const readExpression: typeof parse = memoize(parse);
