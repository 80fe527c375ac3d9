// The public notes that the starter learns from and is scored on; see models/labels/README.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { LabelledNote } from '../server/model/network/targets';
import { INSTALL_ROOT } from '../server/model/runtime/install';
import { labelledInFull, type Split } from '../server/model/training/starterCorpus';
import { fromStandOff, STAND_OFF_HEADER, type StandOff } from './standOff';

const LABELS = join(INSTALL_ROOT, 'models', 'labels');

function readLabels(path: string): StandOff[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const [header, ...notes] = lines.map((line): unknown => JSON.parse(line));
  if (!isDeepStrictEqual(header, STAND_OFF_HEADER)) throw new Error(`${path} does not hold labels of version 1`);
  return notes as StandOff[];
}

/** `texts` is the folder that has a folder for each source. */
export function readPublicNotes(texts: string, split: Split | 'test-second'): LabelledNote[] {
  return readdirSync(LABELS)
    .filter((file) => file.replace(/(-\d+)?\.jsonl$/, '') === split)
    .sort()
    .flatMap((file) => readLabels(join(LABELS, file)))
    .map((labels) => fromStandOff(labels, readFileSync(join(texts, labels.note), 'utf8')))
    .map((note) => labelledInFull(note));
}
