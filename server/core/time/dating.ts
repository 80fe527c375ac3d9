// What a project says of a note's dates, and the reading of words that stand alone.
import type { DateOrder } from './calendar';
import { readExpression } from './expression';
import type { Expression } from './meaning';
import { plainWords } from './plainWords';
import { resolve } from './resolve';
import { dayOf, isValue, NO_VALUE, periodOf } from './value';

export interface Dating {
  readonly order?: 'month-first' | 'day-first';
  /** From notes.csv, as it is written there. */
  readonly tableDate?: string;
  /** Whether no order is set, and notes.csv has a date that cannot be month first. */
  readonly isTableDoubtful?: boolean;
  /** Why the project's files could not be read. */
  readonly problem?: string;
}

function expressionOf(words: string, order: DateOrder): Expression | undefined {
  return readExpression({ words: plainWords(words), before: '', after: '', timeClass: '' }, order);
}

/** For words that stand alone, as in a table's cell or a header. */
export function readAlone(words: string, order: DateOrder, documentDate?: string): string | undefined {
  const expression = expressionOf(words, order);
  const isOfDocument = expression && 'from' in expression && expression.from === 'document';
  return expression && resolve(expression, { anchor: isOfDocument ? periodOf(documentDate) : undefined });
}

export function tableDay({ order, tableDate = '', isTableDoubtful }: Dating): string | undefined {
  return dayOf(readAlone(tableDate, order ?? (isTableDoubtful ? 'doubtful' : 'month-first')));
}

/**
 * TimeML, or words. What they leave out stays as it is in the value that they correct: "6 August" keeps its year, and "14:30"
 * its day. Nothing at all says that the time has no value.
 */
export function readTyped(
  typed: string,
  order: DateOrder,
  documentDate?: string,
  corrected?: string,
): string | undefined {
  const spelled = typed.toUpperCase().replace(/^T(?=\w)/, `${dayOf(corrected) ?? NO_VALUE}T`) || NO_VALUE;
  if (isValue(spelled)) return spelled;
  const [expression, anchor] = [expressionOf(typed, order), periodOf(corrected)];
  if (anchor && expression?.kind === 'clock') return resolve(expression, { anchor });
  const keepsYear = anchor && expression?.kind === 'date' && !expression.way && expression.years === undefined;
  if (!keepsYear || corrected?.[3] === 'X') return readAlone(typed, order, documentDate);
  return resolve({ ...expression, years: 0 }, { anchor, side: expression.date.part ? 1 : undefined });
}
