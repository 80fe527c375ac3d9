// Whether quotation marks enclose cells, as in CSV, or are part of the text, as database clients write tabs and bars.
import { Ambiguous, type TableRow } from './table';

export function quotesInDoubt(path: string, reason: string): Ambiguous {
  return new Ambiguous(`Cannot read a file: ${reason}.`, path, {
    title: 'What do its quotation marks mean?',
    advice: 'Give --quoting none if quotation marks are part of the text, or --quoting csv if they enclose cells.',
    answers: [
      { label: 'They are part of the text', options: { quoting: 'none' } },
      { label: 'They enclose cells, as in CSV', options: { quoting: 'csv' } },
    ],
  });
}

/** `N-17` and `N-204` have one shape. */
function shapeOf(cell: string): string {
  return cell.replace(/\d+/g, '9').replace(/\p{L}+/gu, 'a');
}

/** Whether each line of a row, as it is written, looks like a whole row. Two stray quotation marks may then have joined them. */
export function holdsRows(written: string, delimiter: string, width: number): boolean {
  const lines = written.split(/[\r\n]+/).filter(Boolean);
  if (width < 2 || lines.length < 2 || lines.some((line) => line.split(delimiter).length !== width)) return false;
  // Prose has commas and semicolons of its own.
  const shapes = new Set(lines.map((line) => shapeOf(line.slice(0, line.indexOf(delimiter)))));
  return !',;'.includes(delimiter) || (shapes.size === 1 && [...shapes][0].includes('9'));
}

/** What the rows show when they are read as if quotation marks were text. */
export class QuoteSigns {
  /** The first row with a cell that only starts with one, that has one only inside, and that is enclosed in them. */
  private readonly first = { opens: 0, inside: 0, enclosed: 0 };
  private hasDoubled = false;
  /** By column, the first row that is enclosed although no writer of CSV would need to. */
  private readonly needless = new Map<number, number>();
  private readonly bareColumns = new Set<number>();
  /** Whether the rows that an opening quotation mark would swallow are shaped like their first. */
  private areAlike = true;
  private openShape?: string;

  get isCellOpen(): boolean {
    return this.openShape !== undefined;
  }

  notice({ number, cells }: TableRow): void {
    if (this.openShape !== undefined && shapeOf(cells[0]) !== this.openShape) this.areAlike = false;
    for (const [i, cell] of cells.entries()) {
      const isEnclosed = /^".*"$/s.test(cell);
      if (isEnclosed) {
        this.first.enclosed ||= number;
        this.hasDoubled ||= cell.includes('""', 1);
        if (!/[,;"]|^\s|\s$|^[\d.-]*$/.test(cell.slice(1, -1)) && !this.needless.has(i)) this.needless.set(i, number);
      } else if (cell.startsWith('"')) {
        this.first.opens ||= number;
        if (!cell.replaceAll('""', '').includes('"', 1)) this.openShape ??= shapeOf(cells[0]);
      } else {
        if (!/^(?:|NULL|NA|\\N)$/.test(cell)) this.bareColumns.add(i);
        if (cell.includes('"') && !cell.startsWith('="')) this.first.inside ||= number;
        if (cell.endsWith('"')) this.openShape = undefined;
      }
    }
  }

  /** For a table whose every line has a cell for each column. */
  quoting(path: string): 'csv' | 'none' {
    const { opens, inside, enclosed } = this.first;
    if (this.hasDoubled && !opens) return 'csv';
    if (!this.hasDoubled && this.areAlike && (!enclosed || inside)) return 'none';
    const row = opens || [...this.needless].find(([column]) => this.bareColumns.has(column))?.[1];
    if (row) throw quotesInDoubt(path, `row ${row} has a quotation mark that may enclose a cell or be part of it`);
    return 'csv';
  }
}
