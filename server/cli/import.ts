import { Command } from 'commander';
import type { Columns } from '../project/exchange/columns';
import { importNotes } from '../project/exchange/formats';
import { print, say } from './options';

const NOTES_PER_LINE = 10_000;

async function run(source: string, { out, ...options }: Columns & { out: string; annotator?: string }): Promise<void> {
  const onProgress = (count: number): void => void (count % NOTES_PER_LINE === 0 && say(`${count} notes so far.`));
  const { summary, warnings, failures } = await importNotes(source, out, { ...options, onProgress });
  for (const warning of warnings) say(`warning: ${warning}`);
  for (const failure of failures) say(`chronolens: ${failure}`);
  await print(`${summary}\n`);
  if (failures.length > 0) process.exitCode = 1;
}

export const importCommand: Command = new Command('import')
  .description('Make a task of each row of a table, or of each text of a brat folder, and list them in notes.csv.')
  .argument('<source>', 'a CSV, TSV or JSON Lines file, or a brat folder')
  .requiredOption('--out <dir>', "the project's folder")
  .option('--text <column>', "the column with the note's text (default: text, note_text and the like)")
  .option('--id <column>', "the column with the note's name (default: note_id, id and the like)")
  .option('--patient <column>', "the column with the patient's id (default: patient, patient_id and the like)")
  .option('--date <column>', "the column with the note's date (default: date, note_date and the like)")
  .option('--annotator <name>', "whose a brat folder's labels are (default: they are pre-annotation)")
  .option('--map <own=type...>', "the schema's types for a brat folder's own, as in Disease,Sign=EVENT Date=TIMEX3")
  .option('--keep-empty', 'take an empty .ann file for a note that was completed with nothing marked')
  .action(run);
