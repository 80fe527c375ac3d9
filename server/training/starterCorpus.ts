import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMarkupFile } from '../annotation/markup';
import { fullyLabelled, type LabelledNote } from '../model/targets';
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
    for (const { name, text, annotations } of parseMarkupFile(readFileSync(join(folder, file), 'utf8'))) {
      corpus[splitOf(name)].push(fullyLabelled(name, text, annotations));
    }
  }
  return corpus;
}
