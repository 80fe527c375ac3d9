import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawingOf } from '../../server/editor/review/drawing';
import { placedProblems } from '../../server/editor/review/problems';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { keyboard, openNote, scriptedModel, shown, suggesting } from '../support/notes';
import { entity, makeProject, schemaXml } from '../support/projects';

const STAY = `Date of service: {03/10/2019|DOCTIME}
On {March 2|DATE #a} a {fall|B in:a}. On {March 4|DATE #b} a {scan|B in:b}. {Two days later|DATE #c}, {home|B in:c}. {The next day|DATE #d}, {pain|B in:d}.`;
const ALL = Array(5).fill('enter');
const times = (note) =>
  shown(note, 'entities')
    .filter((words) => /\d/.test(words))
    .slice(1);
const xmlOf = (path) => readFileSync(`${path}.Temporal-Relation.ann.inprogress.xml`, 'utf8');
const focusOn = (press, note, words) =>
  press.cursor.focus(note.view.entities.find(({ span }) => span[0].start === note.context.text.indexOf(words)).key);

test('a value is a suggestion until it is accepted, and is then saved where Anafora carries it', async () => {
  const { note, path, reopen } = await suggesting(STAY);
  const press = keyboard(note);
  note.edit({ op: 'accept', keys: [note.view.links[0].key] });
  expect([times(note)[0], xmlOf(path)]).toEqual(['March 2 2019-03-02?', expect.not.stringContaining('2019')]);
  await press('enter', 'enter');
  expect(xmlOf(path)).toMatch(/<\/properties>\s*<addition>\s*<value>2019-03-02<\/value>\s*<\/addition>\s*<\/entity>/);
  const again = await reopen();
  expect([times(again).slice(0, 2), again.loaderFaults]).toEqual([['March 2 2019-03-02', '?March 4 2019-03-04?'], []]);
});

test("a schema's own Value property takes it", async () => {
  const folder = makeProject('<schema name="Own"><file>own.xml</file></schema>', {
    'own.xml': schemaXml(entity('TIMEX3', '<property type="Value" input="text"/>')),
  });
  const markup = 'For {3 wks|DURATION}.';
  const path = makeTask(folder, 'note', markup);
  await keyboard(await openNote(path, scriptedModel(markup)))('enter');
  expect(readFileSync(`${path}.Own.ann.inprogress.xml`, 'utf8')).toMatch(
    /<Value>P3W<\/Value>\s*<\/properties>\s*<\/entity>/,
  );
});

test('what was counted from a corrected value follows it, as a suggestion, and Undo takes both back', async () => {
  const { note, reopen } = await suggesting(STAY);
  const press = keyboard(note);
  await press(...ALL);
  const before = times(note);
  focusOn(press, note, 'March 4');
  await press('shift+t', '>5 March 2019');
  const after = ['March 2 2019-03-02', 'March 4 2019-03-05', 'Two days later 2019-03-07?', 'The next day 2019-03-08?'];
  expect([times(note), times(await reopen())]).toEqual([after, after]);
  await press('u');
  expect(times(note)).toEqual(before);
});

test('a value that was typed stays when its anchor changes', async () => {
  const { note } = await suggesting(STAY);
  const press = keyboard(note);
  focusOn(press, note, 'Two days');
  await press('shift+t', '>2019-03-07');
  focusOn(press, note, 'March 4');
  await press('shift+t', '>2019-03-01');
  expect(times(note).slice(2)).toEqual(['Two days later 2019-03-07', '?The next day 2019-03-08?']);
});

test('the anchor is in view, and another can be chosen: a time, an event or the document', async () => {
  const { note, reopen } = await suggesting(STAY);
  const press = keyboard(note);
  const anchor = (of) =>
    drawingOf(of, 1).items.find(({ span }) => span?.[0].start === of.context.text.indexOf('Two')).anchor.words;
  expect(anchor(note)).toBe('counted from “March 4”');
  focusOn(press, note, 'Two days');
  await press('shift+a', '>fall');
  const again = await reopen();
  expect([anchor(again), ...times(again).slice(2)]).toEqual([
    'counted from “fall”',
    'Two days later 2019-03-04?',
    '?The next day 2019-03-05?',
  ]);
  await press('shift+a', '>document');
  expect(times(note)[2]).toBe('Two days later 2019-03-12?');
  await press('shift+a', '>The next day');
  expect(times(note)).toHaveLength(2);
});

test('what is no date or duration is refused with an example, and nothing at all means no value', async () => {
  const { note } = await suggesting(STAY);
  const press = keyboard(note);
  focusOn(press, note, 'March 2');
  for (const typed of ['soonish', '2019-02-30', '=1+1', '1993-01-08T25:00'])
    await expect(press('shift+t', `>${typed}`, `>${typed}`)).rejects.toThrow(/not a date or a duration.*2019-03-04/);
  expect(() => note.edit({ op: 'setProperty', key: note.view.entities[1].key, name: 'Value', value: '<x>' })).toThrow(
    /not a date/,
  );
  await press('shift+t', '>banana', '>3/1/19');
  expect(times(note)[0]).toBe('March 2 2019-03-01');
  await press('shift+t', '>');
  expect(times(note)[0]).toBe('March 2 xxxx-xx-xx');
});

test('a day that is typed keeps the year of the value that it corrects', async () => {
  const { note } = await suggesting('Date: {03/10/2019|DOCTIME}\nOn {8/5/2015|DATE} a {fall|B}.');
  const press = keyboard(note);
  focusOn(press, note, '8/5');
  await press('shift+t', '>6 August');
  expect(times(note)).toEqual(['8/5/2015 2015-08-06']);
});

test('resizing a time forgets the value that was read from its old words', async () => {
  const { note } = await suggesting('On {March 2|DATE} 2010 a {fall|B}.');
  const press = keyboard(note);
  await press('enter', '1', '.');
  expect(shown(note)[0]).toBe('March 2 2010 2010-03-02?');
});

test("an open note follows the project's files, and a value without a year gains one", async () => {
  const markup = 'On {3/4|DATE #d} a {fall|B in:d}.';
  const folder = scratch();
  const note = await openNote(makeTask(folder, 'note', markup), scriptedModel(markup));
  await keyboard(note)('enter');
  put(join(folder, 'notes.csv'), 'note,patient,date\nnote,7,2019-05-01\n');
  put(join(folder, 'chronolens.json'), '{"dateOrder":"day-first"}');
  note.refresh();
  expect(note.view.readings.documentDate).toBe('2019-05-01');
  put(join(folder, 'chronolens.json'), '{"dateOrder":"month-first"}');
  note.refresh();
  expect(shown(note)[0]).toBe('3/4 2019-03-04?');
});

test('blind mode suggests no value', async () => {
  const markup = 'On {March 2, 2010|DATE}.';
  const { note } = await suggesting(markup, {
    files: { 'Temporal-Relation.ann.inprogress': markup },
    settings: { blind: true },
  });
  expect(shown(note)).toEqual(['March 2, 2010']);
});

test.each([
  [
    'A {scan|B in:d} on {4/2/2019|DATE #d}.',
    /“scan” is BEFORE, but lies in “4\/2\/2019” \(2019-04-02\), which is after/,
    'Set “scan” to AFTER',
  ],
  [
    '{Yesterday|DATE #d} a {stay|B #s in:d} and a {scan|A in:s}.',
    /“scan” is AFTER, but lies in “Yesterday”/,
    'Set “scan” to BEFORE',
  ],
  ['A {rash|A begins:d} since {2018|DATE #d}.', /“rash” is AFTER, but begins on/, 'Set “rash” to BEFORE/OVERLAP'],
  [
    'A {scan|B in:d before:f} on {3/4/19|DATE #d}, a {fall|B #f in:e} on {3/1/19|DATE #e}.',
    /“scan” BEFORE “fall”, but “3\/4\/19” \(2019-03-04\) is after “3\/1\/19”/,
    'Reverse the link',
  ],
])('the dates contradict %s, and the first fix mends it', async (body, message, title) => {
  const markup = `Date: {03/10/2019|DOCTIME}\n${body}`;
  const { note } = await suggesting(markup, { files: { 'Temporal-Relation.ann.inprogress': markup } });
  const problem = placedProblems(note).find(({ code }) => /dates?$/.test(code));
  expect([problem.message, problem.fixes()[0].title]).toEqual([expect.stringMatching(message), title]);
  note.edit(problem.fixes()[0].edit);
  expect(placedProblems(note)).toEqual([]);
});

test('a date in the other order is a problem that names the field', async () => {
  const markup = 'On {25/12/2013|DATE} and in {March|DATE #m}, a {scan|B in:m}.';
  const { note } = await suggesting(markup, { files: { [GOLD]: markup }, settings: { annotator: 'gold' } });
  expect(placedProblems(note).map(({ message }) => message)).toEqual([
    expect.stringMatching(/“25\/12\/2013”.*dateOrder in chronolens.json/),
  ]);
});

test('N goes back to a value that a correction left undecided', async () => {
  const { note } = await suggesting(STAY);
  const press = keyboard(note);
  await press(...ALL);
  focusOn(press, note, 'Two days');
  await press('shift+a', '>March 2');
  focusOn(press, note, 'pain');
  await press('n', 'y');
  expect(times(note).slice(2)).toEqual(['Two days later 2019-03-04', 'The next day 2019-03-05?']);
});
