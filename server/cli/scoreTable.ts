import type { Score } from '../core/scoring/scoring';

/** `titles` names the rows, in order. A row with nothing to count is left out. */
export function scoreTable<Name extends string>(scores: Record<Name, Score>, titles: Record<Name, string>): string {
  const row = (title: string, cells: (string | number)[]): string =>
    title.padEnd(38) + cells.map((cell) => String(cell).padStart(11)).join('');
  const rows = Object.entries<string>(titles).flatMap(([name, title]) => {
    const { reference, predicted, precision, recall, f1 } = scores[name as Name];
    return reference + predicted > 0
      ? [row(title, [reference, predicted, ...[precision, recall, f1].map((value) => value.toFixed(3))])]
      : [];
  });
  return `${[row('', ['reference', 'predicted', 'precision', 'recall', 'F1']), ...rows].join('\n')}\n`;
}
