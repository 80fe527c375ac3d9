import fc from 'fast-check';
import { expect, test } from 'vitest';
import { encodeSections, entityWindows, taggingWindows, tokenCount } from '../../server/model/network/windows';
import { tinyModel } from '../support/tinyBert';

test('windows keep their limits, miss no word or entity, and mark every entity that starts in them', () => {
  fc.assert(
    fc.property(
      fc.array(fc.boolean(), { minLength: 1, maxLength: 200, size: 'max' }),
      fc.constantFrom(0, 0.3, 0.5),
      fc.nat(99),
      (marked, overlap, shift) => {
        const section = { words: marked.map(() => ({ pieces: [1] })) };
        const entities = marked.flatMap((isEntity, i) => (isEntity ? [{ key: String(i), first: i, last: i }] : []));
        const [config, sliding] = [
          { encoder: { max_position_embeddings: 64 }, architecture: { windowWords: 21, windowEntities: 6 } },
          { overlap, shift: shift / 100 },
        ];

        const seen = taggingWindows(section, config, sliding).flatMap(({ words, offset }) =>
          words.map((_, i) => offset + i),
        );
        expect(new Set(seen).size).toBe(marked.length);
        const windows = entityWindows(section, entities, config, sliding);
        expect(new Set(windows.flatMap((window) => window.entities.map(({ key }) => key))).size).toBe(entities.length);
        for (const { words, entities: inside, offset } of windows) {
          expect(words.length).toBeLessThanOrEqual(21);
          expect(inside.length).toBeLessThanOrEqual(6);
          expect(inside.map(({ first }) => first)).toEqual(words.flatMap((_, i) => (marked[offset + i] ? [i] : [])));
        }
      },
    ),
    { seed: 1 },
  );
});

test('a window of long words keeps them all, and still fits the encoder', () => {
  const section = { words: [8, 1, 8, 2, 8].map((count) => ({ pieces: Array(count).fill(1) })) };
  const config = { encoder: { max_position_embeddings: 16 }, architecture: { windowWords: 8, windowEntities: 4 } };
  const entities = [{ key: 'a', first: 4, last: 4 }];
  const sliding = { overlap: 0 };
  for (const [window] of [
    taggingWindows(section, config, sliding),
    entityWindows(section, entities, config, sliding),
  ]) {
    expect(window.words.map(({ pieces }) => pieces.length)).toEqual([3, 1, 3, 2, 3]);
    expect(tokenCount(window)).toBeLessThanOrEqual(16);
  }
});

test.each([
  ['a run of spaces is a gap', 'scan  fever\tpain', 'scan | fever | pain'],
  ['two spaces after a sentence or a colon are none', 'scan.  Pain:  no.   Mass', 'scan . Pain : no . | Mass'],
  ['spaces around a line end add nothing', 'scan  \r\n   fever', 'scan | fever'],
  ['a wrapped line has none', `${'scan '.repeat(11)}and \r\nfever`, `${'scan '.repeat(11)}and fever`],
])('%s', async (_, text, expected) => {
  const { tokenizer, config } = await tinyModel([], { gaps: true });
  const [{ words }] = encodeSections(text, tokenizer, config);
  expect(words.map((word) => word.text.replace('\n', '|')).join(' ')).toBe(expected);
});
