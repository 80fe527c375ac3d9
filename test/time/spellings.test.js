import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanText } from '../../server/core/text/span';
import { docTimeOf } from '../../server/core/time/header';
import { readTyped } from '../../server/core/time/dating';
import { readAlone } from '../../server/core/time/reader';
import { isValue, periodOf, sayValue } from '../../server/core/time/value';
import { valuesOf } from '../support/times';

const cases = (table) =>
  Object.entries(table).flatMap(([value, all]) => all.split('; ').map((words) => [words, value]));
const orNone = (value) => (value === 'none' ? undefined : value);

test.each(
  cases({
    '2019-03-04':
      "3/4; 3/4/19; 03.04.19; 3-4-2019; 03 / 04 / 2019; 4-Mar-2019; 4-MAR-19; 20190304; 04MAR2019; 04Mar19; 2019/3/4; 2019.03.04; 2019-Mar-04; March 4th; Mar. 4, '19; the fourth of March; Monday, March 4, 2019; Mon 3/4; 4 March 19; [**2019-3-4**]; ２０１９－０３－０４; March\u00A04; Monday; last Monday; six days ago; 6 d ago; 6/7 ago",
    '2019-03-04T14:30':
      '2019-03-04T14:30:00Z; 2019-03-04 14:30:59; 3/4/19 2:30 PM; 03/04/2019 1430; 201903041430; March 4 at 2:30 p.m.; 14:30 on 4 March',
    '2019-03-09': 'yesterday; Saturday; 24 hours ago',
    '2019-03-08': 'the day before yesterday; a couple of days ago',
    '2019-03-09TNI': 'last night',
    '2019-03-10TMO': 'this morning; this AM',
    '2019-03-09T16:00': '4 pm yesterday',
    '2019-03-10T07:00': "7 o'clock this morning",
    '2018-12-28': 'December 28; 12/28',
    '1948-03-04': '3/4/48',
    '2012-11-19': '19-Nov-12',
    '2018-09-03': 'Sept. 3rd',
    '2017-03': "March '17; March of 2017; 3/2017; 2017-03; Mar-2017; mid-March 2017",
    '2018-06': 'June; last June; June of last year; nine months ago',
    '1998-11': '11/98; Nov 98',
    1996: "1996; '96; nineteen ninety-six; mid-1996; twenty-three years ago",
    2139: '2139',
    '199X': 'the 1990s',
    '2009-SP': 'spring of 2009',
    '2018-SU': 'last summer',
    '2018-Q3': 'Q3 2018',
    '2018-Q4': 'last quarter; the last quarter of 2018',
    '2018-H1': 'the first half of 2018',
    '200X': 'last decade',
    '19XX': 'last century',
    '2018-WI': 'this winter; the winter; winter 2019',
    '2017-WI': 'last winter; the winter of 2017',
    '2018-09': 'the first week of September; the second half of September',
    '2019-W07': 'the week of February 11; the week of 2/10',
    '2019-03-10T02:00': 'last night at 2 am; 2 am last night; 0200 last night; Saturday night at 2:00',
    '2019-03-10T00:30': '12:30 last night; 12:30 this morning',
    '2019-03-09T21:40': '2140 last night; 9:40 last night; yesterday 2140',
    'XXXX-XX-XXT00:30': '12:30 at night',
    'XXXX-XX-XXT19:45': 'at 1945',
    '2019-02-17': 'three weeks ago today',
    '2019-03-02': 'a week ago Saturday; Saturday before last',
    '2016-12': '2 years and 3 months ago',
    '2019-W08': 'two weeks ago; 2/52 ago; a fortnight ago',
    '2019-W09': 'last week',
    '2019-W09-WE': 'last weekend',
    PRESENT_REF: 'currently; at this time',
    none: '2/30/2019; February 30; 13/13/2019; March 3-5; 3 or 4 March; March to May; 2010-2012; 2018/19; a few days ago; 2-3 weeks ago; an hour ago; 120/80; 99999999; childhood; DD/MM/YYYY; four days later; POD 2; Days 1-3; days 4-10; D1-3; days 1/8; cycles 2-4; POD 2-3; 6/03; Sep-18; Labor Day weekend; Easter Sunday; the first of the year',
  }),
)('a past date written %s', (words, value) => {
  expect(valuesOf(`The {scan|B in:t} was: {${words}|DATE #t}.`)).toEqual([orNone(value)]);
});

test.each(
  cases({
    '2019-03-25': 'two weeks from tomorrow; 15 days from today; two weeks from Monday',
    '2019-03-22': 'a week from Friday; a week on Friday; Friday week',
    '2019-04-10': 'one month from today',
    '2019-03-11T00:00': 'midnight tonight',
    '2019-Q2': 'next quarter',
    '2019-WI': 'next winter',
    none: 'a few weeks from tomorrow; two weeks from 4/1',
  }),
)('a plan written %s', (words, value) => {
  expect(valuesOf(`The {scan|A in:t} is: {${words}|DATE #t}.`)).toEqual([orNone(value)]);
});

test.each(
  cases({
    P3W: '3 weeks; three-week; 3wks; 3/52; the past three weeks; x3 weeks; about 3 more weeks',
    P3D: '3/7; 3d; three nights',
    P6M: '6/12; half a year; 6 mos',
    'P1.5Y': 'a year and a half; 1 1/2 years; 1½ yrs; one and a half years',
    P1Y6M: '1 year and 6 months',
    P20Y: 'two decades',
    PT4H: '4 hours; 4h; 4/24',
    PT30M: 'half an hour; 30 min',
    PT30S: '30 seconds',
    PXD: 'a few days; 2-3 days; two to three days; days; a day or two; 3-4/7',
    none: 'a while; March 3 to March 8; 2 days to 3 weeks',
  }),
)('a duration written %s', (words, value) => {
  expect(valuesOf(`It lasted {${words}|DURATION}.`)).toEqual([orNone(value)]);
});

test.each(
  cases({
    P1D: 'daily; once a day; q.d.; qhs; every morning; at night; 2-3 times a day; 5 times daily; three times a night',
    PT12H: 'b.i.d.; BD; twice daily; twice-daily; q12h; 12-hourly; 2x/day',
    PT8H: 'TID; tds; three times a day; every eight hours; q 8 hrs',
    P2D: 'every other day; QOD; every second day',
    P1W: 'weekly; twice a week; every Monday',
    P3W: 'q3 weeks; every 3 weeks; 3-weekly',
    PXW: 'every few weeks',
    PTXH: 'q4-6h; every 4 to 6 hours',
    P6M: 'twice a year',
    none: 'occasionally; biweekly; 8 hours a day',
  }),
)('a frequency written %s', (words, value) => {
  expect(valuesOf(`She takes it {${words}|SET}.`)).toEqual([orNone(value)]);
});

test.each([
  ['Date of service: 03/10/2019', '03/10/2019'],
  ['DOB: 01/02/1950\nDate: 25.03.19', '25.03.19'],
  ['Date of birth: 01/02/1950   Visit Date: March 10, 2019', 'March 10, 2019'],
  ['\uFEFFDATE/TIME: Sunday, 10 March 2019 14:30', '10 March 2019'],
  ['Admission Date: [**2143-5-2**]     Discharge Date: [**2143-5-14**]', '2143-5-14'],
  ['Name: A\r\nDOS:\r\n20190310', '20190310'],
  ['10th March 2019\n\nDear Doctor', '10th March 2019'],
  ['Birth Date: 01/02/1950', undefined],
  ['Birth  Date: 01/02/1950\nAdmission date: 3/2/2019', undefined],
  ['DOB:\n01/02/1950', undefined],
  ['Last visit date: 01/02/2018\nDue date: 3/4/2019', undefined],
  ['Date: 99/99/2019', undefined],
  ['2/3/20-5/9/20: CAPOX', undefined],
  ['3 May 2020 to 9 June 2020', undefined],
  ['2/3/20 - present  letrozole', undefined],
  ['2/3/20: Core biopsy', undefined],
])('the date of the header %j', (header, words) => {
  const text = `${header}\n\nShe had a scan on 1/1/2011.`;
  const found = docTimeOf(text);
  expect(found && spanText(found.span, text)).toBe(words);
});

test.each([
  ['Surgery Date: 2/10/2021  Colectomy.', undefined],
  ['Past Surgical History:  Procedure: colectomy  Date: 2/10/2021', undefined],
  ['2/10/2021 Started letrozole', undefined],
  ['8/1/2021 10:30 AM\nShe is well.', '8/1/2021'],
  ['9/1/2021 Clinic note', '9/1/2021'],
  ['Exam date: 9/1/2021', '9/1/2021'],
  ['Date: 8/1/2021', '8/1/2021'],
  ['Name: A  Visit date: 8/1/2021', '8/1/2021'],
])('a guess at the header of %j gives way to the table', (text, words) => {
  const found = docTimeOf(text, { tableDate: '2021-09-01' });
  expect(found && spanText(found.span, text)).toBe(words);
});

test('whatever the words, the reader gives a value or none', () => {
  const word = fc.constantFrom(
    ..."0 1 12 31 99 2019 9999 0000 3/7 1/2 1.5 - / . : ' th march may day days week years hour ago later last next every twice a half of at pm pod q x noon monday weekend spring hundred constructor".split(
      ' ',
    ),
  );
  const words = fc.tuple(fc.array(word, { maxLength: 6 }), fc.constantFrom(' ', '')).map(([all, gap]) => all.join(gap));
  const isSound = (each) =>
    [readAlone(each, 'month-first', '2019-03-10')].every((value) => value === undefined || isValue(value));
  fc.assert(fc.property(words, isSound), { numRuns: 5000, seed: 1 });
});

test.each([
  ['6 August', '2015-08-05', '2015-08-06'],
  ['August', '2015-08-05', '2015-08'],
  ['8/6/15', '1915-08-05', '1915-08-06'],
  ['6 August 2016', '2015-08-05', '2016-08-06'],
  ['last August', '2015-08-05', '2018-08'],
  ['6 August', 'XXXX-08-05', '2018-08-06'],
  ['29 February', '2015-08-05', undefined],
  ['yesterday', '2015-08-05', '2019-03-09'],
  ['2:30 pm', '2015-08-05T02:30', '2015-08-05T14:30'],
  ['T24:00', '2015-08-05', '2015-08-05T24:00'],
  ['T24:00', undefined, 'XXXX-XX-XXT24:00'],
  ['today', '2015-08-05', '2019-03-10'],
  ...['2019-H1', '2019-QX', 'P1Q', 'P2DE', '19XX', '2019-03-04TMI'].map((value) => [
    value.toLowerCase(),
    undefined,
    value,
  ]),
])('%s, typed over %s', (typed, corrected, value) => {
  expect(readTyped(typed, 'month-first', '2019-03-10', corrected)).toBe(value);
});

test.each([
  ['2018-WI', '2018-12-01', '2019-04-01'],
  ['2019-H2', '2019-07-01', '2020-01-01'],
  ['2019-QX', '2019-01-01', '2020-01-01'],
  ['19XX', '1900-01-01', '2000-01-01'],
  ['2019-03-04T24:00', '2019-03-05', '2019-03-05'],
])('%s runs from %s until %s', (value, ...days) => {
  const { start, end } = periodOf(value);
  expect([start.toISODate(), end.toISODate()]).toEqual(days);
});

test('values are checked, and said in words', () => {
  expect(['2019-02-29', '2019-13', '2019-W54', 'P', 'PT', '2019T10', '3 weeks', 'XXXX-02-30'].filter(isValue)).toEqual(
    [],
  );
  expect(['P3W', '2019-W10', 'XXXX-03-08', '2019-03-04TEV', 'PXD'].map((value) => sayValue(value))).toEqual([
    '3 weeks',
    'week of 2019-03-04',
    '????-03-08',
    '2019-03-04 evening',
    'some days',
  ]);
  expect(['P1Q', 'P2DE', '2019-H1'].map((value) => sayValue(value))).toEqual(['3 months', '20 years', 'H1 2019']);
  expect([sayValue('P1D', true), sayValue('PT12H', true)]).toEqual(['every day', 'every 12 hours']);
});
