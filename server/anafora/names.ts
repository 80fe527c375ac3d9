// Task.Schema[-Mode][-Adjudication].annotator.(inprogress|completed).xml
import { GOLD, MACHINE } from '../annotation/annotations';

export type Progress = 'inprogress' | 'completed';

export const ENTITY_PASS = 'Temporal-Entity';
export const RELATION_PASS = 'Temporal-Relation';
export type Pass = typeof ENTITY_PASS | typeof RELATION_PASS;

export interface FileName {
  readonly task: string;
  /** With its mode, as in `Temporal-Relation`. */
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
    schema: schema
      .split('-')
      .map((part) => respell(part, ['Temporal', 'Entity', 'Relation', 'Adjudication']))
      .join('-'),
    annotator: respell(annotator, [GOLD, MACHINE]),
    progress: progress.toLowerCase() as Progress,
  };
}

export function formatFileName({ task, schema, annotator, progress }: FileName): string {
  return `${task}.${schema}.${annotator}.${progress}.xml`;
}

export function isTemporal({ schema }: FileName): boolean {
  return schema.startsWith('Temporal');
}

export function isEntityPass({ schema }: FileName): boolean {
  return schema.startsWith(ENTITY_PASS);
}

/** Most authoritative first: relations before entities alone, gold before people before machines, finished first. */
export function byAuthority(a: FileName, b: FileName): number {
  const rank = (file: FileName): number =>
    (file.annotator === MACHINE ? 16 : 0) +
    (isEntityPass(file) ? 8 : 0) +
    (file.progress === 'completed' ? 0 : 4) +
    (file.annotator === GOLD ? 0 : 2) +
    (file.schema.endsWith('-Adjudication') ? 1 : 0);
  return rank(a) - rank(b) || (formatFileName(a) < formatFileName(b) ? -1 : 1);
}

/** Why this cannot be a person's annotator name, if it cannot. */
export function annotatorNameProblem(name: string): string | undefined {
  if (name === '') return 'An annotator name cannot be empty.';
  if ([GOLD, MACHINE].includes(name.toLowerCase())) return `"${name}" is reserved by Anafora.`;
  if (!/^[\p{L}\p{M}\p{N}_-]+$/u.test(name))
    return 'An annotator name takes letters, digits, "-" and "_": no dots, spaces or path separators.';
  return undefined;
}
