// An export in any format, with or without the model's suggestions.
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { MACHINE, resolveLinks, withIds } from '../../core/annotation/annotations';
import { complaintOf } from '../../core/base/refusal';
import { NoteFacts } from '../noteFacts';
import { preannotationPath, writePreannotation } from '../work/preannotation';
import { hasNote, type Task } from '../files/tasks';
import type { Suggester } from '../suggestions/modelSource';
import { exportText, exportWork, exportWorkOn, filesToExport } from './exportAnafora';
import { BratFolder } from './exportBrat';
import { fileToExport, readExported, type ExportedNote } from './exportedNote';
import {
  planExport,
  record,
  type ExportRequest,
  type ExportResult,
  type PlannedTask,
  type Written,
} from './exportPlan';
import { ExportTables } from './exportTables';

export const EXPORT_FORMATS = ['anafora', 'csv', 'brat'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

interface Writer {
  add(note: ExportedNote, planned: PlannedTask): Written[];
  save?(): Written;
}

/** In Anafora's files, machine output is always `preannotation`. Its links need ends, so that file has the person's too. */
function addPreannotation(note: ExportedNote, planned: PlannedTask): string[] {
  const { task, annotations, suggested } = note;
  exportText(planned);
  if (suggested.size === 0) return [];
  const refs = resolveLinks(annotations).map(({ ref }) => ref);
  writePreannotation(planned.out, task, withIds(annotations.entities, refs, { task: task.name, annotator: MACHINE }));
  return [preannotationPath(planned.out, task)];
}

function writerOf(format: ExportFormat, request: ExportRequest, tasks: readonly Task[], facts: NoteFacts): Writer {
  const out = resolve(request.out);
  if (format === 'anafora')
    return {
      add: (note, planned) => [
        ...exportWorkOn(planned, request, facts),
        { files: addPreannotation(note, planned), warnings: [] },
      ],
    };
  if (format === 'brat') {
    const folder = new BratFolder(out);
    return { add: (note, planned) => [folder.add(note, planned.out)], save: () => folder.save() };
  }
  const schemas = tasks.flatMap(({ scheme, files }) => [scheme.pass.schema, ...files.map(({ pass }) => pass.schema)]);
  const tables = new ExportTables(out, schemas);
  return {
    add: (note, { task, label }) => [tables.add(note, label, facts.patientOf(task))],
    save: () => tables.save(),
  };
}

/** With a suggester, notes that the annotator has not begun are exported too. */
export async function exportAs(
  format: ExportFormat,
  request: ExportRequest,
  suggester?: Suggester,
): Promise<ExportResult> {
  const { path, annotator, out, encoding, pass } = request;
  if (format === 'anafora' && !suggester) return exportWork(path, annotator, out, encoding, pass);
  const facts = new NoteFacts([path]);
  const hasWork = (task: Task): boolean =>
    format === 'anafora' ? filesToExport(task, annotator).length > 0 : fileToExport(task, annotator) !== undefined;
  const { planned, result } = planExport(
    request,
    (task) => hasWork(task) || (suggester !== undefined && hasNote(task)),
  );
  const tasks = planned.map(({ task }) => task);
  const writer = writerOf(format, request, tasks, facts);
  for (const each of planned) {
    const { task, label } = each;
    try {
      const isBlind = suggester && facts.isBlind(task);
      if (isBlind) result.warnings.push(`${label}: It gets no suggestions, since the project annotates it blind.`);
      const reading = { facts, encoding, suggester: isBlind ? undefined : suggester };
      const note = await readExported(task, fileToExport(task, annotator), reading);
      for (const written of writer.add(note, each)) record(result, written, label);
    } catch (error) {
      result.failures.push(complaintOf(error).message);
    }
    // The language server goes on answering.
    await setImmediate();
  }
  if (writer.save) record(result, writer.save());
  return result;
}
