// An export in any format, with or without the model's suggestions.
import { resolve } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { requireRules } from '../files/note';
import { describePassedOver } from '../files/passedOver';
import { hasNote, type Task, type TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { Project } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import { ANYONE, type Viewer } from '../visibility';
import { readExported, type ExportedNote } from './exportedNote';
import { planExport, type PlannedTask, type Written } from './exportPlan';
import { ExportRecord } from './exportRecord';
import { writerOf } from './formats';
import { PatientsAndDates } from './projectFiles';

export interface ExportRequest {
  readonly format: string;
  readonly annotator: string;
  readonly out: string;
  /** With one, notes that the annotator has not begun are exported too. */
  readonly suggester?: Suggester;
  /** What is hidden from them is left out. Without one, every file may be exported. */
  readonly viewer?: Viewer;
  /** Warnings may quote the notes, since they are shown to a person and reach no log. */
  readonly quotes?: boolean;
}

export interface ExportResult extends Written {
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
  readonly passedOver: string[];
}

/** `project` is of one folder or one note. */
export async function exportProject(project: Project, request: ExportRequest): Promise<ExportResult> {
  const { annotator, suggester, viewer, quotes = false } = request;
  const [format, out, [source]] = [writerOf(request.format), resolve(request.out), project.paths];
  const resultOf = (task: Task): TaskFile | undefined => fileFor(task, { for: 'result', annotator });
  const filesOf = (task: Task): TaskFile[] => format.filesOf?.(task, annotator) ?? [resultOf(task) ?? []].flat();
  const hasNone = `${annotator} has no annotations there.`;
  const { planned, leftOut, passedOver } = planExport(project, out, (task) => {
    const files = filesOf(task);
    if (files.length === 0 && !(suggester && hasNote(task))) return hasNone;
    return viewer && files.map((file) => project.whyHidden(viewer, task, 'work', file)).find(Boolean);
  });
  const record = new ExportRecord(out, { format: request.format, annotator, source });
  const sources = planned.flatMap(({ notePath, files }) => notePath ?? files.map(({ path }) => path));
  const isSettled = new Map(leftOut.map((task) => [task.label, filesOf(task).length === 0]));
  if (planned.length === 0) {
    const others = describePassedOver(passedOver.filter(({ reason }) => reason !== hasNone));
    const refusal = [`${annotator} has no annotations in ${source} to export.`, ...others].join(' ');
    const warnings = record.withdraw(isSettled);
    if (warnings.length === 0) throw new Refusal(refusal);
    return { files: [], warnings: [...warnings, ...record.save(sources)], failures: [refusal], passedOver: [] };
  }

  const written: Written = { files: [], warnings: [] };
  const warn = (warnings: readonly string[], label?: string): void => {
    for (const warning of warnings) written.warnings.push(label ? `${label}: ${warning}` : warning);
  };
  const take = ({ files, warnings }: Written, label?: string): void => {
    written.files.push(...files);
    for (const file of files) record.add(file, label);
    warn(warnings, label);
  };
  const read = (task: PlannedTask): Promise<ExportedNote> => {
    const withheld = suggester && project.whyHidden(viewer ?? ANYONE, task, 'suggestions');
    if (withheld) warn([withheld], task.label);
    return readExported(project, task, resultOf(task), withheld ? undefined : suggester);
  };
  const patients = format.copiesNotes ? new PatientsAndDates(out) : undefined;
  const hasSuggestions = Boolean(suggester);
  const writer = format.open({ project, annotator, out, tasks: planned, hasSuggestions, quotes, read });
  const failures = await project.each(planned, async (task) => {
    isSettled.set(task.label, false);
    requireRules(task);
    let isListed = false;
    for await (const each of writer.add(task)) {
      take(each, task.label);
      if (patients && !isListed) warn(patients.add(task), task.label);
      isListed = true;
    }
    isSettled.set(task.label, true);
  });
  if (patients) warn(patients.save());
  take(writer.save());
  warn([...record.withdraw(isSettled), ...record.save(sources)]);
  return { ...written, failures: failures.map(({ reason }) => reason), passedOver: describePassedOver(passedOver) };
}
