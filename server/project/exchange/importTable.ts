// Makes a task of each note of a table.
import { resolve } from 'node:path';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { LIMITS } from '../../storage/files';
import { adviceOnFormat } from '../files/otherFormats';
import { RULES_FILE, rulesNear } from '../files/projectRules';
import { requireColumns, ROLES } from '../tables/columns';
import { forEachNote, repeatsQuestion, separatorOf } from '../tables/joinRows';
import { NOTHING, RowSurvey, type NoteRows } from '../tables/noteRows';
import type { Question, Table, TableOptions, TableRow } from '../tables/table';
import { TableDates } from '../tables/tableDates';
import { Destination, type ImportResult } from './destination';
import type { BratOptions } from './importBrat';
import { TableLabels } from './tableLabels';
import { TableNames } from './tableNames';

export type ImportOptions = TableOptions & BratOptions;

/** Looks through the whole table and writes nothing, so that one which is damaged halfway leaves nothing behind. */
export async function surveyTable(table: Table, options: TableOptions): Promise<[RowSurvey, separator: string]> {
  requireColumns(table.header, table.columns, options, table.path);
  const survey = await RowSurvey.of(table, options);
  if (!survey.notes.some(({ parts, fault }) => fault ?? parts.some(({ bytes }) => bytes > 0)))
    throw new Refusal(`No row of the table has anything in the column ${table.columns.text}.`, { file: table.path });
  return [survey, separatorOf(survey, options)];
}

function textFault(bytes: Buffer): string | undefined {
  if (bytes.length > LIMITS.noteBytes) return 'has a text that is larger than the limit for a note';
  return adviceOnFormat('', bytes) && 'has XML or a PDF for its text, and only plain text, HTML and RTF are read';
}

/** A table's notes, unlike brat's, can go by other names. */
function orAdd({ title, advice, answers }: Question): Question {
  return {
    title,
    advice: `${advice} If they are other notes, --if-different add imports them under new names.`,
    answers: [{ label: 'They are other notes: add them under new names', options: { ifDifferent: 'add' } }, ...answers],
  };
}

const dateOf = ({ parts }: NoteRows): string => parts.find(({ date }) => date)?.date ?? '';

class TableImport {
  private readonly names: TableNames;
  private readonly labels: TableLabels;
  private converted = 0;
  private readonly withoutPatient: number[] = [];

  constructor(
    private readonly survey: RowSurvey,
    private readonly destination: Destination,
    private readonly dates: TableDates,
    private readonly plainText: (text: string) => string | undefined,
    private readonly options: ImportOptions,
  ) {
    this.names = new TableNames(survey, destination, options);
    this.labels = new TableLabels(destination, options);
  }

  add(rows: NoteRows, written: string, row: TableRow): void {
    const { survey, destination, names } = this;
    const origin = survey.nameOf(rows.row);
    const fail = (fault: string): void => void destination.failures.push(`${origin} ${fault}.`);
    if (rows.fault) return fail(rows.fault);
    const text = this.plainText(written);
    if (text === undefined) return fail('has HTML or RTF that is damaged or cut short');
    if (NOTHING.test(text.trim())) return void destination.warnings.push(`${origin} has no text.`);

    const date = dateOf(rows) && this.dates.spell(dateOf(rows), rows.row);
    const note = { id: rows.id, row: rows.row, patient: rows.patient, date, bytes: Buffer.from(text) };
    const fault = names.faultOf(note) ?? textFault(note.bytes);
    if (fault) return fail(fault);
    const name = names.nameOf(note);
    const first = names.claim(name, rows.row);
    if (first && rows.id) return fail(`has a duplicate id, the same as ${survey.mentionOf(first)}`);
    if (first)
      return void destination.warnings.push(`${origin} repeats ${survey.mentionOf(first)}, and is passed over.`);

    const labels = this.labels.read(row, text === survey.textOf(row) ? text : undefined);
    if (!destination.add({ ...note, name, origin, hasLabels: labels !== undefined })) return;
    if (labels) this.labels.save(name, text, labels, row.number);
    if (text !== written) this.converted++;
    if (!destination.rowOf(name).patient) this.withoutPatient.push(rows.row);
  }

  result(hasPatientPattern: boolean): ImportResult {
    const { survey, destination, dates, names, labels } = this;
    const { table } = survey;
    const ofPatients = hasPatientPattern || this.options.patient === '' ? [] : this.patientWarnings();
    destination.warnings.unshift(
      ...ofPatients,
      ...names.warnings,
      ...dates.warnings,
      ...labels.warnings,
      ...table.warnings,
    );
    const result = destination.result(`${this.about()}${labels.about}`.trim());
    const repeats = survey.hasRepeats ? [repeatsQuestion(table)] : [];
    return { ...result, questions: [...survey.questions, ...repeats, ...result.questions.map(orAdd)] };
  }

  private about(): string {
    const { columns, kind } = this.survey.table;
    const roles = ROLES.filter((role) => columns[role] ?? (role !== 'line' && role !== 'revision'));
    const joined = this.survey.notes.filter(({ parts, fault }) => !fault && parts.length > 1).length;
    return [
      kind !== 'fixed' && `Columns for ${roles.map((role) => `${role}: ${columns[role] ?? 'none'}`).join(', ')}.`,
      !columns.id && 'Notes are named by their text, patient and date.',
      joined > 0 && `${plural(joined, 'note was', 'notes were')} joined from several rows.`,
      this.converted > 0 && `${plural(this.converted, 'note was', 'notes were')} taken out of HTML or RTF.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  private patientWarnings(): string[] {
    const { survey, withoutPatient } = this;
    if (withoutPatient.length === 0) return [];
    const [cause, cure] =
      survey.table.columns.patient || survey.table.kind === 'fixed'
        ? [
            `${plural(withoutPatient.length, 'note has', 'notes have')} no patient, first in ${survey.mentionOf(withoutPatient[0])}`,
            'Fill in notes.csv',
          ]
        : ['The table has no patient column', 'Name it with --patient'];
    return [
      `${cause}. Such a note stands alone: it joins no timeline, and one patient's notes may end up in both training and test. ${cure}, or set patientPattern in ${RULES_FILE}.`,
    ];
  }
}

export async function importTable(table: Table, out: string, options: ImportOptions): Promise<ImportResult> {
  const [survey, separator] = await surveyTable(table, options);
  const { dateOrder, patientPattern } = rulesNear(resolve(out));
  const dates = new TableDates(dateOrder);
  for (const note of survey.notes) if (dateOf(note)) dates.notice(dateOf(note), note.row);
  const { plainText } = await import('../tables/markup');

  const destination = new Destination(out, table.path, options);
  return destination.fill(async () => {
    const importing = new TableImport(survey, destination, dates, plainText, options);
    await forEachNote(survey, separator, (...note) => importing.add(...note));
    return importing.result(patientPattern !== undefined);
  });
}
