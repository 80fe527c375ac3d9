// The record of what an annotator's file held when it was compared, and whether it still holds that.
import { LRUCache } from 'lru-cache';
import { statSync } from 'node:fs';
import { valuesOf } from '../../core/adjudication/differences';
import type { Answers } from '../../core/adjudication/repeats';
import type { AnaforaDocument } from '../../core/anafora/read';
import { canonicalKey, resolveLinks, type Annotations } from '../../core/annotation/annotations';
import { EXPERIENCER, PATIENT } from '../../core/annotation/experiencer';
import type { Schema } from '../../core/annotation/schema';
import { unlessRefused } from '../../core/base/refusal';
import { digest, readAnaforaFile, readXml, stampOf } from '../../storage/files';
import { ifPossible } from '../../storage/retry';
import type { TaskFile } from '../files/tasks';
import { basisOf } from './basis';
import { recordsOf, type DecisionRecord, type DecisionsFile, type RecordOf } from './decisionsFile';

export type Compared = Omit<RecordOf<'compared'>, 'decision' | 'pass'>;

export function answersOf(annotations: Annotations, schema: Schema): Answers {
  return {
    entities: basisOf(annotations.entities.map((entity) => ({ ...entity, properties: valuesOf(entity, schema) }))),
    links: resolveLinks(annotations).map(({ ref }) => ref),
  };
}

export function answersDigest({ entities, links }: Answers): string {
  return digest(JSON.stringify([Object.entries(entities).sort(), [...new Set(links.map(canonicalKey))].sort()]));
}

/** Ids, order and layout are no part of it. */
export function annotationsDigest(annotations: Annotations, schema: Schema): string {
  return answersDigest(answersOf(annotations, schema));
}

/** Unlike `stampOf`, it is the same on every machine that shares the drive. */
function sizeAndTime(path: string): string {
  let stamp = '';
  ifPossible(() => {
    const { size, mtimeMs } = statSync(path);
    stamp = `${size}:${Math.floor(mtimeMs)}`;
  });
  return stamp;
}

/** The file's time is taken before `read`, so that a change during the read is noticed later. */
export function readToCompare<T extends { readonly document: AnaforaDocument }>(
  file: TaskFile,
  read: () => T,
): T & { readonly record: Compared } {
  const stamp = sizeAndTime(file.path);
  const result = read();
  const { annotations, xml } = result.document;
  const record = {
    annotator: file.annotator,
    digest: annotationsDigest(annotations, file.pass.schema),
    bytes: digest(xml),
    stamp,
    answers: answersOf(annotations, file.pass.schema),
  };
  return { ...result, record };
}

/** Of the file as it is now. */
export function recordOf(file: TaskFile): Compared {
  return readToCompare(file, () => ({ document: readAnaforaFile(file.path, file.pass.schema) })).record;
}

const digests = new LRUCache<string, string>({ max: 20_000 });

/** A file is read once for as long as it stays the same. */
function remembered(kind: string, { path }: TaskFile, compute: () => string): string {
  const key = `${kind} ${path} ${stampOf(path)}`;
  const value = digests.get(key) ?? compute();
  digests.set(key, value);
  return value;
}

/** Of its annotations, with the patient's events alike whether or not the file says whose they are. */
export function digestOfContent(file: TaskFile): string {
  return remembered('content', file, () => {
    const { entities, links } = readAnaforaFile(file.path, file.pass.schema).annotations;
    const said = entities.map((entity) => ({
      ...entity,
      properties: { [EXPERIENCER]: PATIENT, ...entity.properties },
    }));
    return annotationsDigest({ entities: said, links }, file.pass.schema);
  });
}

/** A file is parsed only if its time and its bytes have both changed. One that cannot be read counts as changed. */
export function hasChanged(file: TaskFile, record: Compared): boolean {
  if (sizeAndTime(file.path) === record.stamp) return false;
  const isSame = (): boolean =>
    remembered('bytes', file, () => digest(readXml(file.path))) === record.bytes ||
    remembered('annotations', file, () => recordOf(file).digest) === record.digest;
  return !unlessRefused(isSame);
}

export function recordFor(compared: readonly Compared[], annotator: string): Compared | undefined {
  return compared.find((record) => record.annotator.normalize() === annotator.normalize());
}

/** Each annotator has one record, and the newer ones come last. */
export function withRecords(compared: readonly Compared[], newer: readonly Compared[]): Compared[] {
  return [...compared.filter(({ annotator }) => !recordFor(newer, annotator)), ...newer];
}

/** Those whose work is in the gold so far. */
export function namesIn(compared: readonly Compared[]): string[] {
  return compared.flatMap(({ annotator, declined }) => (declined ? [] : [annotator]));
}

export function comparedIn(file: DecisionsFile | undefined, pass: string): Compared[] {
  return recordsOf(file, 'compared', pass);
}

export function comparedRecords(compared: readonly Compared[], pass: string): DecisionRecord[] {
  return compared.map(({ annotator, digest, bytes, stamp, declined, answers }) => ({
    decision: 'compared',
    pass,
    annotator,
    digest,
    bytes,
    stamp,
    declined,
    answers,
  }));
}

/** Only an adjudicator's own file needs the answers. The gold's stays small, since `status` reads that of every note. */
export function withoutAnswers(compared: readonly Compared[]): Compared[] {
  return compared.map((record) => ({ ...record, answers: undefined }));
}
