// The tables of `npm run compare`: each system's scores, and whether the papers' findings show in them.
import { sumCounts, toScore, type Counts, type Score } from '../server/core/scoring/scoring';
import { Random } from '../server/model/network/random';
import { markdownTable } from '../server/model/training/card';
import { SYSTEMS } from './systems';

/** One run's counts, for each test note. `cross` is CONTAINS in notes of another kind. What was not scored is absent. */
export type Result = Partial<Record<'contains' | 'cross' | 'docTimeRel', readonly Counts[]>>;

/** By system, a result for each seed. */
export type Results = Readonly<Record<string, readonly Result[]>>;

type Task = keyof Result;

/** What the papers found, as a system that beats another, and by how much F1 on THYME: its colon cancer notes, or across to brain. */
const FINDINGS: readonly [claim: string, better: string, worse: string, task: Task, published: string][] = [
  ['BERT beats the bi-LSTM', 'xml', 'lstm', 'contains', '+0.079'],
  ['Word tags beat XML tags', 'words', 'xml', 'contains', '+0.009'],
  ['Silver data helps', 'silver', 'words', 'contains', '+0.014'],
  ['[CLS] helps', 'cls', 'plain', 'contains', '+0.010'],
  ['Pooling beats [CLS]', 'pooling', 'cls', 'contains', '+0.011'],
  ['One pass with pooling beats multi-pass', 'pooling', 'words', 'contains', '+0.011'],
  ['Multi-task helps CONTAINS, with α = 0.01', 'alpha', 'pooling', 'contains', '+0.006'],
  ['Multi-task helps CONTAINS, with α = 0.05', 'multitask', 'pooling', 'contains', 'not given'],
  ['Multi-task helps across domains', 'alpha', 'pooling', 'cross', '+0.016'],
  ['One pass with multi-task beats multi-pass with silver across domains', 'alpha', 'silver', 'cross', '+0.017'],
  ['DocTimeRel is better learned alone', 'doctimerel', 'multitask', 'docTimeRel', '+0.02'],
  ['Entity-aware attention helps', 'multitask', 'unaware', 'contains', 'not tested'],
  ["Chronolens's pair head beats the published one", 'deep', 'multitask', 'contains', 'not tested'],
];

const RESAMPLES = 2000;

const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b) / values.length;
const resample = <T>(items: readonly T[], random: Random): T[] => items.map(() => items[random.below(items.length)]);
const signed = (value: number): string => `${value < 0 ? '−' : '+'}${Math.abs(value).toFixed(3)}`;

function cell(
  results: readonly Result[],
  task: Task,
  measure: keyof Pick<Score, 'precision' | 'recall' | 'f1'>,
): string {
  const values = results.flatMap(({ [task]: counts }) => (counts ? [toScore(sumCounts(counts))[measure]] : []));
  if (values.length === 0) return '';
  const spread = ` (${Math.min(...values).toFixed(3)}–${Math.max(...values).toFixed(3)})`;
  return mean(values).toFixed(3) + (measure === 'f1' && values.length > 1 ? spread : '');
}

export function scoreTable(results: Results): string {
  const hasCross = Object.values(results).some(([{ cross }]) => cross);
  return markdownTable(
    ['System', 'CONTAINS P', 'R', 'F1', ...(hasCross ? ['Cross-domain F1'] : []), 'DocTimeRel F1'],
    Object.entries(results).map(([name, runs]) => [
      SYSTEMS[name].title,
      ...(['precision', 'recall', 'f1'] as const).map((measure) => cell(runs, 'contains', measure)),
      ...(hasCross ? [cell(runs, 'cross', 'f1')] : []),
      cell(runs, 'docTimeRel', 'f1'),
    ]),
  );
}

/** The gain in mean F1, and its 95% interval by a bootstrap: both systems get the same notes, and each its own seeds. */
function gain(
  better: readonly Result[],
  worse: readonly Result[],
  task: Task,
): [gain: number, low: number, high: number] {
  const f1 = (runs: readonly Result[], notes: readonly number[]): number =>
    mean(runs.map(({ [task]: counts = [] }) => toScore(sumCounts(notes.map((note) => counts[note]))).f1));
  const all = [...(better[0][task] ?? []).keys()];
  // Two streams, so that the notes drawn do not depend on the number of seeds.
  const [forNotes, forSeeds] = [new Random(1), new Random(2)];
  const gains = Array.from({ length: RESAMPLES }, () => {
    const notes = resample(all, forNotes);
    return f1(resample(better, forSeeds), notes) - f1(resample(worse, forSeeds), notes);
  }).sort((a, b) => a - b);
  return [f1(better, all) - f1(worse, all), gains[RESAMPLES * 0.025], gains[RESAMPLES * 0.975]];
}

/** A win over a system that trained for fewer epochs shows nothing. */
function isFair(winner: string, loser: string): boolean {
  return (SYSTEMS[winner].settings.epochs ?? 0) <= (SYSTEMS[loser].settings.epochs ?? 0);
}

/** Empty if no finding has both of its systems among the results. */
export function findingsTable(results: Results): string {
  const rows = FINDINGS.filter(
    ([, better, worse, task]) => results[better]?.[0][task] && results[worse]?.[0][task],
  ).map(([claim, better, worse, task, published]) => {
    const [here, low, high] = gain(results[better], results[worse], task);
    const verdict =
      low > 0 && isFair(better, worse) ? 'Held' : high < 0 && isFair(worse, better) ? 'Reversed' : 'Not shown';
    return [claim, published, `${signed(here)} (${signed(low)} to ${signed(high)})`, verdict];
  });
  return rows.length > 0 ? markdownTable(['Finding', 'F1 gain on THYME', 'Here (95% interval)', 'Verdict'], rows) : '';
}
