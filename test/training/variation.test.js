import { expect, test } from 'vitest';
import { Random } from '../../server/model/network/random';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { varied } from '../../server/model/training/variation';

test('a varied note keeps every letter and digit in its place', () => {
  const random = new Random(1);
  const skeleton = (text) => text.replace(/[^\p{L}\p{N}]/gu, ' ').toLowerCase();
  const texts = readStarterCorpus().dev.flatMap(({ text }) => [text, `İß ${text.replaceAll('\n', '\r\n')}`]);
  const changed = texts.map((text) => varied(text, random));
  expect(changed.map(skeleton)).toEqual(texts.map(skeleton));
  expect(changed.filter((text, i) => text !== texts[i]).length).toBeGreaterThan(texts.length / 2);
});
