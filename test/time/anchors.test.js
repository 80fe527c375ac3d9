import { expect, test } from 'vitest';
import { valuesOf } from '../support/times';

test.each([
  ['the story gives a near date its year', 'Admitted on {March 2, 2010|DATE}. A scan on {March 8|DATE}.', '2010-03-08'],
  ['also across a new year', 'Admitted on {December 28, 2010|DATE}. A scan on {January 3|DATE}.', '2011-01-03'],
  ['but not a far one', 'Repair on {2/3/71|DATE}. A {scan|B in:t} on {October 20|DATE #t}.', '2018-10-20'],
  ['nor one of the next paragraph', 'Admitted on {March 2, 2010|DATE}.\n\nA scan on {March 8|DATE}.', '2019-03-08'],
  [
    'nor one that is still to come',
    'Admitted on {March 2, 2010|DATE}. A {scan|A in:t} on {April 8|DATE #t}.',
    '2019-04-08',
  ],
  ['a birth date is no part of the story', 'DOB: {3/1/1950|DATE}. A scan on {March 8|DATE}.', '2019-03-08'],
  ['DocTimeRel settles the year', 'A {scan|A in:t} on {January 5|DATE #t}.', '2020-01-05'],
  ['and the weekday', 'A {scan|A in:t} on {Monday|DATE #t}.', '2019-03-11'],
  ['and the century', 'A {scan|A in:t} on {3/4/48|DATE #t}.', '2048-03-04'],
  ['though a slip in it moves no date by one', 'A {scan|B in:t} on {3/12/19|DATE #t}.', '2019-03-12'],
  ['what will end is ahead', '{Warfarin|O ends:t} until {December|DATE #t}.', '2019-12'],
  [
    'later counts from the story',
    'On {March 2|DATE} a fall. {Two days later|DATE}, pain. {The next day|DATE}, fever.',
    '2019-03-05',
  ],
  ['that evening too', 'On {March 2|DATE} a fall. {That evening|TIME}, pain.', '2019-03-02TEV'],
  ['and a clock time', 'On {March 2|DATE} at {0730|TIME}, a fall.', '2019-03-02T07:30'],
  ['days cannot be counted from a month', 'In {May 2010|DATE} a fall. {Two days later|DATE}, pain.', undefined],
  [
    'nor across an unknown time',
    'On {March 2|DATE} a fall. {Some days later|DATE}, pain. {The next day|DATE}, fever.',
    undefined,
  ],
  [
    'POD counts from the operation',
    'Colectomy on {March 2|DATE}. On {March 3|DATE} a fever. The surgery helped. Home on {POD 4|DATE}.',
    '2019-03-06',
  ],
  [
    'each from the same one',
    'Colectomy on {March 2|DATE}. Fever on {POD#1|DATE}. Home on {the third postoperative day|DATE}.',
    '2019-03-05',
  ],
  [
    'and never from an older one',
    'Hernia repair on {2/3/71|DATE}. She underwent colectomy. Home on {POD 2|DATE}.',
    undefined,
  ],
  ['nor from the history', 'Hernia repair on {2/3/71|DATE}.\n\nHome on {POD 2|DATE}.', undefined],
  ['a hospital day counts from admission', 'Admitted on {March 2|DATE}. Home on {hospital day 3|DATE}.', '2019-03-04'],
  [
    'any event can be counted from',
    'A biopsy on {March 2|DATE}. On {March 8|DATE} pain. {Two days after the biopsy|DATE}, a rash.',
    '2019-03-04',
  ],
  ['a plan counts from the note', '{Return|A in:t} in {2 weeks|DATE #t}.', '2019-W12'],
  ['a past length does not', 'It {cleared|B in:t} in {2 weeks|DATE #t}.', undefined],
  ['a birth is past', 'Date of birth: {7/4/28|DATE}', '1928-07-04'],
  ['a plan for this weekday is for the next', 'An {echo|A in:t} on {Sunday|DATE #t}.', '2019-03-17'],
  ['a range shares its year', 'From {March 3|DATE} to 7, 2011.', '2011-03-03'],
  ['or begins in the one before', 'Between {October|DATE} and February 2010.', '2009-10'],
  ['a clock time takes no day from another sentence', 'A fall on {3/1|DATE}. Pain at {2300|TIME}.', 'XXXX-XX-XXT23:00'],
  ['a dose is no date', 'Insulin {10-10-12|DATE} units.', undefined],
])('%s', (_, markup, value) => {
  expect(valuesOf(markup).at(-1)).toBe(value);
});

test('with no document date, nothing counts from the real today', () => {
  const markup = '{Yesterday|DATE}.\n\n{March 8|DATE}.\n\n{3/4/48|DATE}.\n\n{May 3, 2141|DATE}, and {5/9|DATE}.';
  expect(valuesOf(markup, { tableDate: undefined })).toEqual([
    undefined,
    'XXXX-03-08',
    '1948-03-04',
    '2141-05-03',
    '2141-05-09',
  ]);
});

test('DOCTIME comes before the table, and shifted years are years', () => {
  expect(valuesOf('[**{2143-5-14|DOCTIME}**]\n\n{5-11|DATE}, {5/9/43|DATE}, {yesterday|DATE}')).toEqual([
    '2143-05-14',
    '2143-05-11',
    '2143-05-09',
    '2143-05-13',
  ]);
});

test.each([
  [undefined, [undefined, '2013-12-25', '2014-04-04']],
  ['day-first', ['2014-04-03', '2013-12-25', '2014-04-04']],
  ['month-first', ['2014-03-04', undefined, '2014-04-04']],
])('the date order %s is never guessed', (order, values) => {
  expect(valuesOf('{3/4/2014|DATE}, {25/12/2013|DATE}, {4/4/2014|DATE}', { order })).toEqual(values);
});

test('a dose casts no doubt on the order, marked or not', () => {
  expect(valuesOf('Insulin 14-10-12 units, then {14-10-12|DATE} units, on {02/11/2019|DATE}.')).toEqual([
    undefined,
    '2019-02-11',
  ]);
});

test('6/12 is half a year only where something says so', () => {
  const markup = 'Seen on {6/12|DATE}. Review in {6/12|DATE}.';
  expect(valuesOf(markup, { order: 'day-first' })).toEqual(['2018-12-06', '2019-09']);
});

test('a clock time belongs to the day that follows it', () => {
  expect(valuesOf('Since {3/1|DATE}, but worse at {4:00PM|TIME}, {3/8/19|DATE}.')[1]).toBe('2019-03-08T16:00');
});
