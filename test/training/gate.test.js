import { expect, test } from 'vitest';
import { canJudge, partition, regressions } from '../../server/training/gate';
import { lotOf, patientOf } from '../../server/training/split';
import { toyNotes } from '../support/tinyBert';

const notes = toyNotes(60).map((note, i) => ({
  ...note,
  name: `ID${Math.floor(i / 2)}_${i % 2 ? 'path' : 'clinic'}_${i}`,
}));
const names = (list) => list.map(({ name }) => name);

test('held-out notes stay held out as the corpus grows, by patient, and apart from dev', () => {
  const { training, dev, heldOut } = partition(notes, [], []);
  expect(names(heldOut).filter((name) => names(notes.slice(0, 30)).includes(name))).toEqual(
    names(partition(notes.slice(0, 30), [], []).heldOut),
  );
  const patients = [training, dev, heldOut].map((part) => new Set(names(part).map(patientOf)));
  expect(patients.every(({ size }) => size > 2)).toBe(true);
  expect(patients.reduce((sum, { size }) => sum + size, 0)).toBe(30);
});

test("a held-out patient's unfinished note is not learned from, and one that the active model saw is not held out", () => {
  const [first] = partition(notes, [], []).heldOut;
  const unfinished = { ...first, name: `${patientOf(first.name)}_clinic_999` };
  expect(partition(notes, [unfinished], []).training).not.toContain(unfinished);
  expect(partition(notes, [], [lotOf(first.name)]).heldOut).not.toContain(first);
});

test('a handful of notes are all learned from, and cannot judge', () => {
  const few = partition(notes, [], []).heldOut.slice(0, 3);
  expect(partition(few, [], [])).toMatchObject({ training: few, heldOut: [], dev: [] });
  expect([1, 3, 5].map((count) => canJudge(notes.slice(0, count)))).toEqual([false, false, true]);
});

test('CONTAINS may not drop, and another task by at most 0.02', () => {
  const old = { contains: 0.5, docTimeRel: 0.8, event: 0.8, timex: 0.8 };
  expect(regressions(old, { ...old, event: 0.78 })).toEqual([]);
  expect(regressions(old, { ...old, contains: 0.499, timex: 0.77 })).toEqual([
    'CONTAINS F1, entities given',
    'TIMEX3 F1',
  ]);
});
