import { expect, test } from 'vitest';
import { areOdd } from '../../server/project/retraining/oddNotes';

const [BEFORE, OVERLAP] = [0, 1];

/** Events that the model calls BEFORE. Notes on one subject have the same words. */
const note = (subject, answer, events = 20) =>
  Array.from({ length: events }, (_, word) => ({
    prior: [0.8, 0.2],
    note: 0,
    general: [10],
    lexical: [1, 2, 3, 4].flatMap((kind) => [1000 * subject + 40 * word + 4 * kind, 100 * subject + 4 * kind + 2]),
    sketches: [],
    allowed: [answer],
  }));
const agreeing = [1, 2, 3, 4].map(() => note(1, BEFORE));

test.each([
  ['a note that goes against the others is odd', [note(1, OVERLAP), ...agreeing], [0]],
  ['so are two, where more notes with their words differ', [note(1, OVERLAP), note(1, OVERLAP), ...agreeing], [0, 1]],
  ['notes of another subject that bear each other out are not', [note(2, OVERLAP), note(2, OVERLAP), ...agreeing], []],
  ['nor is one with few events', [note(1, OVERLAP, 9), ...agreeing], []],
  ['nor are half of the notes', [note(1, OVERLAP), note(1, BEFORE)], []],
  ['nor is the only note', [note(1, OVERLAP)], []],
])('%s', (_, notes, expected) => {
  const odd = areOdd(notes, { answers: 2, slots: 2 ** 12 });
  expect([...notes.keys()].filter((i) => odd[i])).toEqual(expected);
});
