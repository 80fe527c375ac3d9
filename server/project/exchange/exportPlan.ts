// Which tasks an export holds, where in its folder each goes, and what a format's writer is given.
import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { saveFile } from '../../storage/save';
import { EXPORT_MARKER } from '../files/listing';
import type { ProjectTask } from '../files/note';
import { describePassedOver, passOver, type PassedOver } from '../files/passedOver';
import type { Task } from '../files/tasks';
import { Project } from '../project';
import type { ExportedNote } from './exportedNote';
import { foldersOfNamesakes } from './namesakes';

export interface PlannedTask extends ProjectTask {
  /** The folder that it is written into. Its label is its path within the export. */
  readonly out: string;
}

export interface ExportJob {
  readonly project: Project;
  readonly annotator: string;
  readonly out: string;
  readonly tasks: readonly PlannedTask[];
  readonly hasSuggestions: boolean;
  readonly read: (task: PlannedTask) => Promise<ExportedNote>;
}

export interface Written {
  readonly files: string[];
  readonly warnings: string[];
}

export interface Writer {
  /** Yields as it writes, so that the files before a failure are still reported. */
  add(task: PlannedTask): AsyncIterable<Written>;
  save?(): Written;
}

export function planExport(
  project: Project,
  annotator: string,
  out: string,
  whyLeftOut: (task: ProjectTask) => string | undefined,
): { planned: PlannedTask[]; passedOver: PassedOver[] } {
  const [path] = project.paths;
  const passedOver = [...project.otherFiles];
  const found = project.tasks.filter((task) => {
    const reason = whyLeftOut(task);
    if (reason) passedOver.push({ name: task.label, reason });
    return !reason;
  });
  if (found.length === 0) {
    const others = passedOver.filter(({ reason }) => !reason.startsWith(`${annotator} has no annotations`));
    throw new Refusal(
      [`${annotator} has no annotations in ${path} to export.`, ...describePassedOver(others)].join(' '),
    );
  }
  // An earlier export, from before they were marked, may lie inside the folder being exported.
  const isEarlierExport = (task: Task): boolean => task.folder === join(out, task.name);
  const tasks = found.every(isEarlierExport) ? found : found.filter((task) => !isEarlierExport(task));
  if (tasks !== found) passedOver.push(...passOver(found.filter(isEarlierExport), `That is already in ${out}.`));

  // Among all the tasks, so that a note has the same place whoever's work is exported.
  const originals = project.tasks.filter((task) => !isEarlierExport(task));
  const folders = foldersOfNamesakes(originals, path);
  const planned = tasks.map((task) => {
    const within = folders.get(task) ?? '';
    return { ...task, label: join(within, task.name).replaceAll(sep, '/'), out: join(out, within) };
  });
  return { planned, passedOver };
}

export function markAsExport(folder: string): void {
  if (!existsSync(join(folder, EXPORT_MARKER))) saveFile(join(folder, EXPORT_MARKER), '');
}
