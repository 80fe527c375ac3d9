// Agreement as a plain-text report.
import type { Agreement, AllAgreements } from './agreement';
import { overallFigures, pairFigures, type Figures, type Table } from './agreementTables';

function tableLines(table: Table): string[] {
  const widths = table[0].map((_, i) => Math.max(...table.map((row) => row[i].length)));
  return table.map((row) =>
    row.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join('   '),
  );
}

function figureBlocks({ sections, footnotes }: Figures): (readonly string[])[] {
  return [...sections.flatMap(({ title, tables }) => [[title], ...tables.map(tableLines)]), footnotes];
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
    [`Agreement between ${agreement.annotators.join(' and ')}`],
    leftOutLines(agreement.passedOver),
    ...figureBlocks(pairFigures(agreement)),
    disagreementLines(agreement),
  ]);
}

export function allPairsText({ overall, pairs, passedOver }: AllAgreements): string {
  const lead = overall
    ? [[`Agreement over all of ${overall.annotators.join(', ')}`], ...figureBlocks(overallFigures(overall))]
    : [];
  return paragraphs([...lead, ...pairs.map((pair) => [agreementText(pair).trimEnd()]), leftOutLines(passedOver)]);
}
