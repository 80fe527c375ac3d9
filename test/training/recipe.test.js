import { expect, test } from 'vitest';
import { inAnotherLayout } from '../../models/layouts';
import { apartFrom } from '../../models/splits';
import { findProblems } from '../../server/core/annotation/checks';
import { spanText } from '../../server/core/text/span';
import { modelledMentions } from '../../server/model/network/windows';
import { Random } from '../../server/model/network/random';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { labelled } from '../support/tinyBert';

const layoutsOf = (note) => Array.from({ length: 60 }, (_, seed) => inAnotherLayout(note, new Random(seed)));
const wordsOf = ({ text, annotations }) => annotations.entities.map(({ span }) => spanText(span, text));

test('in another layout, drugs and dates change together, and the labels follow', () => {
  const note = labelled(
    'Visit: {June 20, 2019|DOCTIME}\n{Docetaxel|B in:a} on {1/25/2019|DATE #a}\n{Rash|B} after {docetaxel|B}\n{Scan|A in:b} {2021-11-30|DATE #b}',
  );
  const layouts = layoutsOf(note);
  for (const layout of layouts) {
    const [, first, , rash, second, scan] = wordsOf(layout);
    expect([first.toLowerCase(), rash, scan]).toEqual([second.toLowerCase(), 'Rash', 'Scan']);
    expect(layout.annotations.links).toEqual(note.annotations.links);
    const sides = modelledMentions(layout.annotations.entities, layout.text).flatMap(({ side }) => side ?? []);
    expect(sides).toEqual([-1, 1]);
  }
  for (const i of [1, 2]) expect(new Set(layouts.map((layout) => wordsOf(layout)[i])).size).toBeGreaterThan(10);
  expect(layouts.some(({ text }) => !text.includes('\n'))).toBe(true);
});

test("an added header's birth date is a time that holds nothing", () => {
  const born = layoutsOf(labelled('{Fever|O} {today|DATE}')).filter(({ text }) => /DOB|Birth|Born|D\.O\.B/.test(text));
  expect(born.length).toBeGreaterThan(0);
  for (const layout of born) {
    expect(wordsOf(layout).slice(-2)).toEqual(['Fever', 'today']);
    expect(layout.annotations.entities.filter(({ type }) => type === 'TIMEX3')).toHaveLength(2);
    expect(layout.annotations.links).toEqual([]);
  }
});

test('a held-out text is found inside another note, whatever its layout, and a shared sentence is not enough', () => {
  const story =
    'She woke with a sore left ear on Monday, took two tablets, and felt no better by the time of the call.';
  const stock = 'The patient understands and agrees with the recommended plan of care.';
  const heldOut = [{ text: `${story} ${stock}` }];
  const notes = [
    { text: `A cough for a week, worse at night. ${stock} No smoking, no travel, and nobody else at home is unwell.` },
    { text: `Another note first.\n${heldOut[0].text.toUpperCase().replaceAll(' ', '\n')}\nAnd more of it after.` },
    { text: story },
  ];
  expect(apartFrom(heldOut, notes)).toEqual([notes[0]]);
});

test('the hospital notes pass every check, and a series is never split', () => {
  const splits = Object.entries(readStarterCorpus('hospital'));
  const notes = splits.flatMap(([split, some]) => some.map((note) => ({ ...note, split })));
  const problems = notes.flatMap(({ name, annotations, text }) =>
    findProblems(annotations, text).map(({ message }) => `${name}: ${message}`),
  );
  expect(problems).toEqual([]);
  const series = notes.map(({ name, split }) => [name.replace(/_n\d+$/, ''), split]);
  expect(new Set(series.map(String)).size).toBe(new Map(series).size);
});
