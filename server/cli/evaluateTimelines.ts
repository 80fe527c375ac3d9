// `evaluate` on two timelines.
import { Refusal } from '../core/base/refusal';
import { compareTimelines } from '../core/history/triples';
import { readTimelines } from '../project/patient/timelineFile';
import { columns } from './columns';

export function evaluateTimelines(referencePath: string, predictedPath: string, asJson: boolean): string {
  const [reference, predicted] = [referencePath, predictedPath].map(readTimelines);
  if (reference.size > 0 && predicted.size > 0 && ![...predicted.keys()].some((patient) => reference.has(patient)))
    throw new Refusal(`No patient in ${predictedPath} has the id of one in ${referencePath}.`);
  const { disagreements, ...scores } = compareTimelines(reference, predicted);
  if (scores.strict.reference === 0)
    throw new Refusal(`${referencePath} dates nothing that happened, so there is nothing to score.`);
  if (asJson) return `${JSON.stringify({ ...scores, disagreements }, null, 2)}\n`;
  const rows = Object.entries({ strict: scores.strict, 'by month': scores.byMonth }).map(([title, score]) => [
    ...[title, score.reference, score.predicted],
    ...[score.precision, score.recall, score.f1, score.patientF1].map((value) => value.toFixed(3)),
  ]);
  return [
    columns(
      ['patient', 'only in', 'concept', 'relation', 'date', 'by month', 'evidence'],
      disagreements.map((each) => [
        each.patient,
        each.onlyIn,
        each.concept,
        each.relation,
        each.date,
        each.byMonth ? 'differs' : 'agrees',
        each.evidence,
      ]),
    ),
    columns(['', 'reference', 'predicted', 'precision', 'recall', 'F1', 'F1 by patient'], rows),
  ]
    .filter(Boolean)
    .join('\n');
}
