import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityWindows, taggingWindows } from '../../server/model/network/windows';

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
          { architecture: { windowWords: 21, windowEntities: 6 } },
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
