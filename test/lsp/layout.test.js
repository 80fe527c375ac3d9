import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sentencesOf } from '../../server/core/text/sentences';
import { Layout } from '../../server/editor/lsp/layout';

const text = fc
  .array(
    fc.oneof(
      fc.constantFrom('\r\n', '\n', '\r', '. A', ' ', '\uFEFF', '\u2028', '😀'),
      fc.string({ unit: 'binary', maxLength: 3 }),
    ),
  )
  .map((parts) => parts.join(''));

test.each([
  ['the note', (note) => [Layout.ofNote(note), note.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')]],
  [
    'the review view',
    (note) => [Layout.ofReview(note, sentencesOf(note))].flatMap((layout) => [layout, layout.text()]),
  ],
])('in %s, every visible character is shown where its offset maps to, and maps back', (_, show) => {
  fc.assert(
    fc.property(text, (note) => {
      const [layout, buffer] = show(note);
      expect(layout.fits(buffer)).toBe(true);
      for (const { index } of note.matchAll(/\S/g)) {
        const position = layout.position(index);
        expect(buffer.split('\n')[position.line][position.character]).toBe(note[index]);
        expect(layout.offset(position)).toBe(index);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
