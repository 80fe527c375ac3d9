// Writes one annotator's confirmed work as Anafora tasks.
import { existsSync, realpathSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loaderFaults } from '../anafora/loaderFaults';
import { readAnafora, type AnaforaDocument } from '../anafora/read';
import { findProblems } from '../annotation/checks';
import { countLost } from '../annotation/overwrite';
import { messageOf } from '../messages/errors';
import { plural } from '../messages/plural';
import { decisionsPath, fromRecords, readDecisions } from '../project/decisionsFile';
import { schemaFor } from '../project/projectSchema';
import { findTasks, refuseSameNames, taskFile, type Task, type TaskFile } from '../project/tasks';
import {
  digest,
  keepAside,
  LIMITS,
  makeFolder,
  readAnaforaFile,
  readBytes,
  readNote,
  readXml,
  saveFile,
} from '../storage/files';

export interface ExportResult {
  readonly files: string[];
  readonly warnings: string[];
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
}

function warningsFor(task: Task, file: TaskFile, document: AnaforaDocument, encoding: string): string[] {
  const { annotations } = document;
  const warnings = file.progress === 'inprogress' ? ['It is not finished, and stays inprogress.'] : [];
  // The note is copied as bytes and the decisions not at all, so neither has to be readable.
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      return void warnings.push(messageOf(error));
    }
  };
  const text = attempt(() => task.notePath && readNote(task.notePath, encoding));
  const decisions = attempt(() => readDecisions(decisionsPath(task, file.annotator)));
  const unconfirmed = Object.values(fromRecords(decisions, file, annotations).unconfirmed).filter(
    ({ length }) => length > 0,
  ).length;
  const problems = findProblems(annotations, text);
  const undated = problems.filter(({ code }) => code === 'missing-doctimerel').length;
  return [
    ...warnings,
    ...(decisions && text !== undefined && decisions.note !== digest(text)
      ? ['The note has changed since it was annotated.']
      : []),
    ...(unconfirmed > 0 ? [`Nobody confirmed the attributes of ${plural(unconfirmed, 'entity', 'entities')}.`] : []),
    ...(undated > 0 ? [`DocTimeRel is missing on ${plural(undated, 'event')}.`] : []),
    ...problems.filter(({ code }) => code !== 'missing-doctimerel').map(({ message }) => message),
    ...loaderFaults(document, task.name, schemaFor(task.folder)),
  ];
}

/** Takes away a file that the export replaces. One with work that the export lacks is kept under another name. */
function supersede(path: string, { annotations }: AnaforaDocument): string[] {
  if (!existsSync(path)) return [];
  const lost = countLost(readAnaforaFile(path).annotations, annotations);
  if (lost > 0)
    return [`The file that was there had ${plural(lost, 'other annotation')}, and is kept as ${keepAside(path)}.`];
  rmSync(path);
  return [];
}

function exportFile(task: Task, file: TaskFile, out: string, encoding: string, result: ExportResult): void {
  const target = { name: task.name, folder: join(resolve(out), task.name) };
  if (existsSync(target.folder) && realpathSync(target.folder) === realpathSync(task.folder))
    throw new Error(`${task.name} is already in ${out}. Export to another folder.`);
  const xml = readXml(file.path);
  const document = readAnafora(xml, file.path);
  const warnings = warningsFor(task, file, document, encoding);
  makeFolder(target.folder);
  if (task.notePath) {
    const [bytes, copy] = [readBytes(task.notePath, LIMITS.noteBytes), join(target.folder, task.name)];
    if (!existsSync(copy)) saveFile(copy, bytes);
    else if (!bytes.equals(readBytes(copy, LIMITS.noteBytes)))
      throw new Error(`${copy} is another text than ${task.notePath}, and was left alone.`);
  }
  // Anafora and the scorer expect one file for an annotator, whichever its progress.
  for (const progress of ['inprogress', 'completed'] as const)
    warnings.push(...supersede(taskFile(target, { ...file, progress }).path, document));
  const { path } = taskFile(target, file);
  saveFile(path, xml);
  result.files.push(path);
  result.warnings.push(...warnings.map((warning) => `${task.name}: ${warning}`));
}

export function exportWork(path: string, annotator: string, out: string, encoding: string): ExportResult {
  const theirs = ({ files }: Task): TaskFile[] =>
    files.filter(
      (file, i) =>
        file.annotator === annotator &&
        files.findIndex((other) => other.annotator === annotator && other.schema === file.schema) === i,
    );
  // An earlier export may lie inside the folder being exported.
  const isEarlierExport = (task: Task): boolean => task.folder === join(resolve(out), task.name);
  const found = findTasks(path).filter((task) => theirs(task).length > 0);
  const tasks = found.every(isEarlierExport) ? found : found.filter((task) => !isEarlierExport(task));
  if (tasks.length === 0) throw new Error(`${annotator} has no Temporal annotations in ${path}.`);
  refuseSameNames(tasks);

  const result: ExportResult = { files: [], warnings: [], failures: [] };
  for (const task of tasks) {
    try {
      for (const file of theirs(task)) exportFile(task, file, out, encoding, result);
    } catch (error) {
      result.failures.push(messageOf(error));
    }
  }
  return result;
}
