// The formats that notes come in and work goes out in. A new one is a file and a row here.
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { Refusal } from '../../core/base/refusal';
import { ifPossible } from '../../storage/retry';
import { extensionOf } from '../files/otherFormats';
import type { Task, TaskFile } from '../files/tasks';
import { filesBy } from '../files/whichFile';
import { ROLES, ROW_ORDER } from '../tables/columns';
import { delimitedTable } from '../tables/delimited';
import { documentsTable, isDocuments } from '../tables/documents';
import { excelTable } from '../tables/excel';
import { fhirTable } from '../tables/fhir';
import { jsonLinesTable } from '../tables/jsonLines';
import type { Table, TableOptions } from '../tables/table';
import { refuseOwnTable, type ImportResult } from './destination';
import { AnaforaTasks } from './exportAnafora';
import { BratFolder } from './exportBrat';
import { OmopTables } from './exportOmop';
import type { ExportJob, Writer } from './exportPlan';
import { ExportTables } from './exportTables';
import { importBrat, ownerProblem } from './importBrat';
import { importTable, type ImportOptions } from './importTable';

const FHIR_START = /^\s*\{[^]*"resourceType"\s*:\s*"(?:Bundle|DocumentReference)"/;
const START_BYTES = 256 * 1024;

interface Format {
  readonly title: string;
  readonly description: string;
  /** The first row that takes a source reads it. `start` is the beginning of a file, and empty for a folder. */
  readonly reader?: { takes(source: string, start: string, options: TableOptions): boolean } & (
    | { open(source: string, options: TableOptions): Table | Promise<Table> }
    | { read(source: string, out: string, options: ImportOptions): Promise<ImportResult> }
  );
  readonly writer?: {
    /** Those of a person's files that it writes. By default it is that of their furthest pass. */
    filesOf?(task: Task, annotator: string): TaskFile[];
    /** Whether it copies the notes, which then need their patients and dates beside them. */
    readonly copiesNotes?: boolean;
    open(job: ExportJob): Writer;
  };
}

const FORMATS: Readonly<Record<string, Format>> = {
  anafora: {
    title: 'Anafora',
    description: 'A task for each note, with its text',
    writer: { filesOf: filesBy, copiesNotes: true, open: (job) => new AnaforaTasks(job) },
  },
  documents: {
    title: 'HTML or RTF',
    description: 'A file for each note',
    reader: { takes: isDocuments, open: documentsTable },
  },
  xlsx: {
    title: 'Excel',
    description: 'A sheet with a note in each row',
    reader: { takes: (source, start) => start !== '' && /^xls[xm]$/.test(extensionOf(source)), open: excelTable },
  },
  fhir: {
    title: 'FHIR',
    description: 'DocumentReference resources, in NDJSON or a Bundle',
    reader: { takes: (_, start, { text }) => text === undefined && FHIR_START.test(start), open: fhirTable },
  },
  jsonl: {
    title: 'JSON Lines',
    description: "A note in each line, with doccano's labels",
    reader: {
      takes: (source, start) =>
        (start !== '' && extensionOf(source).includes('json')) || /^\s*(?:\[\s*)?\{\s*"/.test(start),
      open: jsonLinesTable,
    },
  },
  csv: {
    title: 'Tables',
    description: "events.csv, times.csv and links.csv, with the notes' marked words",
    reader: { takes: (source) => statSync(source).isFile(), open: delimitedTable },
    writer: { open: (job) => new ExportTables(job) },
  },
  omop: {
    title: 'OMOP',
    description: 'The marked events as note_nlp.csv, and the confirmed courses, for CDM 5.4',
    writer: { open: (job) => new OmopTables(job) },
  },
  brat: {
    title: 'Brat',
    description: 'A .txt and an .ann file for each note',
    reader: { takes: (source) => statSync(source).isDirectory(), read: readBrat },
    writer: { copiesNotes: true, open: (job) => new BratFolder(job) },
  },
};

export interface ExportFormat extends Pick<Format, 'title' | 'description'> {
  readonly name: string;
}

export const EXPORT_FORMATS: readonly ExportFormat[] = Object.entries(FORMATS).flatMap(
  ([name, { title, description, writer }]) => (writer ? [{ name, title, description }] : []),
);

export function writerOf(name: string): NonNullable<Format['writer']> {
  const writer = Object.hasOwn(FORMATS, name) && FORMATS[name].writer;
  if (!writer) throw new Refusal(`Nothing can be exported as ${name}.`);
  return writer;
}

/** Only its ASCII counts, which is the same in every encoding once the NULs of UTF-16 are gone. */
function asciiStartOf(source: string): string {
  const start = Buffer.alloc(START_BYTES);
  if (statSync(source).isFile())
    ifPossible(() => {
      const file = openSync(source, 'r');
      try {
        readSync(file, start);
      } finally {
        closeSync(file);
      }
    });
  return start.toString('latin1').replace(/[^\t\n\r -~]+/g, '');
}

function readerOf(source: string, options: TableOptions): NonNullable<Format['reader']> {
  if (!existsSync(source)) throw new Refusal(`There is no file or folder ${source}.`);
  if (/\.ann$/i.test(source)) throw new Refusal(`${source} is one file of a brat folder. Name the folder.`);
  const start = asciiStartOf(source);
  const reader = Object.values(FORMATS).find((format) => format.reader?.takes(source, start, options))?.reader;
  if (!reader) throw new Refusal(`${source} is neither a file nor a folder.`);
  return reader;
}

export async function openTable(source: string, out: string, options: TableOptions): Promise<Table> {
  const reader = readerOf(source, options);
  if (!('open' in reader)) throw new Refusal(`${source} is no table, nor a folder of only HTML and RTF files.`);
  refuseOwnTable(source, out);
  return reader.open(source, options);
}

export async function importNotes(source: string, out: string, options: ImportOptions): Promise<ImportResult> {
  const reader = readerOf(source, options);
  if ('read' in reader) return reader.read(source, out, options);
  if (options.map ?? options.keepEmpty)
    throw new Refusal(`--map and --keep-empty are for a brat folder, and ${source} is a table.`);
  const table = await openTable(source, out, options);
  const role = ROLES.find((each) => options[each] !== undefined && options[each] !== ROW_ORDER);
  if (role && table.kind === 'fixed') throw new Refusal(`--${role} names a column of a table, and ${source} has none.`);
  if (options.annotator !== undefined) {
    const problem =
      table.kind === 'records'
        ? ownerProblem(options.annotator)
        : `--annotator names whose the labels in a brat folder or in JSON Lines are, and ${source} is neither.`;
    if (problem) throw new Refusal(problem);
  }
  return importTable(table, out, options);
}

function readBrat(source: string, out: string, options: ImportOptions): Promise<ImportResult> {
  const role = ROLES.find((each) => options[each] !== undefined);
  if (role) throw new Refusal(`--${role} names a column of a table, and ${source} is a folder.`);
  const other = (['encoding', 'quoting', 'sheet', 'between'] as const).find((name) => options[name] !== undefined);
  if (other ?? options.ifDifferent === 'add')
    throw new Refusal(`--${other ?? 'if-different add'} is for tables, and ${source} is a brat folder.`);
  return importBrat(source, out, options);
}
