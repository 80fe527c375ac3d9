// Writes one annotator's confirmed work as Anafora tasks.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { loaderFaults } from '../../core/anafora/loaderFaults';
import { describeLoss } from '../../core/anafora/losses';
import { fold } from '../../core/anafora/names';
import type { AnaforaDocument } from '../../core/anafora/read';
import { writeAnafora } from '../../core/anafora/write';
import { isMachineMade, MACHINE, resolveLinks, withIds } from '../../core/annotation/annotations';
import { misalignment, type Problem } from '../../core/annotation/checks';
import { hasEmptyDefault } from '../../core/annotation/schema';
import { isAdjudication } from '../../core/annotation/scheme';
import { messageOf } from '../../core/base/errors';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { accessForCopy } from '../../storage/access';
import { LIMITS, readAnaforaFile, readBytes } from '../../storage/files';
import { copyAside, makeFolder, removeLeftovers, saveFiles, type Change } from '../../storage/save';
import { decisionsPath, FolderIndex, hasNote, pathOf, type Task, type TaskFile } from '../files/tasks';
import { filesBy } from '../files/whichFile';
import { Project } from '../project';
import { currentWork, problemsInFile, readAnnotated, type Annotated } from '../work/annotated';
import { recordOfText } from '../work/knownText';
import type { NoteText } from '../work/noteText';
import { preannotationPath, writePreannotation } from '../work/preannotation';
import { decisionsLeftOut, type ExportedNote } from './exportedNote';
import { copyOfNote, markAsExport } from './exportFiles';
import type { ExportJob, PlannedTask, Writer, Written } from './exportPlan';
import { carrySchemas } from './projectFiles';

function warningsFor(
  task: PlannedTask,
  file: TaskFile,
  { document, annotations, decisions }: Annotated,
  problems: readonly Problem[],
): string[] {
  const { schema, problem } = file.pass;
  const undecided = annotations.entities.filter((entity) => hasEmptyDefault(schema, entity)).length;
  const copied = [...annotations.entities, ...annotations.links].filter(isMachineMade).length;
  const undated = problems.filter(({ code }) => code === 'missing-doctimerel').length;
  const skipped = decisions.skipped.length;
  const warnings = [problem, task.dating.problem].filter((each) => each !== undefined);
  if (file.progress === 'inprogress') warnings.push('It is not finished, and stays inprogress.');
  if (skipped > 0)
    warnings.push(`It was completed with ${plural(skipped, 'sentence')} skipped, which Anafora files cannot record.`);
  if (undecided > 0)
    warnings.push(
      `Nobody confirmed some attributes of ${plural(undecided, 'entity', 'entities')}. They are empty, and Anafora will read them as defaults.`,
    );
  if (copied > 0 && (file.progress === 'inprogress' || skipped > 0))
    warnings.push(
      `${plural(copied, 'annotation was', 'annotations were')} copied from a pre-annotation, and may not have been reviewed.`,
    );
  if (undated > 0) warnings.push(`DocTimeRel is missing on ${plural(undated, 'event')}.`);
  return [
    ...warnings,
    ...decisionsLeftOut(decisions),
    // Offsets that were counted in another text have been refused, so these spans were meant to cut words.
    ...problems
      .filter(({ code }) => !['missing-doctimerel', 'misaligned'].includes(code))
      .map(({ message }) => message),
    ...loaderFaults(document, task.name, schema),
  ];
}

/** The note is copied as bytes, so it need not be readable unless decisions say which text it must be. */
function textOf(project: Project, task: Task, file: TaskFile, warnings: string[]): NoteText | undefined {
  if (!hasNote(task)) return undefined;
  try {
    return project.text(task, file.annotator);
  } catch (error) {
    if (existsSync(decisionsPath(task, file.annotator))) throw error;
    warnings.push(`Its spans were not checked. ${messageOf(error)}`);
    return undefined;
  }
}

function copyOfText({ notePath }: Task, copy: string): Change[] {
  return notePath ? copyOfNote(notePath, readBytes(notePath, LIMITS.noteBytes), copy) : [];
}

function readsAsUtf8({ notePath }: Task, text: string): boolean {
  return !notePath || readBytes(notePath, LIMITS.noteBytes).equals(Buffer.from(text));
}

/** A file that the export replaces is kept under another name, unless the export has all that it has. */
function keepIfLost({ path, pass }: TaskFile, exported: AnaforaDocument): string[] {
  let loss: string | undefined;
  try {
    loss = describeLoss(readAnaforaFile(path, pass.schema), exported);
  } catch {
    loss = 'unreadable content';
  }
  return loss ? [`The file that was there had ${loss} that the export lacks, and is kept as ${copyAside(path)}.`] : [];
}

function targetOf(task: PlannedTask): Pick<Task, 'name' | 'folder'> {
  const { out } = task;
  const folder = join(out, task.name);
  if (existsSync(folder) && realpathSync(folder) === realpathSync(task.folder))
    throw new Refusal(`${task.name} is already in ${out}. Export to another folder.`);
  return { name: task.name, folder };
}

/** In Anafora's files, machine output is always `preannotation`. Its links need ends, so that file has the person's too. */
function exportSuggestions(task: PlannedTask, { annotations, suggested }: ExportedNote): string[] {
  const { name, folder } = targetOf(task);
  makeFolder(folder);
  markAsExport(task.out);
  saveFiles(copyOfText(task, join(folder, name)));
  if (suggested.size === 0) return [];
  const refs = resolveLinks(annotations).map(({ ref }) => ref);
  writePreannotation(task.out, task, withIds(annotations.entities, refs, { task: name, annotator: MACHINE }));
  return [preannotationPath(task.out, task)];
}

function exportFile({ project, quotes }: ExportJob, task: PlannedTask, file: TaskFile): Written {
  const target = targetOf(task);
  const warnings: string[] = [];
  const read = textOf(project, task, file, warnings);
  const text = read?.text;
  const annotated = readAnnotated(task, file, text);
  const { document, decisions } = annotated;
  const { annotations } = currentWork(task, annotated, text);
  const xml =
    Object.keys(decisions.guesses).length > 0 || annotations !== annotated.annotations
      ? writeAnafora(document, annotations, { schema: file.pass.schema })
      : document.xml;
  warnings.push(...warningsFor(task, file, annotated, problemsInFile(task, annotated, text, quotes)));

  makeFolder(target.folder);
  markAsExport(task.out);
  const copy = join(target.folder, task.name);
  const note = copyOfText(task, copy);
  // Anafora and the scorer expect one file for an annotator, whichever its progress.
  const earlier = FolderIndex.of(target.folder, task.scheme)
    .task(task.name)
    .files.filter(
      ({ schema, annotator }) => fold(schema) === fold(file.schema) && fold(annotator) === fold(file.annotator),
    );
  const namesake = earlier.find(({ annotator }) => annotator !== file.annotator);
  if (namesake)
    throw new Refusal('The export has a file by someone whose name differs only in case.', {
      file: namesake.path,
      advice: 'Export to another folder.',
    });
  const replaced = earlier.find(({ progress }) => progress === file.progress);
  const path =
    replaced?.path ?? pathOf(target, { ...file, schema: isAdjudication(file.schema) ? file.schema : file.pass.name });
  for (const old of earlier) warnings.push(...keepIfLost(old, { ...document, annotations }));
  const access = accessForCopy(file.path, target.folder);
  const needsRecord = read && (!readsAsUtf8(task, read.text) || misalignment(annotations, read.text));
  removeLeftovers([copy, path, decisionsPath(target, file.annotator)]);
  saveFiles([
    ...note,
    ...(needsRecord ? recordOfText(target, file.annotator, read, access) : []),
    { path, content: xml, access: replaced ? undefined : access },
    ...earlier.filter((old) => old !== replaced).map((old) => ({ path: old.path })),
  ]);
  return { files: [path], warnings };
}

export class AnaforaTasks implements Writer {
  private readonly exported: PlannedTask[] = [];

  constructor(private readonly job: ExportJob) {}

  async *add(task: PlannedTask): AsyncIterable<Written> {
    const { annotator, hasSuggestions, read } = this.job;
    const note = hasSuggestions ? await read(task) : undefined;
    const files = filesBy(task, annotator);
    for (const file of files) yield exportFile(this.job, task, file);
    if (note) {
      const isUnrecorded = files.length === 0 && !readsAsUtf8(task, note.text);
      const warnings = isUnrecorded ? ['It is not UTF-8, and whoever reads the export must name its encoding.'] : [];
      yield { files: exportSuggestions(task, note), warnings };
    }
    this.exported.push(task);
  }

  save(): Written {
    return { files: [], warnings: carrySchemas(this.exported, this.job.out) };
  }
}
