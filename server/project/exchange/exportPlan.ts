// Which tasks an export holds, and where in its folder each goes.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { EXPORT_MARKER, listTasks } from '../files/listing';
import { describePassedOver, passOver } from '../files/passedOver';
import type { Task } from '../files/tasks';
import { saveFile } from '../../storage/save';
import { foldersOfNamesakes } from '../files/namesakes';

export interface ExportResult {
  readonly files: string[];
  readonly warnings: string[];
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
  readonly passedOver: string[];
}

export type Written = Pick<ExportResult, 'files' | 'warnings'>;

export interface ExportRequest {
  /** A folder of notes, or one note. */
  readonly path: string;
  readonly annotator: string;
  readonly out: string;
  readonly encoding: string;
  readonly pass?: string;
}

export interface PlannedTask {
  readonly task: Task;
  /** Its name, or its relative path if another task has that name too. */
  readonly label: string;
  /** The folder that it is written into. */
  readonly out: string;
}

export function planExport(
  { path, annotator, out, pass }: ExportRequest,
  isWanted: (task: Task) => boolean,
): { planned: PlannedTask[]; result: ExportResult } {
  const listing = listTasks([path], pass);
  const found = listing.tasks.filter(isWanted);
  // An earlier export, from before they were marked, may lie inside the folder being exported.
  const isEarlierExport = (task: Task): boolean => task.folder === join(resolve(out), task.name);
  const tasks = found.every(isEarlierExport) ? found : found.filter((task) => !isEarlierExport(task));
  const passedOver = describePassedOver([
    ...listing.passedOver,
    ...passOver(
      listing.tasks.filter((task) => !isWanted(task)),
      `${annotator} has no annotations there.`,
    ),
    ...passOver(tasks === found ? [] : found.filter(isEarlierExport), `That is already in ${out}.`),
  ]);
  if (tasks.length === 0)
    throw new Refusal(
      [`${annotator} has no annotations in ${path}.`, ...describePassedOver(listing.passedOver)].join(' '),
    );

  // Among all the tasks, so that a note has the same place whoever's work is exported.
  const folders = foldersOfNamesakes(
    listing.tasks.filter((task) => !isEarlierExport(task)),
    path,
  );
  const planned = tasks.map((task) => {
    const within = folders.get(task) ?? '';
    return { task, label: join(within, task.name).replaceAll(sep, '/'), out: join(resolve(out), within) };
  });
  return { planned, result: { files: [], warnings: [], failures: [], passedOver } };
}

/** `label` is the note that the warnings are about, if they are about one. */
export function record(result: ExportResult, { files, warnings }: Written, label?: string): void {
  result.files.push(...files);
  result.warnings.push(...warnings.map((warning) => (label ? `${label}: ${warning}` : warning)));
}

export function markAsExport(folder: string): void {
  if (!existsSync(join(folder, EXPORT_MARKER))) saveFile(join(folder, EXPORT_MARKER), '');
}
