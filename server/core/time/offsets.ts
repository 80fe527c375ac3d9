// Times that count from another: "POD 2", "yesterday", "3/52 ago" and "two weeks from tomorrow".
import { readAmount, readShorthand, UNIT, type Measured } from './amounts';
import { MONTH, type DateOrder } from './calendar';
import {
  BACK,
  fixed,
  offset,
  originOf,
  wayOf,
  WEEKDAY,
  weekdayNumber,
  type Meaning,
  type Origin,
  type Sign,
  type Wording,
} from './meaning';
import { durationValue, type Amount, type Grain } from './value';

/** The day of an operation is POD 0, and that of an admission is hospital day 1. */
export function numberedDay({ words, after }: Wording): Meaning | undefined {
  const match =
    /\b(?:day|pod|hd|ppd)(?: ?#| no\.?| number)?[ -]?\+?(\d{1,3})\b|\b(\d{1,3})(?:st|nd|rd|th) (?:[a-z-]+ ){0,2}day\b/.exec(
      words,
    );
  if (!match || new RegExp(MONTH).test(words) || /\d ?(?:[-/]|to|through|and) ?\d/.test(words)) return undefined;
  const day = Number(match[1] ?? match[2]);
  if (/\bpod|\bpost[ -]?(?:op|surg|proc)/.test(`${words} ${after.slice(0, 10)}`))
    return offset(day, 'day', { event: 'surgery' });
  if (/\bppd|\bpost[ -]?partum/.test(words)) return offset(day, 'day', { event: 'delivery' });
  if (/\bhd|\bhospital\b/.test(words)) return offset(day - 1, 'day', { event: 'admission' });
  const [, link, event = ''] =
    /^ ?(of|after|following|post)\b(.*)/.exec(words.slice(match.index + match[0].length) + after) ?? [];
  return offset(link === 'of' ? day - 1 : day, 'day', { event });
}

export function namedDay({ words, timeClass }: Wording): Meaning | undefined {
  if (/\b(?:week|wk|fortnight|month|year)s?\b|\bdays\b|\bday from\b/.test(words)) return undefined;
  if (/\byesterday\b|\blast (?:night|evening)\b/.test(words))
    return offset(/\b(?:day|night) before\b/.test(words) ? -2 : -1, 'day', 'document');
  if (/\btomorrow\b/.test(words)) return offset(/\bday after\b/.test(words) ? 2 : 1, 'day', 'document');
  const isToday = /\b(?:today|tonight|this (?:morning|afternoon|evening|[ap]\.?m))\b/.test(words);
  return isToday && timeClass !== 'DURATION' ? offset(0, 'day', 'document') : undefined;
}

/** 3/7 is also a date, so it takes a class, a word beside it, or a project that writes the day first. */
export function shorthand(wording: Wording, order: DateOrder): Measured | undefined {
  const found = readShorthand(wording.words);
  if (!found) return undefined;
  const [before, after] = [wording.before + found.before, found.after + wording.after];
  const isDate = /\b(?:on|since|dated|until) $/.test(before) && !/^ ?ago\b/.test(after);
  if (isDate && wording.timeClass !== 'DURATION') return undefined;
  const isCued =
    wording.timeClass === 'DURATION' ||
    /\/52/.test(wording.words) ||
    /^ ?(?:ago|hx|history|h\/o|later|earlier|previously|course)\b/.test(after) ||
    /\b(?:past|last|next|x) ?$/.test(before) ||
    (/\b(?:in|within) $/.test(before) && /\/7/.test(wording.words));
  const isBritish =
    /\b(?:in|within|review|r\/v|f\/u) $/.test(before) ||
    (wording.timeClass !== 'DATE' && /(?<!booked |scheduled |planned |listed )\bfor $/.test(before));
  return isCued || (order === 'day-first' && isBritish) ? found : undefined;
}

const WRITTEN_DATE = new RegExp(`^ ?(?:to )?(?:the )?(?:\\d|${MONTH})`);

function eventAfter(words: string): Origin {
  if (WRITTEN_DATE.test(words)) return { event: '' };
  const [, named = ''] = /^ ?(?:to |than )?([a-z][a-z' -]*)/.exec(words) ?? [];
  if (/^(?:that|this|then)\s*$/.test(named) || named === '') return 'story';
  return /^(?:today|now)\b/.test(named) ? 'document' : { event: named };
}

const FROM_DAY = new RegExp(
  `^(?:(from|after|on)|ago|before) (?:(?:this|coming|last|on) )*(today|tonight|tomorrow|yesterday|${WEEKDAY.source})`,
);
const DAYS: Record<string, number | undefined> = { yesterday: -1, today: 0, tonight: 0, tomorrow: 1 };

/** "Two weeks from tomorrow" and "a week ago Saturday" name a day, whatever their unit. */
function fromNamedDay(amount: Amount, after: string): Meaning | undefined {
  const match = FROM_DAY.exec(after);
  if (!match) return undefined;
  const [way, days] = [match[1] ? 1 : -1, DAYS[match[2]]] as const;
  if (days !== undefined) return { kind: 'offset', amount: [...amount, [days * way, 'day']], way, from: 'document' };
  const plus = amount.map(([count, unit]) => [count && count * way, unit] as const);
  // "Three days after Monday" does not say which Monday.
  const heading = /\blast\b/.test(match[0]) ? -1 : /^(?:after|before)/.test(after) ? undefined : way;
  return { kind: 'weekday', day: weekdayNumber(match[2]), way: heading, plus, from: 'document' };
}

/** "Last month", "next quarter" and "the end of the year". */
function calendarUnit({ words, timeClass }: Wording, { amount, before }: Measured, after: string): Meaning | undefined {
  const isLength = timeClass === '' && /\bthe (?:last|past)\b/.test(before);
  if (isLength || /\b(?:all|whole|entire)\b/.test(before)) return fixed(durationValue(amount));
  if (/\b1(?:st|th)\b/.test(before)) return timeClass === '' ? fixed(durationValue(amount)) : undefined;
  const [[count = 0, unit]] = amount;
  const isOfThis = /\b(?:end|start|beginning|middle|rest) of the|\bin the $/.test(before) || /^end\b/.test(after);
  const way = wayOf(before) ?? (isOfThis && unit !== 'day' ? 0 : undefined);
  if (way === undefined) return undefined;
  const grain = /quarter|decade|century/.exec(words)?.[0] as Grain | undefined;
  return { kind: 'offset', amount: [[way && count, unit]], way, grain, from: originOf(before) };
}

export function counted(wording: Wording, measured: Measured): Meaning | undefined {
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
  // "After" begins a clause of its own in "last week after a fall".
  if (!measured.isCounted && wording.timeClass !== 'DURATION' && /\b(?:last|this|next)\b/.test(measured.before))
    return calendarUnit(wording, measured, after);
  const day = measured.isCounted && fromNamedDay(amount, /^ ?(?:ago|on)\b/.test(after) ? measured.after.trim() : after);
  if (day) return day;
  if (/^(?:ago|back)\b/.test(after)) return shift(-1, 'document');
  if (/^(?:post-?op|pta\b)/.test(after))
    return after.startsWith('pta') ? shift(-1, { event: 'admission' }) : shift(1, { event: 'surgery' });
  if (wording.timeClass === 'DURATION' && !/^(?:later|earlier)/.test(after)) return fixed(durationValue(amount));
  if (back && /^ last$/.test(rest)) return offset(-2 * (amount[0][0] ?? 1), amount[0][1], 'document');
  if (back || forth) {
    const namesEvent = !/^(?:earlier|previously|later|afterwards?|thereafter)$/.test(back ?? forth);
    return shift(back ? -1 : 1, namesEvent ? eventAfter(rest) : 'story');
  }
  if (!measured.isCounted) return calendarUnit(wording, measured, after);
  // As a DATE, "the full year" is some year, and not its length.
  if (wording.timeClass === 'DATE' && /^the (?:full|whole) [a-z]+$/.test(wording.words)) return undefined;
  if (!isPoint || /\b(?:for|x|over|past|last|during) (?:\w+ )?$/.test(before)) return fixed(durationValue(amount));
  if (/\b(?:in|within|review|r\/v|f\/u|follow[ -]?up|rtc) (?:(?:about|approximately|around|the|next) )*$/.test(before))
    return { kind: 'ahead', amount, from: 'document' };
  if (wording.timeClass === '') return fixed(durationValue(amount));
  if (!/\b(?:after|at) (?:\w+ )?$/.test(before)) return shift(undefined, 'document');
  return shift(1, /\bafter /.test(before) && !/^(?:of|on)\b/.test(after) ? 'story' : { event: '' });
}

const PART = String.raw`(?:\d+|an?) ${UNIT}`;
const [EARLIER_PART, LATER_PART] = [
  new RegExp(`\\b${PART},? and $`),
  new RegExp(`^,? and ${PART} (?:ago|later|earlier)\\b`),
];

/** Each half of "2 years and 3 months ago" says what the whole does, even where they are marked apart. */
export function compoundOffset(wording: Wording): Meaning | undefined {
  const [head = '', tail = ''] = [
    EARLIER_PART.exec(wording.before)?.[0],
    LATER_PART.exec(wording.after.replace(/^ ,/, ','))?.[0],
  ];
  if ((!head && !tail) || wording.timeClass === 'DURATION') return undefined;
  const whole = readAmount(head + wording.words + tail);
  return whole && whole.amount.length > 1 && /^ (?:ago|later|earlier)\b/.test(whole.after)
    ? counted(wording, whole)
    : undefined;
}
