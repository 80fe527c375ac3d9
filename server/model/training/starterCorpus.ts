import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMarkupFile, type MarkedNote } from '../../core/annotation/markup';
import { choicesOf, THYME } from '../../core/annotation/schema';
import { fullyLabelled, type LabelledNote } from '../network/targets';
import { INSTALL_ROOT } from '../runtime/install';

export type Split = 'train' | 'dev' | 'test';

/** Decided by the first number in a note's name, so that adding notes moves none and a series stays together. */
function splitOf(name: string): Split {
  const remainder = Number(/\d+/.exec(name)?.[0]) % 13;
  return remainder === 0 ? 'test' : remainder === 7 ? 'dev' : 'train';
}

/** The project's own labels name an event's Experiencer only where it is not the patient. */
export function labelledInFull({ name, text, annotations }: MarkedNote, linkTypes?: readonly string[]): LabelledNote {
  const entities = annotations.entities.map((entity) =>
    entity.type === 'EVENT'
      ? { ...entity, properties: { ...entity.properties, Experiencer: entity.properties.Experiencer || 'PATIENT' } }
      : entity,
  );
  return fullyLabelled(name, text, { ...annotations, entities }, linkTypes);
}

/** The notes of a folder of marked files in `models`. */
export function readMarkedNotes(
  name: 'corpus' | 'hospital' | 'treatments' | `patients${'' | '/dev' | '/tuning' | '/held-out'}`,
): LabelledNote[] {
  const folder = join(INSTALL_ROOT, 'models', name);
  const files = readdirSync(folder).filter((file) => file.endsWith('.txt'));
  return files.sort().flatMap((file) => {
    const notes = parseMarkupFile(readFileSync(join(folder, file), 'utf8'));
    // A file of the corpus with no ALINK at all was labelled without them, so it does not say that there are none.
    const hasAlinks = notes.some(({ annotations }) => annotations.links.some(({ kind }) => kind === 'ALINK'));
    const linkTypes = hasAlinks || name !== 'corpus' ? undefined : choicesOf(THYME, 'TLINK', 'Type');
    return notes.map((note) => labelledInFull(note, linkTypes));
  });
}

export function readStarterCorpus(
  name: 'corpus' | 'hospital' | 'treatments' = 'corpus',
): Record<Split, LabelledNote[]> {
  const corpus: Record<Split, LabelledNote[]> = { train: [], dev: [], test: [] };
  for (const note of readMarkedNotes(name)) corpus[splitOf(note.name)].push(note);
  return corpus;
}
