// What every reader of tables gives, and what a user may have to tell it. Messages name rows, and never their cells.
import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../../core/base/refusal';
import type { Columns } from './columns';

export const QUOTINGS = ['csv', 'none'] as const;
/** What may stand between the parts of a note. */
export const SEPARATORS = { nothing: '', space: ' ', 'line-end': '\n' } as const;
export const IF_DIFFERENT = ['replace', 'add'] as const;

const ROWS_PER_TURN = 200;

export interface TableOptions extends Columns {
  readonly encoding?: string;
  readonly quoting?: (typeof QUOTINGS)[number];
  readonly sheet?: string;
  readonly between?: keyof typeof SEPARATORS;
  /** For a note whose name the project has with another text or patient. Without it, that note is not imported. */
  readonly ifDifferent?: (typeof IF_DIFFERENT)[number];
}

/** What only the user can settle. The command line prints `advice`, and "Set Up Project" asks. */
export interface Question {
  readonly title: string;
  readonly advice: string;
  readonly answers: readonly { readonly label: string; readonly options: TableOptions }[];
}

export class Ambiguous extends Refusal {
  constructor(
    reason: string,
    file: string,
    readonly question: Question,
  ) {
    super(reason, { file, advice: question.advice });
  }
}

export interface TableRow {
  /** As a spreadsheet numbers it, or its line in JSON Lines. */
  readonly number: number;
  /** In the order of the header. */
  readonly cells: readonly string[];
  /** By column, or for the whole row: why it cannot be read. */
  readonly faults?: ReadonlyMap<number, string>;
  readonly fault?: string;
  /** What may cure that. */
  readonly question?: Question;
  /** All that a line of JSON has, which may include labels. */
  readonly fields?: ReadonlyMap<string, unknown>;
}

export interface Table {
  /** The file that it is read from, or one of them. */
  readonly path: string;
  readonly header: readonly string[];
  /** Those that were asked for or have a usual name, as the header spells them. */
  readonly columns: Columns;
  /** A sheet is laid out for the eye, and may leave blank what the row above has. A fixed table has no columns to choose. */
  readonly kind: 'sheet' | 'records' | 'fixed';
  /** What was passed over. It is complete once the rows have been read. */
  readonly warnings: Set<string>;
  /** How messages name a row, where that is not as "Row 7". */
  nameOf?(number: number): string;
  /** May be called again. Empty rows are left out. */
  forEachRow(visit: (row: TableRow) => void): Promise<void>;
}

/** Like `forEach`, but a request to stop, and the renewal of a lock, get their turns. */
export async function inTurns<T>(items: readonly T[], visit: (item: T, index: number) => void): Promise<void> {
  for (const [i, item] of items.entries()) {
    visit(item, i);
    if ((i + 1) % ROWS_PER_TURN === 0) await setImmediate();
  }
}
