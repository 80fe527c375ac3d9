import { Command } from 'commander';
import { resolve } from 'node:path';
import { GOLD } from '../core/annotation/annotations';
import { Refusal } from '../core/base/refusal';
import type { Terms } from '../core/history/terms';
import { termsOf } from '../project/files/termsFile';
import { annotatorsOf } from '../project/files/whichFile';
import { patientProgress, type PatientProgress } from '../project/patient/patientProgress';
import { statusOf, type StageCounts, type Status } from '../project/progress/status';
import { Project } from '../project/project';
import { columns } from './columns';
import { print, sayFailure, sayPassedOver } from './options';
import { barIfSlow } from './progress';

const STAGES = ['notes', 'held', 'open', 'annotating', 'ready', 'adjudicating', 'gold'] as const;
const MOST_NAMES = 5;
const WHY = { new: 'completed', changed: 'changed since', reopened: 'reopened and changed since' };

type HistoryRow = PatientProgress & { readonly patient: string; readonly person: string };

function some(names: readonly string[]): string {
  const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : '';
  return names.slice(0, MOST_NAMES).join(', ') + more;
}

/** The longest table comes first, so that the others stay on the screen. */
export function statusTables({ passes, people, patients, waiting, notes }: Status): string {
  const stages = (counts: StageCounts): number[] => STAGES.map((stage) => counts[stage]);
  const knowsPatients = notes.some(({ label, patient }) => patient !== label);
  return [
    columns(
      ['patient', 'pass', ...STAGES],
      knowsPatients ? patients.map((row) => [row.patient, row.pass, ...stages(row)]) : [],
    ),
    columns(
      ['pass', ...STAGES],
      passes.map((row) => [row.pass, ...stages(row)]),
    ),
    columns(
      ['person', 'pass', 'in progress', 'completed', 'adjudicating', 'adjudicated'],
      people.map((row) => [row.person, row.pass, row.inprogress, row.completed, row.adjudicating, row.adjudicated]),
    ),
    columns(
      ['waiting for', 'pass', 'notes', ''],
      waiting.map((row) => [row.waitsFor, row.pass, row.notes.length, some(row.notes)]),
    ),
    columns(
      ['not compared', 'pass', 'note', ''],
      notes.flatMap(({ label, passes }) =>
        passes.flatMap(({ pass, uncompared }) => uncompared.map(({ name, why }) => [name, pass, label, WHY[why]])),
      ),
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

/** For each patient, and each person who has begun one of their notes. It reads the notes, so only a project with terms has it. */
async function historiesOf(project: Project, terms?: Terms): Promise<HistoryRow[] | undefined> {
  if (!terms) return undefined;
  const rows: HistoryRow[] = [];
  const [{ patients }, bar] = [project, barIfSlow()];
  for (const [i, patient] of patients.entries()) {
    bar(i / patients.length);
    const people = new Set(patient.notes.flatMap((note) => annotatorsOf(note, note.scheme.pass)));
    for (const person of people.size > 0 ? [...people].sort() : [''])
      rows.push({
        patient: patient.label,
        person,
        ...(await patientProgress(project, patient, { annotators: [person, GOLD], terms })),
      });
  }
  return rows;
}

async function run(folder: string, { pass, json }: { pass?: string; json?: boolean }): Promise<void> {
  const project = Project.open([folder], { pass });
  project.requirePass();
  const status = statusOf(project);
  sayPassedOver(status.passedOver);
  if (status.notes.length === 0) throw new Refusal(`${folder} has no notes.`);
  const histories = await historiesOf(project, termsOf(resolve(folder)));
  const rows = histories?.map(({ patient, person, confirmed, open }) => [patient, person, confirmed, open]) ?? [];
  const tables = [
    columns(['patient', 'person', 'courses confirmed', 'concepts to review'], rows),
    statusTables(status),
  ];
  await print(json ? `${JSON.stringify({ ...status, histories })}\n` : tables.filter(Boolean).join('\n'));
  for (const reason of status.problems) sayFailure({ reason });
}

export const statusCommand: Command = new Command('status')
  .description('Show how far the notes have come, by patient, pass and person, and what waits for whom.')
  .argument('<folder>', 'a folder of notes')
  .option('--pass <name>', "the pass being worked in, if nobody has begun it (default: the project's last with links)")
  .option('--json', 'print the counts and each note as JSON')
  .action(run);
