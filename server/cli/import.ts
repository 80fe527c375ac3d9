import { Command, Option } from 'commander';
import { setFlagsFromString } from 'node:v8';
import { importNotes } from '../project/exchange/formats';
import type { ImportOptions } from '../project/exchange/importTable';
import { ROW_ORDER } from '../project/tables/columns';
import { IF_DIFFERENT, QUOTINGS, SEPARATORS } from '../project/tables/table';
import { print, say } from './options';

const NOTES_PER_LINE = 10_000;

async function run(source: string, { out, ...options }: ImportOptions & { out: string }): Promise<void> {
  // A large table leaves much garbage, and V8 would let the heap grow to several times what is in use.
  setFlagsFromString('--heap-growing-percent=25');
  const onProgress = (count: number): void => void (count % NOTES_PER_LINE === 0 && say(`${count} notes so far.`));
  const { summary, warnings, failures, questions } = await importNotes(source, out, { ...options, onProgress });
  for (const warning of warnings) say(`warning: ${warning}`);
  for (const failure of failures) say(`chronolens: ${failure}`);
  for (const { advice } of questions) say(advice);
  await print(`${summary}\n`);
  if (failures.length > 0) process.exitCode = 1;
}

export const importCommand: Command = new Command('import')
  .description('Make a task of each note of a table or a folder, and list them in notes.csv.')
  .argument('<source>', 'a CSV, TSV, .xlsx, JSON Lines or FHIR file, or a folder of HTML, RTF or brat files')
  .requiredOption('--out <dir>', "the project's folder")
  .option('--text <column>', "the column with the note's text (default: text, note_text and the like)")
  .option('--id <column>', "the column with the note's name (default: note_id, id and the like)")
  .option('--patient <column>', "the column with the patient's id (default: patient, patient_id and the like)")
  .option('--date <column>', "the column with the note's date (default: date, note_date and the like)")
  .option(
    '--line <column>',
    `what orders the parts of a note in several rows, or ${ROW_ORDER} (default: line and the like)`,
  )
  .addOption(new Option('--between <what>', 'what to put between those parts').choices(Object.keys(SEPARATORS)))
  .option('--revision <column>', `what is highest in the revision of a note to keep, or ${ROW_ORDER}`)
  .addOption(
    new Option('--if-different <what>', 'for a note that the project has with another text or patient').choices(
      IF_DIFFERENT,
    ),
  )
  .option('--encoding <name>', "the table's encoding, such as windows-1252 (default: utf-8)")
  .addOption(new Option('--quoting <kind>', 'whether quotation marks enclose cells').choices(QUOTINGS))
  .option('--sheet <name>', 'the sheet of an .xlsx file')
  .option('--annotator <name>', 'whose the labels from brat or doccano are (default: they are pre-annotation)')
  .option('--map <own=type...>', "the schema's types for a brat folder's own, as in Disease,Sign=EVENT Date=TIMEX3")
  .option('--keep-empty', 'take an empty .ann file for a note that was completed with nothing marked')
  .action(run);
