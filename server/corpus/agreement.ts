// Agreement between two annotators, as F1 with closure. F1 is the same whichever of them is the reference.
import { messageOf } from '../base/errors';
import { Refusal } from '../base/refusal';
import { listTasks } from '../project/listing';
import { describePassedOver, type PassedOver } from '../project/passedOver';
import { fileOf, passOf } from '../project/whichFile';
import { scoreNotes, type NotePair, type Report } from '../scoring/scoring';
import { readAnaforaFile } from '../storage/files';

export interface Agreement {
  readonly annotators: readonly [string, string];
  readonly notes: readonly { readonly name: string; readonly scores: Report }[];
  readonly total: Report;
  /** Notes that both began, and why they do not count. */
  readonly skipped: readonly string[];
  /** Those and all other files that were not read, a line for each reason. */
  readonly passedOver: readonly string[];
}

export function measureAgreement(
  folders: readonly string[],
  annotators: readonly [string, string],
  pass: string = '',
): Agreement {
  const pairs: NotePair[] = [];
  const { tasks, passedOver } = listTasks(folders, pass);
  const leftOut: PassedOver[] = [];
  for (const task of tasks) {
    const [a, b] = annotators.map((annotator) => fileOf(task, passOf(task, annotator), annotator));
    if (!a || !b) {
      passedOver.push({ name: task.name, reason: `${annotators[a ? 1 : 0]} has not begun it.` });
      continue;
    }
    try {
      const unfinished = [a, b].find(({ progress }) => progress !== 'completed');
      if (unfinished) throw new Refusal(`${unfinished.annotator} has not completed it.`);
      pairs.push({
        name: task.name,
        reference: readAnaforaFile(a.path).annotations,
        predicted: readAnaforaFile(b.path).annotations,
      });
    } catch (error) {
      leftOut.push({ name: task.name, reason: messageOf(error) });
    }
  }
  const reasons = describePassedOver([...leftOut, ...passedOver]);
  if (pairs.length === 0) {
    const lack = `No note in ${folders.join(', ')} has a readable, completed ${tasks.at(0)?.scheme.pass.name ?? 'Anafora'} file by both ${annotators.join(' and ')}.`;
    throw new Refusal([lack, ...reasons].join(' '));
  }
  return {
    annotators,
    notes: pairs.map((pair) => ({ name: pair.name, scores: scoreNotes([pair]) })),
    total: scoreNotes(pairs),
    skipped: leftOut.map(({ name, reason }) => `${name}: ${reason}`),
    passedOver: reasons,
  };
}

const COLUMNS = {
  eventSpan: 'EVENT',
  timex3Span: 'TIMEX3',
  eventDocTimeRel: 'DocTimeRel',
  containsClosure: 'CONTAINS',
  allTlinkClosure: 'All TLINKs',
} as const;

export function agreementTable({ annotators, notes, total, passedOver }: Agreement): string {
  const width = Math.max(7, ...notes.map(({ name }) => name.length));
  const row = (name: string, cells: string[]): string =>
    name.padEnd(width) + cells.map((cell) => cell.padStart(12)).join('');
  const cells = (report: Report): string[] =>
    Object.keys(COLUMNS)
      .map((measure) => report[measure as keyof typeof COLUMNS])
      .map(({ reference, predicted, f1 }) => (reference + predicted > 0 ? f1.toFixed(3) : '-'));
  return [
    `Agreement between ${annotators.join(' and ')}: F1, links with closure`,
    '',
    row('Note', Object.values(COLUMNS)),
    ...notes.map(({ name, scores }) => row(name, cells(scores))),
    row('Overall', cells(total)),
    ...(passedOver.length > 0 ? ['', 'Left out:', ...passedOver] : []),
    '',
  ].join('\n');
}
