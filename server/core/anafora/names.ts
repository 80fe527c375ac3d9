// Task.Schema[-Mode][-Adjudication].annotator.(inprogress|completed).xml
import { GOLD, MACHINE } from '../annotation/annotations';

export type Progress = 'inprogress' | 'completed';

export interface FileName {
  readonly task: string;
  /** With its mode, and the mark of an adjudication. */
  readonly schema: string;
  readonly annotator: string;
  readonly progress: Progress;
}

/** Windows and macOS take names that differ only in case, or in how accents are encoded, for one. */
export function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** Our spelling of a name that we know, whatever its case. */
function respell(name: string, known: readonly string[]): string {
  return known.find((each) => fold(each) === fold(name)) ?? name;
}

/** Parsed from the right, since a task's name may hold dots. */
export function parseFileName(name: string): FileName | undefined {
  const match = /^(.+)\.([^.]+)\.([^.]+)\.(inprogress|completed)\.xml$/i.exec(name);
  if (!match) return undefined;
  const [, task, schema, annotator, progress] = match;
  return {
    task,
    schema,
    annotator: respell(annotator, [GOLD, MACHINE]),
    progress: progress.toLowerCase() as Progress,
  };
}

export function formatFileName({ task, schema, annotator, progress }: FileName): string {
  return `${task}.${schema}.${annotator}.${progress}.xml`;
}

/** Why this cannot be a person's annotator name, if it cannot. */
export function annotatorNameProblem(name: string): string | undefined {
  if (name === '') return 'An annotator name cannot be empty.';
  if ([GOLD, MACHINE].includes(name.toLowerCase())) return `"${name}" is reserved by Anafora.`;
  if (!/^[\p{L}\p{M}\p{N}_-]+$/u.test(name))
    return 'An annotator name takes letters, digits, "-" and "_": no dots, spaces or path separators.';
  return undefined;
}
