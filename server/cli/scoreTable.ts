import { MEASURES, type Measure, type Report } from '../annotation/scoring';

export function scoreTable(report: Report): string {
  const row = (title: string, cells: (string | number)[]): string =>
    title.padEnd(38) + cells.map((cell) => String(cell).padStart(11)).join('');
  const rows = Object.entries(MEASURES).flatMap(([measure, title]) => {
    const { reference, predicted, precision, recall, f1 } = report[measure as Measure];
    return reference + predicted > 0
      ? [row(title, [reference, predicted, ...[precision, recall, f1].map((value) => value.toFixed(3))])]
      : [];
  });
  return `${[row('', ['reference', 'predicted', 'precision', 'recall', 'F1']), ...rows].join('\n')}\n`;
}
