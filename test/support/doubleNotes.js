// Notes that several people have completed.
import { readFileSync } from 'node:fs';
import { makeTask, put } from './files';

export const PASS = 'Temporal-Relation';
export const fileOf = (path, annotator) => `${path}.${PASS}.${annotator}.completed.xml`;
export const rewrite = (file, from, to) => put(file, readFileSync(file, 'utf8').replace(from, to));

/** `work` has each annotator's markup. */
export function annotate(folder, name, work) {
  const files = Object.entries(work).map(([annotator, markup]) => [`${PASS}.${annotator}.completed`, markup]);
  return makeTask(folder, name, files[0][1], Object.fromEntries(files));
}
