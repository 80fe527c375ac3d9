// Reads dates for ordering the timeline. They are never suggested or saved.
import * as chrono from 'chrono-node';

/** These count from some other event of the story, not from the document time. */
const ANCHORED_ELSEWHERE =
  /\b(later|after|before|prior|earlier|following|previous|same|that|then|day\s*#?\d|the next)\b/i;

export class DateReader {
  private readonly parser: chrono.Chrono;
  readonly documentDate?: string;

  /** 3/4/2014 is read month first, unless some date in the note can only be day first. */
  constructor(note: string, documentTime?: string) {
    this.parser = /\b(1[3-9]|2\d|3[01])[/.-](0?[1-9]|1[0-2])[/.-](19|20)?\d\d\b/.test(note)
      ? chrono.en.GB
      : chrono.en.casual;
    const date = documentTime && this.read(documentTime);
    this.documentDate = date?.length === 10 ? date : undefined;
  }

  /** `2014`, `2014-03` or `2014-03-03`. `direction` settles the year of a date that has none. */
  read(words: string, direction?: 'before' | 'after'): string | undefined {
    if (ANCHORED_ELSEWHERE.test(words)) return undefined;
    const year = /\b(?:19|20)\d\d\b/.exec(words)?.[0];
    if (!this.documentDate && !year && !/\d[/-]\w+[/-]\d\d\b/.test(words)) return undefined;
    const start = this.parser
      .parse(words, this.documentDate ? new Date(`${this.documentDate}T12:00`) : undefined)
      .at(0)?.start;
    if (!start || (year && start.get('year') !== Number(year))) return year;
    if (!(['year', 'month', 'day', 'weekday'] as const).some((part) => start.isCertain(part))) return undefined;

    const parts =
      start.isCertain('day') || start.isCertain('weekday') || /week/i.test(words)
        ? 3
        : start.isCertain('month')
          ? 2
          : 1;
    const format = (shift: number): string =>
      [Number(start.get('year')) + shift, start.get('month'), start.get('day')]
        .slice(0, parts)
        .map((part) => String(part).padStart(2, '0'))
        .join('-');
    const side = this.side(format(0));
    const wrongSide =
      !start.isCertain('year') && start.isCertain('month') && direction && side !== 'at' && side !== direction;
    return format(wrongSide ? (direction === 'before' ? -1 : 1) : 0);
  }

  /** A month or year that holds the document time counts as at it. */
  side(date: string): 'before' | 'at' | 'after' | undefined {
    if (!this.documentDate) return undefined;
    return this.documentDate.startsWith(date) ? 'at' : date < this.documentDate ? 'before' : 'after';
  }
}
