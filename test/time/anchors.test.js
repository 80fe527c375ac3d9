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
    "POD does not count from a relative's operation",
    'Colectomy on {March 2|DATE}. Her son had a {colectomy|B fam} on {January 5|DATE}. Home on {POD 4|DATE}.',
    '2019-03-06',
  ],
  [
    "unless it is the relative's",
    'Colectomy on {March 2|DATE}. Her son had a {colectomy|B fam} on {January 5|DATE}. He {died|B fam} on {POD 4|DATE}.',
    '2019-01-09',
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
  ['nor are the days of a cycle', 'Cytarabine on days {4-10|DATE}.', undefined],
  ['but a cycle may have one', 'Cycle 2 {3/4|DATE}.', '2019-03-04'],
  ['"at" makes a clock time of a year', 'On {3/4|DATE} at {1945|DATE} and {2010|DATE}, a fall.', '2019-03-04T20:10'],
  ['and "in" does not', 'A fall in {2010|DATE}.', '2010'],
  ['a time with a point is no date', 'A fall at {02.10|TIME}.', 'XXXX-XX-XXT02:10'],
  ['the small hours of a night are the next day', 'A fall {last night|TIME} at {2 am|TIME}.', '2019-03-10T02:00'],
  ['and its late hours its own', 'A fall {last night|TIME} at {9:30|TIME}.', '2019-03-09T21:30'],
  ['"after" may begin a clause', 'It was resumed {last month|DATE} after a clot.', '2019-02'],
  ['an addendum is not a year old', 'A {scan|B in:t} on {March 15|DATE #t}.', '2019-03-15'],
  ['a dose is no date', 'Insulin {10-10-12|DATE} units.', undefined],
])('%s', (_, markup, value) => {
  expect(valuesOf(markup).at(-1)).toBe(value);
});

test.each([
  ['{Post-op day 2|DATE} from a hemicolectomy performed on {3/4/19|DATE}.', '2019-03-06'],
  ['Repair on {1/2/19|DATE}. {POD 2|DATE} s/p {VBAC|B} {3/4|DATE}.', '2019-03-06'],
  ['Repair on {1/2/19|DATE}. {POD 2|DATE} from a colectomy.', undefined],
  ['A rash {two days after the biopsy|DATE} of {3/4|DATE}.', '2019-03-06'],
  ['On {1/5|DATE} a fall. A rash {Two days|DATE} after {3/4|DATE}.', '2019-03-06'],
  ['{POD 2|DATE} from a colectomy, with a CT on {3/4|DATE}.', undefined],
  ['A CT on {3/1|DATE} showed a mass, and she underwent colectomy. Home on {POD 3|DATE}.', undefined],
  ['After a CT on {3/1|DATE}, she underwent colectomy. Home on {POD 3|DATE}.', undefined],
  ['Colectomy for a mass seen on {3/1|DATE}. Home on {POD 3|DATE}.', undefined],
  ['Admitted on {3/1|DATE} and underwent colectomy. Home on {POD 3|DATE}.', undefined],
  ['A CT on {3/1|DATE} led to colectomy and drainage of an abscess on {3/4|DATE}. Home on {POD 3|DATE}.', '2019-03-07'],
  ['On {3/4|DATE #d}, after a CT on {3/1|DATE}, a {colectomy|B in:d}. Home on {POD 3|DATE}.', '2019-03-07'],
  ['Taken to the OR on {3/4|DATE} and underwent colectomy. Home on {POD 3|DATE}.', '2019-03-07'],
  ['Colectomy on {3/4|DATE}. No {repair|B neg} on {3/5|DATE}. Home on {POD 3|DATE}.', '2019-03-07'],
])("days count from the event's own date in %s", (markup, value) => {
  const at = markup.match(/\{[^|]*\|DATE/g).findIndex((words) => /POD|day/.test(words));
  expect(valuesOf(markup)[at]).toBe(value);
});

test.each([
  ['From {5|DATE} to {23 October 2018|DATE}.', '2018-10-05 2018-10-23'],
  ['From {the 28th|DATE} to {the 3rd of January 2015|DATE}.', '2014-12-28 2015-01-03'],
  ['{February 3|DATE}-{7, 2015|DATE}.', '2015-02-03 2015-02-07'],
  ['{12/30/14|DATE}-{2|DATE}.', '2014-12-30 2015-01-02'],
  ['{28 March|DATE}, {4|DATE} and {11 April 2015|DATE}.', '2015-03-28 2015-04-04 2015-04-11'],
  ['{March 28|DATE}, {30|DATE} and {April 4, 2015|DATE}.', '2015-03-28 2015-03-30 2015-04-04'],
  ['On {11/20|DATE}, {12/11|DATE}, {1/2/15|DATE}.', '2014-11-20 2014-12-11 2015-01-02'],
  ['Compared with {6/13|DATE}, {3/2/15|DATE}.', '2015-06-13 2015-03-02'],
  ['From {3/15/15|DATE} to {11/28|DATE}.', '2015-03-15 2015-11-28'],
  ["{Sept|DATE}–{Nov '98|DATE}.", '1998-09 1998-11'],
  ['From {January|DATE} through {March of last year|DATE}.', '2018-01 2018-03'],
  ['In {2011|DATE} a fall. From {July|DATE} to {November of that year|DATE}.', '2011 2011-07 2011-11'],
  ['It was given {Sat|DATE}-{Wed|DATE}.', '2019-03-09 2019-03-13'],
  ['Seen on {March 3|DATE}, {May 2010|DATE} colectomy.', '2019-03-03 2010-05'],
  ['On days {1|DATE} and {8|DATE}, {4 March|DATE}.', 'none none 2019-03-04'],
  ['From {6/02|DATE} through {12/04|DATE}.', 'none none'],
  ['FOLFOX {7/18|DATE}-{12/18|DATE}.', 'none none'],
  ['FOLFOX {1/25|DATE}-{2/25|DATE}.', '2019-01-25 2019-02-25'],
  ['Admitted {2/17|DATE}-{2/18|DATE}.', '2019-02-17 2019-02-18'],
  ['Diagnosed {2 years|DATE} and {3 months ago|DATE}.', '2016-12 2016-12'],
  ['She had cycle 2 on {3/8|DATE} and cycle 3 on {3/22|DATE}.', '2019-03-08 2019-03-22'],
  ['She had cycle 2 on {3/8|DATE} and cycle 3 on {4/12|DATE}.', '2018-03-08 2018-04-12'],
  ['She had a CT on {3/8|DATE}, which had grown since {4/12|DATE}.', '2019-03-08 2018-04-12'],
])('neighbours lend to one another in %s', (markup, values) => {
  expect(valuesOf(markup).map((value) => value ?? 'none')).toEqual(values.split(' '));
});

test('a list of any length is read', () => {
  const values = valuesOf(`${'{3/4|DATE}, '.repeat(2000)}{3/4/15|DATE}.`);
  expect([values.length, values.at(-2)]).toEqual([2001, expect.stringMatching(/^201\d-03-04$/)]);
});

test('a year of the story does not move two digits back a century', () => {
  expect(valuesOf('Gout in {1949|DATE}. A scan on {2/21/23|DATE}.', { tableDate: undefined })[1]).toBe('2023-02-21');
});

test('a table or a header that has the day first leaves ambiguous dates without a value', () => {
  const markup = 'A scan on {03/04/2019|DATE} and on {25/03|DATE}.';
  expect(valuesOf(markup, { isTableDoubtful: true })).toEqual([undefined, '2019-03-25']);
  expect(valuesOf(`Date: 25/04/2019\n${markup}`, { tableDate: undefined })).toEqual([undefined, '2019-03-25']);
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
