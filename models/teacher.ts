// The public notes that have no labels, as the large model labels them for the starter to imitate.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { announceDevice, say } from '../server/cli/options';
import type { Annotations } from '../server/core/annotation/annotations';
import { fullyLabelled, type LabelledNote } from '../server/model/network/targets';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { apartFrom, type Splits } from './splits';

const SOURCES = ['aci-bench', 'case-reports', 'mts-dialog', 'primock57'];

/** Case reports are most of the words, and the least like a hospital's notes. */
const SHARE_OF_CASE_REPORTS = 0.4;

function unlabelledTexts(texts: string, splits: Splits): { name: string; text: string }[] {
  const labelled = new Set(splits.public.map(({ name }) => name));
  const names = SOURCES.flatMap((source) => readdirSync(join(texts, source)).map((file) => `${source}/${file}`));
  const notes = names
    .filter((name) => name.endsWith('.txt') && !labelled.has(name))
    .sort()
    .map((name) => ({ name, text: readFileSync(join(texts, name), 'utf8') }));
  return apartFrom(splits.heldOut, notes);
}

/** The labels are kept in the teacher's folder, by each text's digest, so that a resumed run need not wait for them. */
export async function taughtNotes(teacher: string, texts: string, splits: Splits): Promise<LabelledNote[]> {
  const path = join(teacher, 'taught.json');
  const known = (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}) as Record<string, Annotations>;
  const predictor = await Predictor.open(await loadModel(teacher), await announceDevice('auto', teacher));
  const notes: LabelledNote[] = [];
  for (const { name, text } of unlabelledTexts(texts, splits)) {
    const digest = createHash('sha256').update(text).digest('hex');
    known[digest] ??= (await predictor.annotate(name, text)).annotations();
    // Its entities, values and missing links all count, but not the link types that it never suggests.
    const note = fullyLabelled(name, text, known[digest], Object.keys(predictor.thresholds));
    notes.push(name.startsWith('case-reports/') ? { ...note, share: SHARE_OF_CASE_REPORTS } : note);
    if (notes.length % 100 === 0) say(`The teacher has labelled ${notes.length} notes.`);
  }
  await predictor.close();
  writeFileSync(path, JSON.stringify(known));
  return notes;
}
