// Finds the notes whose DocTimeRel follows another convention than the rest. A model that learned both would guess a
// note's convention from its subject, and get whole notes wrong.
import { sentencesOf } from '../../core/text/sentences';
import { shapesOf } from '../../model/live/adaptation';
import { Linear, shifted, type LabelledRow, type Scales, type Shape } from '../../model/live/linear';
import { Random } from '../../model/network/random';
import type { LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { study } from '../learning/study';

const FEWEST_VALUES = 10;
const FOLDS = 5;
const PASSES = 5;
const SCALES: Scales = { prior: 0.05, general: 0.3, lexical: 0.5, sketch: 1.5, note: 0 };

type Rows = readonly LabelledRow[];

function isMostlyWrong(rows: Rows, scoresOf: (row: LabelledRow) => readonly number[]): boolean {
  const wrong = rows.filter((row) => {
    const scores = scoresOf(row);
    return !row.allowed.includes(scores.indexOf(Math.max(...scores)));
  });
  return rows.length >= FEWEST_VALUES && wrong.length > rows.length / 2;
}

function fitted(rows: Rows, shape: Shape): Linear {
  const linear = new Linear(shape);
  const pulls = new Map<LabelledRow, readonly number[] | undefined>();
  for (let pass = 0; pass < PASSES; pass++) {
    for (const row of new Random(pass).shuffled(rows))
      pulls.set(row, linear.step(row, SCALES, pulls.get(row)) ?? pulls.get(row));
  }
  return linear;
}

/**
 * For each note's rows: whether the model gets most of them wrong, and still does once it has learned from other notes.
 * Where half of the notes go against the model, it is the model that is odd.
 */
export function areOdd(notes: readonly Rows[], shape: Shape): boolean[] {
  const areAgainst = notes.map((rows) => isMostlyWrong(rows, ({ prior }) => prior));
  if (areAgainst.filter(Boolean).length >= notes.length / 2) return notes.map(() => false);
  const without: Linear[] = [];
  return notes.map((rows, i) => {
    if (!areAgainst[i]) return false;
    const fold = i % FOLDS;
    const linear = (without[fold] ??= fitted(notes.filter((_, other) => other % FOLDS !== fold).flat(), shape));
    return isMostlyWrong(rows, (row) => shifted(row.prior, linear.termOf(row)));
  });
}

/** `finished` are notes that `base` has not learned from. */
export async function oddNotes(base: Predictor, finished: readonly LabelledNote[]): Promise<LabelledNote[]> {
  const rows: Rows[] = [];
  for (const note of finished) {
    const sentences = sentencesOf(note.text);
    const examples = await study(base, note, sentences, [...sentences.keys()]);
    rows.push(examples.flatMap((example) => example.DocTimeRel ?? []));
  }
  const odd = areOdd(rows, shapesOf(base.model.config.labels).DocTimeRel);
  return finished.filter((_, i) => odd[i]);
}

export function withoutDocTimeRel(note: LabelledNote): LabelledNote {
  const entities = note.annotations.entities.map((entity) => ({
    ...entity,
    properties: { ...entity.properties, DocTimeRel: '' },
  }));
  return { ...note, annotations: { ...note.annotations, entities } };
}
