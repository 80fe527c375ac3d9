import { readStarterCorpus } from '../../server/model/training/starterCorpus';

/** As THYME's largest note has. */
export const MOST_ENTITIES = 881;

export function largestNote(): string {
  let [text, entities] = ['', 0];
  for (const note of readStarterCorpus().test.filter((each) => !each.text.startsWith('[meta'))) {
    if (entities < MOST_ENTITIES)
      [text, entities] = [`${text}${note.text}\n`, entities + note.annotations.entities.length];
  }
  return text;
}
