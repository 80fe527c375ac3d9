// Which tasks an export holds, where in its folder each goes, and what a format's writer is given.
import { join, sep } from 'node:path';
import type { ProjectTask } from '../files/note';
import { passOver, type PassedOver } from '../files/passedOver';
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
  readonly quotes: boolean;
  readonly read: (task: PlannedTask) => Promise<ExportedNote>;
}

export interface Written {
  readonly files: string[];
  readonly warnings: string[];
}

export interface Writer {
  /** Yields as it writes, so that the files before a failure are still reported. */
  add(task: PlannedTask): AsyncIterable<Written>;
  save(): Written;
}

export interface Plan {
  readonly planned: PlannedTask[];
  /** With their labels in the export, too. */
  readonly leftOut: PlannedTask[];
  readonly passedOver: PassedOver[];
}

export function planExport(project: Project, out: string, whyLeftOut: (task: ProjectTask) => string | undefined): Plan {
  const passedOver = [...project.otherFiles];
  const found = project.tasks.filter((task) => {
    const reason = whyLeftOut(task);
    if (reason) passedOver.push({ name: task.label, reason });
    return !reason;
  });
  // An earlier export, from before they were marked, may lie inside the folder being exported.
  const isEarlierExport = (task: Task): boolean => task.folder === join(out, task.name);
  const tasks = found.every(isEarlierExport) ? found : found.filter((task) => !isEarlierExport(task));
  if (tasks !== found) passedOver.push(...passOver(found.filter(isEarlierExport), `That is already in ${out}.`));

  // Among all the tasks, so that a note has the same place whoever's work is exported.
  const originals = project.tasks.filter((task) => !isEarlierExport(task));
  const folders = foldersOfNamesakes(originals, project.paths[0]);
  const place = (task: ProjectTask): PlannedTask => {
    const within = folders.get(task) ?? '';
    return { ...task, label: join(within, task.name).replaceAll(sep, '/'), out: join(out, within) };
  };
  const chosen = new Set(tasks);
  return { planned: tasks.map(place), leftOut: originals.filter((task) => !chosen.has(task)).map(place), passedOver };
}
