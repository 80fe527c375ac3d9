import { expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { withSides } from '../../server/core/time/dateSides';

function sides(markup, dating) {
  const { text, annotations } = parseMarkup(markup);
  return withSides(text, annotations.entities, dating).flatMap(({ type, side }) => (type === 'TIMEX3' ? [side] : []));
}

const DATES =
  '{2018|DATE}, {March 2019|DATE}, {March 20, 2019|DATE}, {3/21/2019|DATE}, {May 2|DATE}, {two weeks|DURATION}';
const EXPECTED = [-1, 0, 0, 1, undefined, undefined];

test("a date's side comes from the marked document time, else the project's table, else the header", () => {
  const header = 'Date of service: 01/01/1990\n';
  expect(sides(`Date of service: 03/20/2019\n${DATES}`)).toEqual(EXPECTED);
  expect(sides(header + DATES, { tableDate: '2019-03-20' })).toEqual(EXPECTED);
  expect(sides(`${header}Signed {20 Mar 2019|DOCTIME}. ${DATES}`, { tableDate: '2001-01-01' })).toEqual(EXPECTED);
  expect(sides(DATES)).toEqual(EXPECTED.map(() => undefined));
});

test('a date that changes sides with the order of day and month has one only where the project sets the order', () => {
  const note = 'Date of service: 2019-06-15\nScan {01/09/2019|DATE}, biopsy {01/02/2019|DATE}.';
  expect(sides(note)).toEqual([undefined, -1]);
  expect(sides(note, { order: 'month-first' })).toEqual([-1, -1]);
  expect(sides(note, { order: 'day-first' })).toEqual([1, -1]);
});
