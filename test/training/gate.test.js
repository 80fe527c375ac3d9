import { expect, test } from 'vitest';
import { partition, regressions } from '../../server/model/training/gate';
import { learnedFrom, patientHash, splitKeyOf } from '../../server/model/training/split';
import { toyNotes } from '../support/tinyBert';

const notes = toyNotes(60).map((note, i) => ({
  ...note,
  name: `ID${Math.floor(i / 2)}_${i % 2 ? 'path' : 'clinic'}_${i}`,
}));
const UNSEEN = { byBase: () => false, byActive: () => false };
const names = (list) => list.map(({ name }) => name);

test('held-out notes stay held out as the corpus grows, by patient, and apart from dev', () => {
  const { training, dev, heldOut } = partition(notes, [], UNSEEN);
  expect(names(heldOut).filter((name) => names(notes.slice(0, 30)).includes(name))).toEqual(
    names(partition(notes.slice(0, 30), [], UNSEEN).heldOut),
  );
  const patients = [training, dev, heldOut].map((part) => new Set(names(part).map((name) => splitKeyOf(name))));
  expect(patients.every(({ size }) => size > 2)).toBe(true);
  expect(patients.reduce((sum, { size }) => sum + size, 0)).toBe(30);
});

test("a held-out patient's unfinished note is not learned from, and one that the active model saw is not held out", () => {
  const [first] = partition(notes, [], UNSEEN).heldOut;
  const unfinished = { ...first, name: `${splitKeyOf(first.name)}_clinic_999` };
  expect(partition(notes, [unfinished], UNSEEN).training).not.toContain(unfinished);
  expect(partition(notes, [], { ...UNSEEN, byActive: learnedFrom([patientHash(first)], notes) }).heldOut).not.toContain(
    first,
  );
});

test('a handful of notes are all learned from, and cannot judge', () => {
  const few = partition(notes, [], UNSEEN).heldOut.slice(0, 3);
  expect(partition(few, [], UNSEEN)).toMatchObject({ training: few, heldOut: [], dev: [] });
});

test('where the held-out notes cannot judge, it says what is lacking, and how much', () => {
  const { heldOut: drawn, training: others, lack } = partition(notes, [], UNSEEN);
  const lackOf = (finished, partial = []) => partition(finished, partial, UNSEEN).lack;
  const five = others.slice(0, 5);
  expect(lack).toBeUndefined();
  expect(lackOf(drawn.slice(0, 3))).toBe('none is held out below 5 labelled notes, so it takes 2 more');
  expect(lackOf(drawn.slice(0, 5))).toMatch(/^every labelled note is of a held-out patient/);
  expect(lackOf(five)).toBe(
    'it takes 2 more completed notes of patients who are held out (about one patient in five is)',
  );
  expect(lackOf([...five, drawn[0]], drawn.slice(1, 3))).toBe(
    'it takes 1 more completed note of patients who are held out (2 notes of theirs can be completed)',
  );
  expect(lackOf([...five, ...drawn.slice(0, 3)])).toBe('the 3 held-out notes have 6 CONTAINS links, and it takes 10');
  expect(lackOf([...five, ...drawn.slice(0, 5)])).toBeUndefined();
});

test('CONTAINS may not drop, and another task by at most 0.02', () => {
  const old = { contains: 0.5, docTimeRel: 0.8, event: 0.8, timex: 0.8 };
  expect(regressions(old, { ...old, event: 0.78 })).toEqual([]);
  expect(regressions(old, { ...old, contains: 0.499, timex: 0.77 })).toEqual([
    'CONTAINS F1, entities given',
    'TIMEX3 F1',
  ]);
});

test('a patient whom the base model learned from neither judges nor tunes', () => {
  const { heldOut, dev } = partition(notes, [], UNSEEN);
  const seen = [heldOut[0], dev[0]];
  const parts = partition(notes, [], { ...UNSEEN, byBase: learnedFrom(seen.map(patientHash), notes) });
  expect(seen.map((note) => parts.training.includes(note))).toEqual([true, true]);
  expect([parts.heldOut.length, parts.dev.length > 0]).toEqual([heldOut.length - 2, true]);
});

test("a released card, whose lots come from notes' names, still names the patient that notes.csv gives", () => {
  const project = [
    { name: 'letter1', patient: '007' },
    { name: 'letter2', patient: '007' },
    { name: 'letter3', patient: '008' },
  ];
  expect(project.map(learnedFrom([patientHash({ name: 'letter1' })], project))).toEqual([true, true, false]);
});
