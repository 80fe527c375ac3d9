// Writes the model-labelled public notes as Anafora gold, for `compare`: npm run bench:kinds -- <folder of texts> <output>
import { basename, dirname, join } from 'node:path';
import { readPublicNotes } from '../models/publicNotes';
import { countWords } from '../server/core/text/words';
import { Random } from '../server/model/network/random';
import { addGoldNote } from './workspace';

/** `compare` starts from a plain encoder, so the starter's splits need not hold. Its test notes of one source are too few. */
const WORDS = { test: 6000, dev: 2000, train: 6000 };

const [texts, out] = process.argv.slice(2);
if (!out) throw new Error('Usage: npm run bench:kinds -- <folder of texts> <output>');
const notes = (['train', 'dev', 'test'] as const).flatMap((split) => readPublicNotes(texts, split));
for (const source of new Set(notes.map(({ name }) => dirname(name)))) {
  const left = new Random(1).shuffled(notes.filter(({ name }) => dirname(name) === source));
  for (const [split, most] of Object.entries(WORDS)) {
    let words = 0;
    while (left.length > 0 && words < most) {
      const [note] = left.splice(0, 1);
      addGoldNote(join(out, source, split), { ...note, name: basename(note.name, '.txt') });
      words += countWords(note.text);
    }
    console.log(`${source}/${split}: ${words} words`);
  }
}
