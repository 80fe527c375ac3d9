import fc from 'fast-check';
import { expect, test } from 'vitest';
import { docTimeOf } from '../../server/core/time/header';
import { sectionsOf } from '../../server/core/text/sections';
import { sentencesOf } from '../../server/core/text/sentences';
import { spanText } from '../../server/core/text/span';
import { wordsOf } from '../../server/core/text/words';
import { unwrap } from '../../server/core/text/wrapping';

const THYME =
  '\uFEFF[meta rev_date="1/2/2010" start_date="03/04/2010" rev="1"]\r\n[start section id="20103"]\r\nPain.\r\n[end section id="20103"]\r\n[start section id="20104"]\r\nAspirin.\r\n[end section id="20104"]';
const sentences = (text) => sentencesOf(text).map(({ start, end }) => text.slice(start, end));

test("THYME's markers give the sections and the DOCTIME", () => {
  expect(sectionsOf(THYME).map(({ start, end, annotated }) => [THYME.slice(start, end).trim(), annotated])).toEqual([
    ['Pain.', true],
    ['Aspirin.', false],
  ]);
  expect(spanText(docTimeOf(THYME).span, THYME)).toBe('03/04/2010');
  expect(
    sentencesOf(THYME)
      .filter(({ annotated }) => annotated)
      .map((range) => spanText([range], THYME)),
  ).toEqual(['Pain.']);
});

test.each([
  [['Seen by Dr. Lee on 3.4.2010.', 'Takes 2.5 mg b.i.d. for pain.', 'No fever!'], ' '],
  [
    [
      'Seen on Mar. 4, 2019.',
      'Given i.v. Lasix at 9 a.m. Tuesday, then p.o. Keflex q. 6 hours.',
      'Home at 5 p.m.',
      'She is well.',
    ],
    ' ',
  ],
  [['She had hepatitis B.', 'Liver tests rose.', 'Seen by J. Smith for E. coli.', 'Ask Dr. X.', 'He knows.'], ' '],
  [['pt seen this am.', 'c/o nausea.', 'vomited x2.', 'takes 20 mg. daily...', 'Plan: 1. rest.', '2. fluids.'], ' '],
  [['Pain began Monday.', 'Dr.Lee did a CT.', 'It showed 3.5 cm.'], ''],
  [
    [
      'Admitted:   01/05/2018             Discharged:   01/09/2018',
      'Allergies:  sulfa (rash), codeine (nausea), adhesive tape',
      'Operation:  open repair of a ventral hernia with mesh inlay',
      'Follow-up:  surgical clinic in two weeks for a wound check.',
    ],
    '\n',
  ],
  [
    [
      'amlodipine besylate 5 mg tablet, one by mouth every morning',
      'levothyroxine 75 mcg tablet, one by mouth before breakfast',
      'sertraline 50 mg tablet, one by mouth daily since last May.',
    ],
    '\r\n',
  ],
  [
    [
      'type 2 diabetes mellitus without long-term use of any insulin',
      'obstructive sleep apnoea, treated with CPAP since the spring',
      'osteoarthritis of both knees, worse on the left than the right',
    ],
    '\n',
  ],
  [['PLAN:', '1. Repeat scan', '2. Call back'], '\n'],
  [['She was admitted to the surgical ward on the third of March with a\r\nfever.', 'It resolved.'], '\r\n'],
])('sentences: %j', (expected, gap) => {
  expect(sentences(expected.join(gap))).toEqual(expected);
});

test('hard wrapping is undone, and the line ends of a list are kept', () => {
  const paragraph =
    'She was admitted to the surgical ward of the hospital on March 3 with fever, and a scan was then done on the same day by Dr. Lee, which showed an abscess in the liver. It was drained on March 5, and she went home on oral antibiotics until the end of April.';
  const list = '\n\nPLAN\n1. Scan\nCall back';
  expect(unwrap(paragraph.replace(/(?=.{63})(.{1,62}) /g, '$1\n') + list)).toBe(paragraph + list);
});

test('sentences hold every visible character once', () => {
  const text = fc
    .array(fc.constantFrom('a', 'Bc', '.', ' ', '\n', '\r', '"]', '😀', '\u00A0', '[end section id="1"]'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (note) => void expect(sentences(note).join('').replace(/\s/g, '')).toBe(note.replace(/\s/g, ''))),
    { seed: 1, numRuns: 500 },
  );
});

test('the words are the same whatever the line ends and spaces', () => {
  const words = (text) => wordsOf(text, { start: 0, end: text.length }).map((word) => word.text);
  expect(words('\uFEFF\r\nCT-scan:\u00A03.5\tcm\f \r\n\r\ncafe\u0301 😀\r')).toEqual([
    'CT',
    '-',
    'scan',
    ':',
    '3',
    '.',
    '5',
    'cm',
    '\n',
    'cafe\u0301',
    '😀',
  ]);
});
