// Writes one annotator's confirmed work as Anafora tasks.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readAnafora } from '../anafora/read';
import { findProblems } from '../annotation/checks';
import { messageOf } from '../annotation/errors';
import { plural } from '../annotation/wording';
import { decisionsPath, fromRecords, readDecisions } from './decisionsFile';
import { digest, fileError, LIMITS, readBytes, readNote, readXml, saveFile } from './files';
import { findTasks, refuseSameNames, taskFile, type Task, type TaskFile } from './tasks';

export interface ExportResult {
  readonly files: string[];
  readonly warnings: string[];
  /** Notes that could not be exported. The others still are. */
  readonly failures: string[];
}

function warningsFor(task: Task, file: TaskFile, xml: string, encoding: string): string[] {
  const { annotations } = readAnafora(xml, file.path);
  const text = task.notePath && readNote(task.notePath, encoding);
  const decisions = readDecisions(decisionsPath(task, file.annotator));
  const unconfirmed = decisions
    ? Object.values(fromRecords(decisions, file.schema, annotations).unconfirmed).filter(({ length }) => length > 0)
        .length
    : 0;
  const problems = findProblems(annotations, text);
  const undated = problems.filter(({ code }) => code === 'missing-doctimerel').length;
  return [
    ...(file.progress === 'inprogress' ? ['It is not finished, and stays inprogress.'] : []),
    ...(decisions && text !== undefined && decisions.note !== digest(text)
      ? ['The note has changed since it was annotated.']
      : []),
    ...(unconfirmed > 0 ? [`Nobody confirmed the attributes of ${plural(unconfirmed, 'entity', 'entities')}.`] : []),
    ...(undated > 0 ? [`DocTimeRel is missing on ${plural(undated, 'event')}.`] : []),
    ...problems.filter(({ code }) => code !== 'missing-doctimerel').map(({ message }) => message),
  ];
}

function exportFile(task: Task, file: TaskFile, out: string, encoding: string, result: ExportResult): void {
  const target = { name: task.name, folder: join(resolve(out), task.name) };
  if (target.folder === task.folder) throw new Error(`${task.name} is already in ${out}. Export to another folder.`);
  const xml = readXml(file.path);
  const warnings = warningsFor(task, file, xml, encoding);
  try {
    mkdirSync(target.folder, { recursive: true });
  } catch (error) {
    throw fileError('create', target.folder, error);
  }
  if (task.notePath) {
    const [bytes, copy] = [readBytes(task.notePath, LIMITS.noteBytes), join(target.folder, task.name)];
    if (!existsSync(copy)) saveFile(copy, bytes);
    else if (!bytes.equals(readBytes(copy, LIMITS.noteBytes)))
      throw new Error(`${copy} is another text than ${task.notePath}, and was left alone.`);
  }
  const { path } = taskFile(target, file);
  saveFile(path, xml);
  if (file.progress === 'completed')
    rmSync(taskFile(target, { ...file, progress: 'inprogress' }).path, { force: true });
  else if (existsSync(taskFile(target, { ...file, progress: 'completed' }).path))
    warnings.push('An earlier completed file is there too, and Anafora will prefer it.');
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
