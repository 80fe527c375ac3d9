// Which rows below a sheet's header are data, and not the header again or a footer.
import { plural } from '../../core/base/plural';
import { unreadable } from '../../storage/files';
import { plainName } from './columns';
import { filled, type Header } from './header';
import type { Table, TableRow } from './table';

/** What database clients print under the header and under the last row. */
const RULE_OR_COUNT = /^(?:-{3,}|\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.?)$/;
/** What reports end with. Both are tried on a row's cells, joined by spaces. */
const TOTAL =
  /^(?:(?:grand |sub)?totals?(?: \w+)?|(?:row |record )?count|rows|records)[\s:=]*[\d.,\s]*(?:rows|records|notes)?$/i;
const IMPRINT =
  /^(?:(?:report )?(?:generated|printed|exported|created|run)(?: on| at| by| date|:)|end of (?:report|file|data)|page \d|completion time:|elapsed:|source:|confidential|\d+ (?:rows|records)\b).{0,80}$/i;

export class Body {
  private readonly width: number;
  private readonly textColumn: number;
  /** Rows that are a footer if no data follows. */
  private held: TableRow[] = [];
  private last: number;
  /** Whether the last row ended in a note without quotation marks, of which a short row may be the rest. */
  private isOpen = false;

  constructor(
    private readonly table: Pick<Table, 'path' | 'warnings'>,
    private readonly header: Header,
    private readonly visit: (row: TableRow) => void,
  ) {
    this.width = header.cells.findLastIndex(Boolean) + 1;
    this.textColumn = header.cells.indexOf(header.columns.text ?? '\0');
    this.last = header.number;
  }

  take(row: TableRow, endsInQuote: boolean = false): void {
    const { header } = this;
    if (row.number <= header.number || filled(row.cells).every((cell) => RULE_OR_COUNT.test(cell.trim()))) return;
    const isName = (name: string, cell = ''): boolean => cell.length < 200 && plainName(name) === plainName(cell);
    if (header.cells.every((name, i) => isName(name, row.cells[i]))) return;
    if (this.mayBeFooter(row)) return void this.held.push(row);
    for (const each of [...this.held.splice(0), row]) this.pass(each);
    this.last = row.number;
    this.isOpen = !endsInQuote && [-1, this.width - 1].includes(this.textColumn);
  }

  end(): void {
    for (const { number } of this.held) this.table.warnings.add(`Row ${number} is taken for a footer.`);
  }

  private mayBeFooter({ number, cells }: TableRow): boolean {
    const words = filled(cells).map((cell) => cell.trim());
    const isAlone = words.length === 1 && cells[0].trim() !== '';
    const hasNoText = this.textColumn >= 0 && !cells[this.textColumn]?.trim();
    if ((hasNoText || cells[0].trim() !== '') && TOTAL.test(words.join(' '))) return true;
    if ((hasNoText || isAlone) && IMPRINT.test(words.join(' '))) return true;
    if (!isAlone || this.width === 1) return false;
    return cells.length < this.width ? !this.isOpen : number > this.last + 1;
  }

  private pass(row: TableRow): void {
    const { number, cells } = row;
    // Such a row may be the rest of the one above it, so neither can be trusted.
    if (cells.length < this.width || filled(cells.slice(this.header.cells.length)).length > 0)
      throw unreadable(
        this.table.path,
        `row ${number} has ${plural(cells.length, 'cell')}, and the header has ${this.width}. A cell with a line end or a separator in it needs quotation marks, and a footer must be removed`,
      );
    this.visit(row);
  }
}
