import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planTrials, regressions } from '../../server/model/training/gate';
import { learnedFrom, patientHash, splitKeyOf } from '../../server/model/training/split';
import { toyNotes } from '../support/tinyBert';

const notes = toyNotes(150).map((note, i) => ({
  ...note,
  name: `ID${Math.floor(i / 2)}_${i % 2 ? 'path' : 'clinic'}_${i}`,
}));
const nobody = () => false;
const sizesOf = (count) =>
  planTrials(notes.slice(0, count), notes.slice(0, count), nobody).folds.map(({ length }) => length);

test('few notes are all tried, in two halves, and many in one part of at most a third', () => {
  expect([6, 14, 18, 60, 150].map(sizesOf)).toEqual([[2, 4], [6, 8], [6], [20], [36]]);
});

test('a trial holds out whole patients, none of whom a model has seen, and leaves notes to learn from', () => {
  const patients = fc.array(fc.integer({ min: 0, max: 12 }), { minLength: 5, maxLength: 40 });
  const property = fc.property(patients, fc.integer({ min: 0, max: 4 }), (ids, seen) => {
    const own = ids.map((id, i) => ({ ...notes[i], name: `ID${id}_clinic_${i}` }));
    const isSeen = ({ name }) => Number(splitKeyOf(name).slice(2)) < seen;
    const { folds, lack } = planTrials(own, own, isSeen);
    expect(folds.length === 0).toBe(lack !== undefined);
    for (const fold of folds) {
      const held = new Set(fold.map(patientHash));
      expect(own.filter((note) => held.has(patientHash(note))).length).toBe(fold.length);
      expect([fold.some(isSeen), fold.length < own.length]).toEqual([false, true]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('where there can be no trial, it says what is lacking, and how much', () => {
  const five = notes.slice(0, 5);
  const lackOf = (finished, isSeen = nobody, labelled = five) => planTrials(labelled, finished, isSeen).lack;
  expect(lackOf(five)).toBeUndefined();
  expect(lackOf([], nobody, five.slice(2))).toBe('it takes 2 more labelled notes');
  expect(lackOf(five.slice(4))).toBe('it takes 1 more completed note');
  expect(lackOf(five.slice(2))).toBe('the completed notes have 6 CONTAINS links, and it takes 10');
  expect(lackOf(five, () => true)).toBe('it takes 2 more completed notes of patients who are new to the active model');
  const ofOne = five.map((note) => ({ ...note, patient: 'one' }));
  expect(lackOf(ofOne, nobody, ofOne)).toBe("it takes a second patient's notes");
});

test('CONTAINS may not drop, and another task by at most 0.02', () => {
  const old = { contains: 0.5, docTimeRel: 0.8, event: 0.8, timex: 0.8 };
  expect(regressions(old, { ...old, event: 0.78 })).toEqual([]);
  expect(regressions(old, { ...old, contains: 0.499, timex: 0.77 })).toEqual(['contains', 'timex']);
});

test("a released card, whose lots come from notes' names, still names the patient that notes.csv gives", () => {
  const project = [
    { name: 'letter1', patient: '007' },
    { name: 'letter2', patient: '007' },
    { name: 'letter3', patient: '008' },
  ];
  expect(project.map(learnedFrom([patientHash({ name: 'letter1' })], project))).toEqual([true, true, false]);
});
