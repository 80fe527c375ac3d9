import { Command } from 'commander';
import { Refusal } from '../core/base/refusal';
import { statusOf, type StageCounts, type Status } from '../project/progress/status';
import { Project } from '../project/project';
import { columns } from './columns';
import { print, sayFailure, sayPassedOver } from './options';

const STAGES = ['notes', 'held', 'open', 'annotating', 'ready', 'adjudicating', 'gold'] as const;
const MOST_NAMES = 5;
const WHY = { new: 'completed', changed: 'changed since', reopened: 'reopened and changed since' };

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

async function run(folder: string, { pass, json }: { pass?: string; json?: boolean }): Promise<void> {
  const project = Project.open([folder], { pass });
  project.requirePass();
  const status = statusOf(project);
  sayPassedOver(status.passedOver);
  if (status.notes.length === 0) throw new Refusal(`${folder} has no notes.`);
  await print(json ? `${JSON.stringify(status)}\n` : statusTables(status));
  for (const reason of status.problems) sayFailure({ reason });
}

export const statusCommand: Command = new Command('status')
  .description('Show how far the notes have come, by patient, pass and person, and what waits for whom.')
  .argument('<folder>', 'a folder of notes')
  .option('--pass <name>', "the pass being worked in, if nobody has begun it (default: the project's last with links)")
  .option('--json', 'print the counts and each note as JSON')
  .action(run);
