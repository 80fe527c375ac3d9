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

/** Parsed from the right, since a task's name may hold dots. */
export function parseFileName(name: string): FileName | undefined {
  const match = /^(.+)\.([^.]+)\.([^.]+)\.(inprogress|completed)\.xml$/.exec(name);
  return match ? { task: match[1], schema: match[2], annotator: match[3], progress: match[4] as Progress } : undefined;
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
