// On which side of a note's own date its other dates lie, as far as their words alone say.
import { isTime, type Mention } from '../annotation/annotations';
import { spanText } from '../text/span';
import { ORDERS, type DateOrder } from './calendar';
import type { Sign } from './meaning';
import { docTimeOf } from './header';
import { readAlone, type Dating } from './dating';
import { periodOf, type Period } from './value';

const LONGEST_DATE = 60;

/**
 * The note's date is found as in `readTimes`. No side is given to a date without its year, or to one that changes sides
 * with the order of day and month where the project has not set that.
 */
export function withSides<M extends Mention>(
  text: string,
  mentions: readonly M[],
  { order, tableDate, isTableDoubtful }: Dating = {},
): (M & { side?: Sign })[] {
  const orders = order ? [order] : ORDERS;
  const wordsOf = (mention?: Mention): string => (mention ? spanText(mention.span, text).slice(0, LONGEST_DATE) : '');
  const periodIn = (words: string, each: DateOrder): Period | undefined => periodOf(readAlone(words, each));
  const today = orders.map(
    (each) =>
      periodIn(wordsOf(mentions.find(({ type }) => type === 'DOCTIME')), each) ??
      periodIn(tableDate ?? '', isTableDoubtful ? 'doubtful' : each) ??
      periodIn(wordsOf(docTimeOf(text)), each),
  );
  if (!today.some(Boolean)) return [...mentions];
  const sideOf = (time: Mention): Sign | undefined => {
    const sides = orders.flatMap((each, i): Sign[] => {
      const [period, now] = [periodIn(wordsOf(time), each), today[i]];
      if (!period || !now) return [];
      return [period.end <= now.start ? -1 : period.start >= now.end ? 1 : 0];
    });
    return new Set(sides).size === 1 ? sides[0] : undefined;
  };
  return mentions.map((mention) => (isTime(mention.type) ? { ...mention, side: sideOf(mention) } : mention));
}
