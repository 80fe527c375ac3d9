// Draws the learning curve from the lines of bench:retraining: node scripts/run.js bench/plot.ts <lines> > curve.svg
import { readFileSync } from 'node:fs';
import type { TaskScores } from '../server/training/assess';

type Row = TaskScores & { notes: number; seed: number; extra: string };

const SERIES: [keyof TaskScores, string, string, string][] = [
  ['contains', 'CONTAINS', '#0a66c2', 'none'],
  ['docTimeRel', 'DocTimeRel', '#b35c00', '6 3'],
  ['event', 'EVENT', '#2e7d32', '2 3'],
  ['timex', 'TIMEX3', '#8130d6', '8 3 2 3'],
];

const rows = readFileSync(process.argv[2], 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Row)
  .filter(({ seed, extra }) => seed === 1 && extra === 'none')
  .sort((a, b) => a.notes - b.notes);
const last = rows[rows.length - 1];
const x = (notes: number): number => Math.round(50 + (400 * notes) / last.notes);
const y = (f1: number): number => Math.round(260 - 240 * f1);

let lastLabel = 0;
const marks = [
  ...[0, 0.2, 0.4, 0.6, 0.8, 1].map(
    (f1) =>
      `<path d="M50 ${y(f1)}H450" stroke="#ddd"/><text x="42" y="${y(f1) + 4}" text-anchor="end">${f1.toFixed(1)}</text>`,
  ),
  ...rows.map(({ notes }) => `<text x="${x(notes)}" y="278" text-anchor="middle">${notes}</text>`),
  '<text x="250" y="298" text-anchor="middle">corrected notes</text><text x="6" y="144">F1</text>',
  ...SERIES.toSorted(([a], [b]) => last[b] - last[a]).map(([task, label, colour, dashes]) =>
    [
      `<g fill="${colour}"><polyline points="${rows.map((row) => `${x(row.notes)},${y(row[task])}`).join(' ')}" fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dashes}"/>`,
      ...rows.map((row) => `<circle cx="${x(row.notes)}" cy="${y(row[task])}" r="3"/>`),
      `<text x="460" y="${(lastLabel = Math.max(y(last[task]) + 4, lastLabel + 14))}">${label}</text></g>`,
    ].join(''),
  ),
];
console.log(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 550 306" width="550" font-family="sans-serif" font-size="12">
<rect width="550" height="306" fill="#fff"/>
${marks.join('\n')}
</svg>`);
