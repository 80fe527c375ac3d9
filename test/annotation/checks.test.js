import { expect, test } from 'vitest';
import { findProblems } from '../../server/core/annotation/checks';
import { parseMarkup } from '../../server/core/annotation/markup';

function check(markup, change = (note) => note) {
  const { text, annotations } = parseMarkup(markup);
  const changed = change({ text, ...annotations });
  return findProblems(changed, changed.text, true).map(
    ({ severity, code, message }) => `${severity} ${code}: ${message}`,
  );
}

test.each([
  ['{May|DATE #d} {scan|B #s in:d} {mass|O in:s in:d} {plan|A after:s}', []],
  [
    '{a|B #a in:c} {b|B #b in:a} {c|B #c in:b}',
    ['error cycle: CONTAINS cycle: “c” CONTAINS “a”; “a” CONTAINS “b”; “b” CONTAINS “c”.'],
  ],
  [
    '{a|B #a} {b|B #b in:a} {c|B in:b after:a}',
    ['warning contradiction: “a” BEFORE “c” contradicts “b” CONTAINS “c”; “a” CONTAINS “b”.'],
  ],
  ['{a|B #a in:a}', ['error self-link: “a” CONTAINS “a” links an entity to itself.']],
  ['{a|B #a overlap:b} {b|B #b overlap:a}', ['warning duplicate-link: “b” OVERLAP “a” is stated twice.']],
  [
    '{a|B #a} {b|A in:a}',
    ['warning before-after: “a” CONTAINS “b” links an event BEFORE the document time with one AFTER it.'],
  ],
  ['{d|DATE #d} {a|B in:d begins:d ends:d}', []],
])('%s', (markup, problems) => {
  expect(check(markup)).toEqual(problems);
});

test('an event without DocTimeRel is no error', () => {
  expect(check('{a|B}', (note) => ({ ...note, entities: [{ ...note.entities[0], properties: {} }] }))).toEqual([
    'info missing-doctimerel: The event “a” has no DocTimeRel.',
  ]);
});

test('dangling links and spans outside the text are errors that name their ids', () => {
  expect(check('{a|B #a} {b|B in:a}', (note) => ({ ...note, entities: note.entities.slice(1) }))).toEqual([
    'error dangling-link: Relation 1@r@note@gold points to 1@e@note@gold, which does not exist.',
  ]);
  expect(check('{a|B} {bb|B}', (note) => ({ ...note, text: 'a b' }))).toEqual([
    "error bad-span: Entity 2@e@note@gold has the span 2,4, which is not within the note's 3 characters.",
  ]);
});

test('shifted spans are blamed on line ends only when that explains them', () => {
  const markup = 'History\n\nShe had {fever|B} and {nausea|B} today.';
  expect(check(markup, (note) => ({ ...note, text: note.text.replaceAll('\n', '\r\n') }))[0]).toMatch(
    /misaligned.*line ends changed/,
  );
  expect(check(markup, (note) => ({ ...note, text: `xxx${note.text}` }))[0]).toMatch(/misaligned.*the text changed/);
});
