// The dates of a table's column, as notes.csv holds them.
import { memoize } from '../../core/base/memoize';
import { plural } from '../../core/base/plural';
import type { DateOrder } from '../../core/time/calendar';
import { readAlone, type Dating } from '../../core/time/reader';
import { RULES_FILE } from '../files/projectRules';

/** Oracle and Db2 write 14:30:00 as 14.30.00. */
const CLOCK = /(?:[ ,]+|(?<=\d)[T:])\d\d?:\d\d.*$|(?<=\d)[ -]\d\d?\.\d\d\.\d\d.*$/;
/** Excel counts days from here. Outside these years, such a number is more likely the count of SAS or of Epic. */
const SERIAL = { epoch: Date.UTC(1899, 11, 30), from: '1985', to: '2050' };
const DAY_MILLISECONDS = 86_400_000;

function dayOfSerial(days: number): string | undefined {
  const day = new Date(SERIAL.epoch + days * DAY_MILLISECONDS).toISOString().slice(0, 10);
  return day >= SERIAL.from && day < SERIAL.to ? day : undefined;
}

const dayIn = memoize((written: string, order: DateOrder) => {
  const value = readAlone(written, order);
  return /^\d{4}-\d\d-\d\d/.exec(value ?? '')?.[0];
}, 50_000);

function dayOf(written: string, order: DateOrder): string | undefined {
  if (/^\d{5}(?:[.,]\d+)?$/.test(written)) return dayOfSerial(Number(written.slice(0, 5)));
  return dayIn(written.replace(CLOCK, ''), order);
}

/** Excel spells a date anew when it saves notes.csv. */
export function mayBeOneDay(a: string, b: string): boolean {
  const daysOf = (written: string): string[] =>
    (['month-first', 'day-first'] as const).flatMap((order) => dayOf(written, order) ?? []);
  return a === b || daysOf(a).some((day) => daysOf(b).includes(day));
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
