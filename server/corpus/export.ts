// Writes one annotator's confirmed work as Anafora tasks.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { loaderFaults } from '../anafora/loaderFaults';
import { describeLoss } from '../anafora/losses';
import { fold } from '../anafora/names';
import type { AnaforaDocument } from '../anafora/read';
import { writeAnafora } from '../anafora/write';
import { isMachineMade } from '../annotation/annotations';
import type { Problem } from '../annotation/checks';
import { hasEmptyDefault } from '../annotation/schema';
import { isAdjudication } from '../annotation/scheme';
import { messageOf } from '../base/errors';
import { plural } from '../base/plural';
import { Refusal, complaintOf } from '../base/refusal';
import { problemsInFile, readAnnotated, type Annotated } from '../project/annotated';
import { decisionsPath } from '../project/decisionsFile';
import { EXPORT_MARKER, listTasks } from '../project/listing';
import { NoteFacts } from '../project/noteFacts';
import { readNote } from '../project/noteText';
import { describePassedOver, passOver } from '../project/passedOver';
import { FolderIndex, hasNote, pathOf, refuseSameNames, type Task, type TaskFile } from '../project/tasks';
import { accessForCopy } from '../storage/access';
import { LIMITS, readAnaforaFile, readBytes } from '../storage/files';
import { copyAside, makeFolder, removeLeftovers, saveFile, saveFiles, type Change } from '../storage/save';

export interface ExportResult {
  readonly files: string[];
  readonly warnings: string[];
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
  readonly passedOver: string[];
}

interface Run {
  readonly out: string;
  readonly encoding: string;
  readonly facts: NoteFacts;
  readonly result: ExportResult;
}

function warningsFor(
  task: Task,
  file: TaskFile,
  { document, annotations, decisions }: Annotated,
  problems: readonly Problem[],
): string[] {
  const { schema, problem } = file.pass;
  const undecided = annotations.entities.filter((entity) => hasEmptyDefault(schema, entity)).length;
  const copied = [...annotations.entities, ...annotations.links].filter(isMachineMade).length;
  const undated = problems.filter(({ code }) => code === 'missing-doctimerel').length;
  const skipped = decisions.skipped.length;
  const warnings = problem ? [problem] : [];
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
    ...problems.filter(({ code }) => code !== 'missing-doctimerel').map(({ message }) => message),
    ...loaderFaults(document, task.name, schema),
  ];
}

/** The note is copied as bytes, so it need not be readable unless decisions say which text it must be. */
function textOf(task: Task, file: TaskFile, encoding: string, warnings: string[]): string | undefined {
  if (!hasNote(task)) return undefined;
  try {
    return readNote(task, encoding, file.annotator).text;
  } catch (error) {
    if (existsSync(decisionsPath(task, file.annotator))) throw error;
    warnings.push(`Its spans were not checked. ${messageOf(error)}`);
    return undefined;
  }
}

/** The change that gives the exported task its text, if it needs one. */
function copyOfNote(notePath: string | undefined, copy: string): Change[] {
  if (!notePath) return [];
  const bytes = readBytes(notePath, LIMITS.noteBytes);
  if (!existsSync(copy)) return [{ path: copy, content: [bytes], access: accessForCopy(notePath, dirname(copy)) }];
  if (bytes.equals(readBytes(copy, LIMITS.noteBytes))) return [];
  throw new Refusal('The export has another text of that name, which was left alone.', {
    file: copy,
    advice: 'Export to another folder.',
  });
}

/** A file that the export replaces is kept under another name, unless the export has all that it has. */
function keepIfMore(path: string, exported: AnaforaDocument): string[] {
  let loss: string | undefined;
  try {
    loss = describeLoss(readAnaforaFile(path), exported);
  } catch {
    loss = 'unreadable content';
  }
  return loss ? [`The file that was there had ${loss} that the export lacks, and is kept as ${copyAside(path)}.`] : [];
}

function exportFile(task: Task, file: TaskFile, { out, encoding, facts, result }: Run): void {
  const target = { name: task.name, folder: join(resolve(out), task.name) };
  if (existsSync(target.folder) && realpathSync(target.folder) === realpathSync(task.folder))
    throw new Refusal(`${task.name} is already in ${out}. Export to another folder.`);
  const warnings: string[] = [];
  const text = textOf(task, file, encoding, warnings);
  const annotated = readAnnotated(task, file, text);
  const { document, annotations, decisions } = annotated;
  const xml =
    Object.keys(decisions.guesses).length > 0
      ? writeAnafora(document, annotations, { schema: file.pass.schema })
      : document.xml;
  warnings.push(...warningsFor(task, file, annotated, problemsInFile(task, annotated, text, facts)));

  makeFolder(target.folder);
  if (!existsSync(join(out, EXPORT_MARKER))) saveFile(join(out, EXPORT_MARKER), '');
  const copy = join(target.folder, task.name);
  const note = copyOfNote(task.notePath, copy);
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
  for (const old of earlier) warnings.push(...keepIfMore(old.path, { ...document, annotations }));
  removeLeftovers([copy, path]);
  saveFiles([
    ...note,
    { path, content: xml, access: replaced ? undefined : accessForCopy(file.path, target.folder) },
    ...earlier.filter((old) => old !== replaced).map((old) => ({ path: old.path })),
  ]);
  result.files.push(path);
  result.warnings.push(...warnings.map((warning) => `${task.name}: ${warning}`));
}

export function exportWork(
  path: string,
  annotator: string,
  out: string,
  encoding: string,
  pass?: string,
): ExportResult {
  // Where a file stands both in progress and completed, Anafora reads the completed one.
  const theirs = ({ files }: Task): TaskFile[] => {
    const own = files.filter((file) => file.annotator === annotator);
    return own.filter(
      (file) =>
        file.progress === 'completed' ||
        !own.some((other) => other.schema === file.schema && other.progress === 'completed'),
    );
  };
  const listing = listTasks([path], pass);
  const found = listing.tasks.filter((task) => theirs(task).length > 0);
  // An earlier export, from before they were marked, may lie inside the folder being exported.
  const isEarlierExport = (task: Task): boolean => task.folder === join(resolve(out), task.name);
  const tasks = found.every(isEarlierExport) ? found : found.filter((task) => !isEarlierExport(task));
  const passedOver = describePassedOver([
    ...listing.passedOver,
    ...passOver(
      listing.tasks.filter((task) => theirs(task).length === 0),
      `${annotator} has no annotations there.`,
    ),
    ...passOver(tasks === found ? [] : found.filter(isEarlierExport), `That is already in ${out}.`),
  ]);
  if (tasks.length === 0)
    throw new Refusal(
      [`${annotator} has no annotations in ${path}.`, ...describePassedOver(listing.passedOver)].join(' '),
    );
  refuseSameNames(tasks);

  const result: ExportResult = { files: [], warnings: [], failures: [], passedOver };
  const run = { out, encoding, facts: new NoteFacts([path]), result };
  for (const task of tasks) {
    try {
      for (const file of theirs(task)) exportFile(task, file, run);
    } catch (error) {
      result.failures.push(complaintOf(error).message);
    }
  }
  return result;
}
