// Agreement as a plain-text report.
import type { Report } from '../../core/scoring/scoring';
import type { Agreement, AllAgreements } from './agreement';
import { footnotesOf, sectionsOf, type Table } from './agreementTables';

const COLUMNS = {
  eventSpan: 'EVENT',
  timex3Span: 'TIMEX3',
  eventDocTimeRel: 'DocTimeRel',
  containsClosure: 'CONTAINS',
  allTlinkClosure: 'All TLINKs',
} as const;

function noteLines({ notes, total }: Agreement): string[] {
  const width = Math.max(7, ...notes.map(({ name }) => name.length));
  const row = (name: string, cells: string[]): string =>
    name.padEnd(width) + cells.map((cell) => cell.padStart(12)).join('');
  const cells = (report: Report): string[] =>
    Object.keys(COLUMNS)
      .map((measure) => report[measure as keyof typeof COLUMNS])
      .map(({ reference, predicted, f1 }) => (reference + predicted > 0 ? f1.toFixed(3) : '-'));
  return [
    row('Note', Object.values(COLUMNS)),
    ...notes.map(({ name, scores }) => row(name, cells(scores))),
    row('Overall', cells(total)),
  ];
}

function tableLines(table: Table): string[] {
  const widths = table[0].map((_, i) => Math.max(...table.map((row) => row[i].length)));
  return table.map((row) =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('   '),
  );
}

function disagreementLines({ annotators, disagreements }: Agreement): string[] {
  const lines = disagreements.flatMap(({ kind, count, items }) => [
    `${String(count).padStart(6)}  ${kind}`,
    ...items.map(({ note, start, sides }) => {
      const answers = sides.map(({ answer }, i) => `${annotators[i]}: ${answer}`);
      return `          ${note} at ${start}: ${answers.join('; ')}`;
    }),
  ]);
  return lines.length > 0 ? ['Disagreements, commonest first', ...lines] : [];
}

const leftOutLines = (passedOver: readonly string[]): string[] =>
  passedOver.length > 0 ? ['Left out:', ...passedOver] : [];

/** A control character in a user's words could move a terminal's cursor. */
function paragraphs(blocks: readonly (readonly string[])[]): string {
  return blocks
    .flatMap((lines) => (lines.length > 0 ? [`${lines.join('\n')}\n`] : []))
    .join('\n')
    .replace(/(?!\n)\p{Cc}/gu, ' ');
}

export function agreementText(agreement: Agreement): string {
  return paragraphs([
    [`Agreement between ${agreement.annotators.join(' and ')}: F1, links with closure`],
    noteLines(agreement),
    leftOutLines(agreement.passedOver),
    ...sectionsOf(agreement).flatMap(({ title, tables }) => [[title], ...tables.map(tableLines)]),
    footnotesOf(agreement),
    disagreementLines(agreement),
  ]);
}

export function allPairsText({ pairs, passedOver }: AllAgreements): string {
  return paragraphs([...pairs.map((pair) => [agreementText(pair).trimEnd()]), leftOutLines(passedOver)]);
}
