// The formats that notes come in and work goes out in. A new one is a file and a row here.
import { existsSync, statSync } from 'node:fs';
import { Refusal } from '../../core/base/refusal';
import type { Task, TaskFile } from '../files/tasks';
import { filesBy } from '../files/whichFile';
import { ROLES, type Columns } from './columns';
import type { ImportResult } from './destination';
import { AnaforaTasks } from './exportAnafora';
import { BratFolder } from './exportBrat';
import type { ExportJob, Writer } from './exportPlan';
import { ExportTables } from './exportTables';
import { importBrat, type BratOptions } from './importBrat';
import { importTable } from './importTable';

export type ImportOptions = Columns & BratOptions;

interface Format {
  readonly title: string;
  readonly description: string;
  readonly reader?: {
    takes(source: string): boolean;
    read(source: string, out: string, options: ImportOptions): Promise<ImportResult>;
  };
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
  csv: {
    title: 'Tables',
    description: "events.csv, times.csv and links.csv, with the notes' marked words",
    reader: { takes: (source) => statSync(source).isFile(), read: readTable },
    writer: { open: (job) => new ExportTables(job) },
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

export async function importNotes(source: string, out: string, options: ImportOptions): Promise<ImportResult> {
  if (!existsSync(source)) throw new Refusal(`There is no file or folder ${source}.`);
  const reader = Object.values(FORMATS).find((format) => format.reader?.takes(source))?.reader;
  if (!reader) throw new Refusal(`${source} is neither a file nor a folder.`);
  return reader.read(source, out, options);
}

function readTable(source: string, out: string, options: ImportOptions): Promise<ImportResult> {
  if (/\.ann$/i.test(source)) throw new Refusal(`${source} is one file of a brat folder. Name the folder.`);
  if (options.annotator !== undefined)
    throw new Refusal(`--annotator names whose a brat folder's labels are, and ${source} is a table.`);
  if (options.map ?? options.keepEmpty)
    throw new Refusal(`--map and --keep-empty are for a brat folder, and ${source} is a table.`);
  return importTable(source, out, options, options);
}

function readBrat(source: string, out: string, options: ImportOptions): Promise<ImportResult> {
  const role = ROLES.find((each) => options[each] !== undefined);
  if (role) throw new Refusal(`--${role} names a column of a table, and ${source} is a folder.`);
  return importBrat(source, out, options);
}
