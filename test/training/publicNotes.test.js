import { expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { fromStandOff, toStandOff } from '../../models/standOff';
import { sayLinks } from '../support/files';

const marked = parseMarkup('{Stopped|B asp terminates:a in:d} {aspirin|B neg #a}\non {May 2|DATE #d}.', 'source/a.txt');
const original = '  Stopped aspirin\r\non May 2.';

test('stand-off labels hold no text, and come back whole on the text that was labelled', () => {
  const labels = toStandOff(marked, original);
  expect(JSON.stringify(labels)).not.toMatch(/aspirin|May/);
  const { annotations } = fromStandOff(labels, original);
  expect(annotations.entities.map(({ span: [{ start, end }] }) => original.slice(start, end))).toEqual([
    'Stopped',
    'aspirin',
    'May 2',
  ]);
  const values = ({ entities }) => entities.map(({ properties }) => properties);
  expect(values(annotations)).toEqual(values(marked.annotations));
  expect(sayLinks(annotations, original)).toEqual(sayLinks(marked.annotations, marked.text));
});

test('another text is refused by name', () => {
  expect(() => fromStandOff(toStandOff(marked, original), original.trim())).toThrow(
    'source/a.txt is not the text that was labelled',
  );
  expect(() => toStandOff(marked, original.replace('2', '3'))).toThrow('differs from the text at line 2, column 8');
});
