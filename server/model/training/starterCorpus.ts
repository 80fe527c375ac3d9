import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMarkupFile } from '../../core/annotation/markup';
import { choicesOf, THYME } from '../../core/annotation/schema';
import { fullyLabelled, type LabelledNote } from '../network/targets';
import { INSTALL_ROOT } from '../runtime/install';

export type Split = 'train' | 'dev' | 'test';

/** Decided by the number that ends a note's name, so that adding notes moves none. */
function splitOf(name: string): Split {
  const remainder = Number(/\d+$/.exec(name)?.[0]) % 13;
  return remainder === 0 ? 'test' : remainder === 7 ? 'dev' : 'train';
}

export function readStarterCorpus(): Record<Split, LabelledNote[]> {
  const folder = join(INSTALL_ROOT, 'models', 'corpus');
  const corpus: Record<Split, LabelledNote[]> = { train: [], dev: [], test: [] };
  for (const file of readdirSync(folder)
    .filter((name) => name.endsWith('.txt'))
    .sort()) {
    const notes = parseMarkupFile(readFileSync(join(folder, file), 'utf8'));
    // A file with no ALINK at all was labelled without them, so it does not say that there are none.
    const hasAlinks = notes.some(({ annotations }) => annotations.links.some(({ kind }) => kind === 'ALINK'));
    const linkTypes = hasAlinks ? undefined : choicesOf(THYME, 'TLINK', 'Type');
    for (const { name, text, annotations } of notes)
      corpus[splitOf(name)].push(fullyLabelled(name, text, annotations, linkTypes));
  }
  return corpus;
}
