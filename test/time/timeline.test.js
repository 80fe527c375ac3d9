import { expect, test } from 'vitest';
import { DateReader } from '../../server/time/dates';
import { timelineOf } from '../../server/time/timeline';
import { GOLD } from '../support/files';
import { suggesting } from '../support/notes';

async function timeline(markup) {
  const { note } = await suggesting(markup, { files: { [GOLD]: markup }, settings: { annotator: 'gold' } });
  const draw = ({ label, children }) => (children.length > 0 ? `${label}(${children.map(draw).join(' ')})` : label);
  const { zones } = timelineOf(note.view, note.context.text);
  return Object.fromEntries(
    zones
      .map(({ name, containers, unanchored }) => [name, [...containers, ...unanchored].map(draw)])
      .filter(([, nodes]) => nodes.length > 0),
  );
}

test('containers are nested, in date order, on their side of the document time', async () => {
  expect(
    await timeline(`[meta start_date="{04/02/2019|DOCTIME}"]
    {March 8|DATE #b} {scan|B #s in:b} {cyst|B in:s}. {1994|DATE #a} {repair|B in:a}. {stay|B #x} {fall|B in:x}.
    {Today|DATE #t} {pain|O in:t}. {December|DATE #f} {visit|A in:f}. {asthma|O}.`),
  ).toEqual({
    before: ['1994(repair)', 'March 8(scan(cyst))', 'stay(fall)'],
    at: ['Today(pain)', 'asthma'],
    after: ['December(visit)'],
  });
});

test('a cycle is drawn once round', async () => {
  expect(await timeline('{a|B #a in:b} {b|B #b in:a}')).toEqual({ before: ['a(b(a))'] });
});

test.each([
  ['March 3, 2014', undefined, '2014-03-03'],
  ['3/4/14', undefined, '2014-03-04'],
  ['June 2010', undefined, '2010-06'],
  ['spring of 2009', undefined, '2009'],
  ['two weeks ago', undefined, '2019-03-19'],
  ['June', 'before', '2018-06'],
  ['January 5', 'after', '2020-01-05'],
  ['four days later', undefined, undefined],
  ['3 pm', undefined, undefined],
])('reads %s', (words, direction, date) => {
  expect(new DateReader('', '04/02/2019').read(words, direction)).toBe(date);
});

test('the day comes first where another date shows it, and nothing counts from the real today', () => {
  expect(new DateReader('seen 25/12/2013').read('3/4/2014')).toBe('2014-04-03');
  expect(new DateReader('').read('yesterday')).toBeUndefined();
});
