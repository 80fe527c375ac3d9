// Draws the learning curves from the lines of bench:live and bench:retraining:
// node scripts/run.js bench/plot.ts <lines> > curve.svg
import { readFileSync } from 'node:fs';
import type { TaskScores } from '../server/model/training/assess';

type Row = TaskScores & { notes: number; extra: string };

const SERIES = [
  { extra: 'none', label: 'Retraining', colour: '#b35c00', dashes: '6 3' },
  { extra: 'live', label: 'Live learning', colour: '#0a66c2', dashes: 'none' },
];
const TICKS = [0, 0.1, 0.2, 0.3, 0.4, 0.5];

const rows = readFileSync(process.argv[2], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Row);
const countsOf = (some: readonly Row[]): number[] => [...new Set(some.map(({ notes }) => notes))].sort((a, b) => a - b);
const counts = countsOf(rows);
const x = (notes: number): number => Math.round(60 + (390 * notes) / Math.max(...counts));
const y = (f1: number): number => Math.round(260 - (240 * f1) / Math.max(...TICKS));

/** A line through the means, and a dot for each seed. */
function curve({ extra, label, colour, dashes }: (typeof SERIES)[number], place: number): string {
  const own = rows.filter((row) => row.extra === extra);
  const points = countsOf(own).map((notes) => {
    const seeds = own.filter((row) => row.notes === notes);
    return `${x(notes)},${y(seeds.reduce((sum, { contains }) => sum + contains, 0) / seeds.length)}`;
  });
  const stroke = `fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"`;
  const legend = 220 + 18 * place;
  return [
    `<g fill="${colour}"><polyline points="${points.join(' ')}" ${stroke}/>`,
    ...own.map(({ notes, contains }) => `<circle cx="${x(notes)}" cy="${y(contains)}" r="2.5"/>`),
    `<path d="M320 ${legend}h30" ${stroke}/><text x="358" y="${legend + 4}">${label}</text></g>`,
  ].join('');
}

const marks = [
  ...TICKS.map(
    (f1) =>
      `<path d="M60 ${y(f1)}H450" stroke="#ddd"/><text x="52" y="${y(f1) + 4}" text-anchor="end">${f1.toFixed(1)}</text>`,
  ),
  ...counts.map((notes) => `<text x="${x(notes)}" y="278" text-anchor="middle">${notes}</text>`),
  '<text x="255" y="298" text-anchor="middle">reviewed notes</text>',
  '<text transform="translate(18 140) rotate(-90)" text-anchor="middle">CONTAINS F1</text>',
  ...SERIES.map(curve),
];
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 470 306" width="470" font-family="sans-serif" font-size="12">
<rect width="470" height="306" fill="#fff"/>
${marks.join('\n')}
</svg>`);
