import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanText } from '../../server/core/text/span';
import { docTimeOf } from '../../server/core/time/header';
import { readAlone } from '../../server/core/time/reader';
import { isValue, sayValue } from '../../server/core/time/value';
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
    '2019-W08': 'two weeks ago; 2/52 ago; a fortnight ago',
    '2019-W09': 'last week',
    '2019-W09-WE': 'last weekend',
    PRESENT_REF: 'currently; at this time',
    none: '2/30/2019; February 30; 13/13/2019; March 3-5; 3 or 4 March; March to May; 2010-2012; 2018/19; a few days ago; 2-3 weeks ago; an hour ago; 120/80; 99999999; childhood; DD/MM/YYYY; four days later; POD 2',
  }),
)('a past date written %s', (words, value) => {
  expect(valuesOf(`The {scan|B in:t} was: {${words}|DATE #t}.`)).toEqual([orNone(value)]);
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
    P1D: 'daily; once a day; q.d.; qhs; every morning; at night; 2-3 times a day; 5 times daily',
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
])('the date of the header %j', (header, words) => {
  const text = `${header}\n\nShe had a scan on 1/1/2011.`;
  const found = docTimeOf(text);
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
  expect([sayValue('P1D', true), sayValue('PT12H', true)]).toEqual(['every day', 'every 12 hours']);
});
