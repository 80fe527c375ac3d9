import { expect, test } from 'vitest';
import { csv, imported, refusalOf, textsIn } from './tables';

const LINES = 'note_id,pat_id,line,note_text\n';
const PLAIN = 'note_id,pat_id,note_text\n';

test.each([
  ['in any order', `${LINES}1,A,3,ss.\n2,B,1,Well.\n1,A,1,"No "\n1,A,2,ma\n`],
  ['numbered from 0', `${LINES}1,A,0,"No "\n1,A,1,mass.\n2,B,0,Well.\n`],
  ['with an empty part', `${LINES}1,A,1,"No "\n1,A,2,NULL\n1,A,3,mass.\n2,B,1,Well.\n`],
  [
    'each twice, as after a join',
    `${LINES}1,A,1,"No "\n1,A,1,"No "\n1,A,2,mass.\n1,A,2,mass.\n2,B,1,Well.\n2,B,1,Well.\n`,
  ],
  ['with the id left blank', `${LINES}1,A,1,"No "\n,A,2,mass.\n2,B,1,Well.\n`],
  ['with all but the text left blank', `${PLAIN}1,A,"No "\n,,ma\n,,ss.\n2,B,Well.\n`],
])('rows %s are joined', async (_, content) => {
  const result = await imported(content);
  expect([textsIn(result), result.warnings, result.failures]).toEqual([{ 1: 'No mass.', 2: 'Well.' }, [], []]);
});

test.each([
  [`${LINES}1,A,2,mass.\n`, 'Row 2 is of a note that lacks the part with line 1.'],
  [`${LINES}1,A,1,"No "\n1,A,3,mass.\n`, 'Row 2 is of a note that lacks the part with line 2.'],
  [`${LINES}1,A,1,"No "\n1,A,two,mass.\n`, 'Row 2 lacks a whole number in the column line.'],
  [`${LINES}1,A,1,"No "\n1,C,2,mass.\n`, 'Row 2 has the same id as row 3, and another patient.'],
  [`${PLAIN}1,A,"No "\n,A,mass.\n`, 'Row 2 may go on in row 3, which has no id.'],
  [`${PLAIN}1,A,"No "\n1,A,mass.\n`, 'Row 2 has the same id as row 3, which may be a part of it or a revision.'],
  [
    `${PLAIN}1,A,${'a'.repeat(32_767)}\n`,
    expect.stringMatching(/^Row 2 has a text of just 32,767 characters, where Excel/),
  ],
])('a fragment is no note: %#', async (content, failure) => {
  const result = await imported(`${content}2,B,${content.startsWith(LINES) ? '1,' : ''}Well.\n`);
  expect([textsIn(result), result.failures]).toEqual([{ 2: 'Well.' }, [failure]]);
});

test('each answer to the question about repeated ids does what it says', async () => {
  const content = 'id,mrn,step,text\n1,A,10,"two "\n1,A,9,"one "\n';
  const [{ advice, answers }] = (await imported(content)).questions;
  expect(advice).toMatch(/--line joins them.*--revision keeps the last/);
  const texts = {};
  for (const { label, options } of answers) texts[label] = (await imported(content, options)).files['1/1'];
  expect(texts).toEqual({
    'Parts: join them by the order of the rows': 'two one ',
    'Parts: join them by step': undefined,
    'Revisions: keep the last by the order of the rows': 'one ',
    'Revisions: keep the last by step': 'two ',
  });
});

test('revisions in several parts are never mixed', async () => {
  const content = csv([
    ['id', 'mrn', 'contact_date', 'line', 'text'],
    ['1', 'A', '2019-03-05 08:00', 2, 'mass.'],
    ['1', 'A', '2019-03-04 09:00', 1, 'A '],
    ['1', 'A', '2019-03-04 09:00', 2, 'mass, '],
    ['1', 'A', '2019-03-04 09:00', 3, 'perhaps.'],
    ['1', 'A', '2019-03-05 08:00', 1, 'No '],
  ]);
  expect(await imported(content)).toMatchObject({ notes: { added: 0 }, questions: [{ advice: /--revision/ }] });
  expect(await refusalOf(content, { revision: 'row-order' })).toMatch(
    /cannot tell the revisions of a note from its parts/,
  );
  expect((await imported(content, { revision: 'contact_date' })).files).toEqual({
    '1/1': 'No mass.',
    'notes.csv': 'note,patient,date\r\n1,A,2019-03-05\r\n',
  });
});

test('rows that have lost what stood between them are not run together', async () => {
  const content = `${LINES}1,A,1,No fever.\n1,A,2,\n1,A,3,Plan: rest\n`;
  expect(await refusalOf(content)).toMatch(/would run together.*row 4.*--between/);
  expect(textsIn(await imported(content, { between: 'line-end' }))).toEqual({ 1: 'No fever.\n\nPlan: rest' });
  const words = Array.from({ length: 20 }, (_, i) => `1,A,${i + 1},word\n`).join('');
  expect(await refusalOf(LINES + words)).toMatch(/--between/);
});

test('a line of JSON that cannot be read stops the import, if it may be a part of another note', async () => {
  const content = '{"id":1,"line":1,"text":"No "}\n{"id":1,"line":2,"te';
  expect(await refusalOf(content, { name: 'a.jsonl' })).toMatch(
    /Row 2 is not one whole JSON object, and may be a part/,
  );
});
