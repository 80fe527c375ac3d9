// An export in any format, with or without the model's suggestions.
import { resolve } from 'node:path';
import { describePassedOver } from '../files/passedOver';
import { hasNote, type Task, type TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { Project } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import { ANYONE, type Viewer } from '../visibility';
import { readExported, type ExportedNote } from './exportedNote';
import { planExport, type PlannedTask, type Written } from './exportPlan';
import { writerOf } from './formats';

export interface ExportRequest {
  readonly format: string;
  readonly annotator: string;
  readonly out: string;
  /** With one, notes that the annotator has not begun are exported too. */
  readonly suggester?: Suggester;
  /** What is hidden from them is left out. Without one, every file may be exported. */
  readonly viewer?: Viewer;
}

export interface ExportResult extends Written {
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
  readonly passedOver: string[];
}

/** `project` is of one folder or one note. */
export async function exportProject(project: Project, request: ExportRequest): Promise<ExportResult> {
  const { annotator, suggester, viewer } = request;
  const [format, out] = [writerOf(request.format), resolve(request.out)];
  const resultOf = (task: Task): TaskFile | undefined => fileFor(task, { for: 'result', annotator });
  const { planned, passedOver } = planExport(project, annotator, out, (task) => {
    const files = format.filesOf?.(task, annotator) ?? [resultOf(task) ?? []].flat();
    if (files.length === 0 && !(suggester && hasNote(task))) return `${annotator} has no annotations there.`;
    return viewer && files.map((file) => project.whyHidden(viewer, task, 'work', file)).find(Boolean);
  });

  const written: Written = { files: [], warnings: [] };
  const record = ({ files, warnings }: Written, label?: string): void => {
    written.files.push(...files);
    written.warnings.push(...warnings.map((warning) => (label ? `${label}: ${warning}` : warning)));
  };
  const read = (task: PlannedTask): Promise<ExportedNote> => {
    const withheld = suggester && project.whyHidden(viewer ?? ANYONE, task, 'suggestions');
    if (withheld) record({ files: [], warnings: [withheld] }, task.label);
    return readExported(project, task, resultOf(task), withheld ? undefined : suggester);
  };
  const writer = format.open({ project, annotator, out, tasks: planned, hasSuggestions: Boolean(suggester), read });
  const failures = await project.each(planned, async (task) => {
    for await (const each of writer.add(task)) record(each, task.label);
  });
  if (writer.save) record(writer.save());
  return { ...written, failures: failures.map(({ reason }) => reason), passedOver: describePassedOver(passedOver) };
}
