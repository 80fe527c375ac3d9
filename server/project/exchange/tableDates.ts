// The dates of a table's column, as notes.csv holds them.
import { memoize } from '../../core/base/memoize';
import { plural } from '../../core/base/plural';
import type { DateOrder } from '../../core/time/calendar';
import { readAlone, type Dating } from '../../core/time/reader';
import { RULES_FILE } from '../files/projectRules';

const CLOCK = /(?:[ ,]+|(?<=\d)[T:])\d\d?:\d\d.*$/;

const dayIn = memoize((written: string, order: DateOrder) => {
  const value = readAlone(written, order);
  return /^\d{4}-\d\d-\d\d/.exec(value ?? '')?.[0];
}, 50_000);

function dayOf(written: string, order: DateOrder): string | undefined {
  return dayIn(written.replace(CLOCK, ''), order);
}

/** Every date is noticed before any is spelt. One that is in doubt stays as it is, so that `dateOrder` can settle it later. */
export class TableDates {
  /** For each order, the first row that can be read in no other. */
  private readonly proof = { 'month-first': 0, 'day-first': 0 };
  private readonly unread = { count: 0, first: 0 };
  private readonly doubtful = { count: 0, first: 0 };

  constructor(private readonly order: Dating['order']) {}

  notice(written: string, row: number): void {
    const [monthFirst, dayFirst] = [dayOf(written, 'month-first'), dayOf(written, 'day-first')];
    if (monthFirst && !dayFirst) this.proof['month-first'] ||= row;
    if (dayFirst && !monthFirst) this.proof['day-first'] ||= row;
  }

  spell(written: string, row: number): string {
    const [monthFirst, dayFirst] = [dayOf(written, 'month-first'), dayOf(written, 'day-first')];
    const isSettled = !this.contraryRow && (this.order ?? this.proof['month-first']);
    const order = isSettled ? (this.order ?? 'month-first') : undefined;
    const day = order ? dayOf(written, order) : monthFirst === dayFirst && monthFirst;
    if (day) return day;
    const tally = !order && (monthFirst ?? dayFirst) ? this.doubtful : this.unread;
    tally.count++;
    tally.first ||= row;
    return written;
  }

  get warnings(): string[] {
    const kept = ({ count, first }: { count: number; first: number }): string =>
      `${plural(count, 'date is', 'dates are')} kept as written, first in row ${first}`;
    const warnings: string[] = [];
    if (this.doubtful.count > 0) warnings.push(`${kept(this.doubtful)}. ${this.doubt}`);
    if (this.unread.count > 0)
      warnings.push(`${kept(this.unread)}, and cannot be read as a day. Write dates as 2019-03-04.`);
    return warnings;
  }

  private get contraryRow(): number {
    return this.proof[this.order === 'day-first' ? 'month-first' : 'day-first'];
  }

  private get doubt(): string {
    const row = this.contraryRow;
    if (this.order) return `Row ${row} cannot be read ${this.order}, so check dateOrder in ${RULES_FILE}.`;
    const meanwhile = row
      ? `Row ${row} has the day first, so those that could be either are not used`
      : 'They are read month first';
    return `${meanwhile} until dateOrder is set in ${RULES_FILE}.`;
  }
}
