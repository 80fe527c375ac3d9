// Ranges and lists of dates, such as "5 to 23 October 2020", whose items borrow a month or a year from one another.
import { MONTH, type DateOrder, type WrittenDate } from './calendar';
import { isCount } from './expression';
import { originOf, wayOf, WEEKDAY, YEAR_AFTER, type MeaningOf, type Sign } from './meaning';
import { plainWords } from './plainWords';
import { BIRTH, type ToldTime } from './story';

/** The neighbour that a time counts from, and on which side of it the time lies. */
export interface Lender {
  readonly time: ToldTime;
  readonly side: Sign;
  readonly isRange: boolean;
}

type Joint = 'range' | 'list';

const RANGE = /^(?:-+>?|[~→]|(?:up )?(?:to|through|thru|until|till?))(?: the)?$/;
const LIST = /^(?:,|,? ?(?:and|or|&))(?: again)?(?: on| in)?(?: the)?$/;
const DAY_ALONE = new RegExp(
  String.raw`^(?:(?:about|around|the|${WEEKDAY.source}),? )*(\d\d?)(?:st|nd|rd|th|\.)?(?:,? (?:of )?(?:(\d{4})|(that|this|last|next) year))?$`,
);
const HAS_MONTH = new RegExp(MONTH);
const DAY_BEFORE_MONTH = new RegExp(`\\d.*${MONTH}`);
/** Each item is read from its neighbour, so this bounds the depth of that recursion. */
const MOST_ITEMS = 40;
/** A list may run backwards. Its next date is next year's only if it would come within half a year. */
const HALF_A_YEAR = 6 * 31;

function dateOf(time: ToldTime | undefined): MeaningOf<'date'> | undefined {
  return time?.expression?.kind === 'date' && time.expression.date.month ? time.expression : undefined;
}

export function jointOf(text: string, first: ToldTime, second: ToldTime): Joint | undefined {
  const gap = text.slice(first.range.end, second.range.start);
  if (gap.length > 24 || first.sentence !== second.sentence || BIRTH.test(first.wording.before)) return undefined;
  if ([first, second].some(({ entity }) => entity.type === 'DOCTIME')) return undefined;
  const words = plainWords(gap);
  if (RANGE.test(words) || (words.startsWith('and') && /\bbetween (?:the )?$/.test(first.wording.before)))
    return 'range';
  return LIST.test(words) ? 'list' : undefined;
}

/** "28 March, 4 and 11 April" names each month after its days, and "March 28, 30 and April 4" before them. */
function withMonth(items: readonly ToldTime[], at: number, order: DateOrder): ToldTime {
  const time = items[at];
  const match = !time.expression && !isCount(time.wording) && DAY_ALONE.exec(time.wording.words);
  if (!match || !['', 'DATE'].includes(time.wording.timeClass)) return time;
  const [earlier, later] = [items.slice(0, at).findLast(dateOf), items.slice(at + 1).find(dateOf)];
  const words = later?.wording.words ?? '';
  const isLater = later && (HAS_MONTH.test(words) ? DAY_BEFORE_MONTH.test(words) : order === 'day-first');
  const { month, day: theirs } = dateOf(isLater ? later : earlier)?.date ?? {};
  if (!month || !theirs) return time;
  const day = Number(match[1]);
  const shift = isLater ? -Number(day > theirs) : Number(day < theirs);
  const date = { year: Number(match[2]) || undefined, month: ((month + shift + 11) % 12) + 1, day };
  const year = match[3] ?? YEAR_AFTER.exec(time.wording.after)?.[0] ?? '';
  return { ...time, expression: { kind: 'date', date, years: wayOf(year), from: originOf(year) } };
}

export function lacksYear({ expression }: ToldTime): boolean {
  if (expression?.kind !== 'date' || expression.from !== 'document') return false;
  return expression.date.year === undefined && expression.years === undefined && !expression.way;
}

const placeInYear = ({ month = 0, day = 0 }: WrittenDate): number => month * 31 + day;

/** In a list, dates are written alike. Others are two clauses that meet at a comma. */
function areAlike(first: ToldTime, second: ToldTime): boolean {
  const isNumeric = ({ wording }: ToldTime): boolean => /\d[/.]\d/.test(wording.words);
  return !dateOf(first)?.date.day === !dateOf(second)?.date.day && isNumeric(first) === isNumeric(second);
}

/** An item counts from the next if a year is still to come, unless it ends a range that began with one. */
function lenderOf(items: readonly ToldTime[], joints: readonly Joint[], at: number): Lender | undefined {
  const [time, previous, next] = [items[at], items[at - 1] as ToldTime | undefined, items.at(at + 1)];
  const endsRange = joints[at - 1] === 'range';
  if (endsRange && time.expression?.kind === 'weekday' && previous?.expression?.kind === 'weekday')
    return (time.expression.way ?? time.expression.weeks) ? undefined : { time: previous, side: 1, isRange: true };
  const own = dateOf(time)?.date;
  if (!own || !lacksYear(time)) return undefined;
  const ahead = items.slice(at + 1).find((other) => !lacksYear(other));
  const looksAhead = dateOf(ahead)?.from === 'document' && !(endsRange && previous && !lacksYear(previous));
  const [neighbour, joint] = looksAhead ? [next, joints[at]] : [previous, joints[at - 1]];
  const theirs = dateOf(neighbour)?.date;
  if (!neighbour || !theirs || (joint === 'list' && !areAlike(time, neighbour))) return undefined;
  const backwards = (placeInYear(own) - placeInYear(theirs)) * (looksAhead ? 1 : -1);
  if (joint === 'list' && backwards > 0 && backwards < HALF_A_YEAR)
    return looksAhead ? { time: neighbour, side: 1, isRange: false } : undefined;
  return { time: neighbour, side: looksAhead ? -1 : 1, isRange: joint === 'range' };
}

/** In "from July to November of that year", July too counts from the story. */
function withStoryYear(time: ToldTime, last: ToldTime | undefined): ToldTime {
  const [own, theirs] = [dateOf(time), dateOf(last)];
  const isLent = own && lacksYear(time) && theirs?.from === 'story' && theirs.years === 0;
  return isLent ? { ...time, expression: { ...own, years: 0, from: 'story' } } : time;
}

/** The times, in reading order, with the months that they borrow, and for each the neighbour whose year it takes. */
export function readSeries(
  text: string,
  told: readonly ToldTime[],
  order: DateOrder,
): { times: ToldTime[]; lenders: Map<ToldTime, Lender> } {
  const series: { items: ToldTime[]; joints: Joint[] }[] = [];
  for (const [i, time] of told.entries()) {
    const last = series.at(-1);
    const joint = last && last.items.length < MOST_ITEMS && jointOf(text, told[i - 1], time);
    if (joint) {
      last.items.push(time);
      last.joints.push(joint);
    } else series.push({ items: [time], joints: [] });
  }
  const lenders = new Map<ToldTime, Lender>();
  const times = series.flatMap(({ items: written, joints }) => {
    const items = written
      .map((_, i) => withMonth(written, i, order))
      .map((time, _, all) => withStoryYear(time, all.at(-1)));
    for (const [i, time] of items.entries()) {
      const lender = lenderOf(items, joints, i);
      if (lender) lenders.set(time, lender);
    }
    return items;
  });
  return { times, lenders };
}
