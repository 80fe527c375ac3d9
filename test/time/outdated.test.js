// Confirmed values, after the note's date or the order of day and month has been corrected.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placedProblems } from '../../server/editor/review/problems';
import { OpenNote } from '../../server/editor/session/openNote';
import { parseSettings } from '../../server/project/settings';
import { cli, makeTask, put, readAnnotations, scratch, snapshot } from '../support/files';
import { keyboard, openNote, scriptedModel } from '../support/notes';

const NOTE =
  '{Yesterday|DATE #a} a {fall|B in:a}. {The next day|DATE #b} a {scan|B in:b}. On {1/2/2018|DATE #c} a {rash|B in:c}. {Today|DATE #d} a {cough|B in:d}.';
const AS_SAVED = ['2019-03-09', '2019-03-10', '2018-01-02', '2019-03-01'];
const AFTER_NEW_DATE = ['2019-05-19?', '2019-05-20?', '2018-01-02', '2019-03-01'];

const values = ({ view }) =>
  [...view.readings.times.values()].map(({ value, confirmed }) => `${value}${confirmed ? '' : '?'}`);
const saved = (path) =>
  readAnnotations(path).entities.flatMap(({ type, properties }) => (type === 'EVENT' ? [] : (properties.Value ?? '')));
const problems = (note, wanted = 'outdated-value') => placedProblems(note).filter(({ code }) => code === wanted);

function project(markup = NOTE, rules = {}) {
  const folder = scratch();
  const path = makeTask(folder, 'note', markup);
  const setDate = (date) => put(join(folder, 'notes.csv'), `note,patient,date\nnote,7,${date}\n`);
  const setRules = (more) => put(join(folder, 'chronolens.json'), JSON.stringify({ ...rules, ...more }));
  setDate('2019-03-10');
  setRules({});
  return { folder, path, setDate, setRules, open: (settings) => openNote(path, scriptedModel(markup), settings) };
}

/** Accepts every suggestion, and types another value than the reader's for "Today". */
async function annotate({ open }, settings) {
  const note = await open(settings);
  await keyboard(note)('enter', 'enter', 'enter', 'enter');
  note.edit({ op: 'setProperty', key: [...note.view.readings.times.keys()][3], name: 'Value', value: '2019-03-01' });
  return note;
}

const comment = (note, text) => note.edit({ op: 'remark', sentence: { start: 0, end: 5 }, text });

test('a new date reopens what was counted from the old one, and nothing that was typed', async () => {
  const own = project();
  const note = await annotate(own);
  const file = `${own.path}.Temporal-Relation.ann.inprogress.xml`;
  own.setDate('2019-05-20');
  const before = snapshot(own.folder);
  note.refresh();
  expect([values(note), values(await own.open()), problems(note).length]).toEqual([AFTER_NEW_DATE, AFTER_NEW_DATE, 2]);
  expect(snapshot(own.folder)).toEqual(before);

  note.edit(problems(note)[0].fixes()[0].edit);
  expect([saved(file), problems(note)]).toEqual([['2019-05-19', '', '2018-01-02', '2019-03-01'], []]);
  note.undo();
  expect([values(note), values(await own.open())]).toEqual([AFTER_NEW_DATE, AFTER_NEW_DATE]);
  own.setDate('2019-03-10');
  expect(values(await own.open())).toEqual(AS_SAVED);
});

test('an outdated value that is set again stays', async () => {
  const own = project();
  await annotate(own);
  own.setDate('2019-05-20');
  const note = await own.open();
  note.edit(problems(note)[0].fixes()[1].edit);
  expect(values(await own.open())[0]).toBe('2019-03-09');
});

test('a new order reopens a date, and a DOCTIME with what counts from it', async () => {
  const own = project(
    'Date: {03/10/2019|DOCTIME}\n{Yesterday|DATE} a {fall|B}, as on {1/2/2018|DATE} and {2018-05-06|DATE}.',
  );
  rmSync(join(own.folder, 'notes.csv'));
  await keyboard(await own.open())('enter', 'enter');
  own.setRules({ dateOrder: 'month-first' });
  expect(values(await own.open())).toEqual(['2019-03-10', '2019-03-09', '2018-01-02', '2018-05-06']);
  own.setRules({ dateOrder: 'day-first' });
  expect(values(await own.open())).toEqual(['2019-10-03?', '2019-10-02?', '2018-02-01?', '2018-05-06']);
});

test.each([
  ['is gone', (path) => rmSync(path)],
  ['cannot be read', (path) => writeFileSync(path, 'note,patient,date\nnote,7,"2019')],
])('nothing reopens while the table %s, and a later date still counts', async (_, damage) => {
  const own = project();
  const note = await annotate(own);
  damage(join(own.folder, 'notes.csv'));
  note.refresh();
  comment(note, 'Why?');
  expect(values(note)).toEqual(AS_SAVED);
  own.setDate('2019-05-20');
  expect(values(await own.open())).toEqual(AFTER_NEW_DATE);
});

test('blind mode shows neither the outdated value nor the new one', async () => {
  const own = project();
  await annotate(own);
  own.setDate('2019-05-20');
  const [yesterday] = (await own.open({ blind: true })).view.entities;
  expect(yesterday.values.map(({ name }) => name)).toEqual(['Class']);
});

test('gold that nobody has opened since passes no outdated value as confirmed', async () => {
  const own = project(NOTE, { doubleShare: 0 });
  (await annotate(own)).complete();
  const found = () => cli('search', own.folder, 'Yesterday').stdout;
  expect(found()).toContain('2019-03-09');
  own.setDate('2019-05-20');
  expect(found()).toMatch(/^(?![^]*2019-03-09)[^]*DATE/);
  const timeline = cli('timeline', own.folder, '--annotator', 'gold');
  expect(timeline.stdout).toMatch(/fall,.*2019-05-19,.*reader/);
  expect(timeline.stdout).toMatch(/cough,.*2019-03-01,.*annotator/);
  expect(timeline.stderr).toMatch(/2 values are no longer confirmed/);
  expect(cli('check', own.folder).stdout.match(/gold.*\[outdated-value\]/g)).toHaveLength(2);
  const [tasks, tables] = [scratch(), scratch()];
  cli('export', own.folder, '--annotator', 'gold', '--out', tasks);
  cli('export', own.folder, '--annotator', 'gold', '--out', tables, '--format', 'csv');
  expect(saved(join(tasks, 'note', 'note.Temporal-Relation.gold.completed.xml'))).toEqual([
    '',
    '',
    ...AS_SAVED.slice(2),
  ]);
  expect(readFileSync(join(tables, 'times.csv'), 'utf8')).toMatch(/Yesterday,DATE,,,2019-05-19/);
});

test('what two annotators agreed on under the old date does not reach the gold', async () => {
  const own = project(NOTE, { doubleShare: 1, blindShare: 0 });
  for (const annotator of ['ann', 'bob']) (await annotate(own, { annotator })).complete();
  own.setDate('2019-05-20');
  cli('adjudicate', own.folder, '--annotator', 'cy');
  expect(saved(`${own.path}.Temporal-Relation.gold.completed.xml`)).toEqual(['', '', ...AS_SAVED.slice(2)]);
  expect(cli('check', own.folder).stdout).not.toMatch(/gold.*outdated-value/);
});

test("the values of an entity pass rest on that pass's date", async () => {
  const own = project(NOTE, { doubleShare: 0 });
  (await annotate(own, { pass: 'Temporal-Entity' })).complete();
  own.setDate('2019-05-20');
  expect(values(await own.open({ annotator: 'bob' }))).toEqual(AFTER_NEW_DATE);
});

test('a file that does not say what its values rest on keeps them, and each that differs is a problem until it is set', async () => {
  const own = project();
  await annotate(own);
  const decisions = `${own.path}.ann.decisions.jsonl`;
  writeFileSync(decisions, readFileSync(decisions, 'utf8').replace(/.*"dated".*\n/, ''));
  own.setDate('2019-05-20');
  comment(await own.open(), 'Why?');
  const note = await own.open();
  expect([values(note), problems(note).length]).toEqual([AS_SAVED, 2]);
  note.edit(problems(note)[1].fixes()[1].edit);
  note.edit(problems(note)[0].fixes()[0].edit);
  expect([values(note), problems(await own.open())]).toEqual([['2019-05-19', ...AFTER_NEW_DATE.slice(1)], []]);
});

test("the undo history holds no date, and still outlasts the note's closing", async () => {
  const own = project();
  const history = scratch();
  const open = () =>
    new OpenNote({ path: own.path }, parseSettings({ annotator: 'ann' }), scriptedModel(NOTE), undefined, history);
  const first = open();
  await first.settled();
  await keyboard(first)('enter', 'enter');
  first.close();
  expect(Object.values(snapshot(history))).toEqual([expect.not.stringContaining('2019-')]);
  own.setDate('2019-05-20');
  const second = open();
  expect([second.undo(), values(second)[0], problems(second).length]).toEqual([true, '2019-05-19?', 1]);
});

test("a header that nobody confirmed never overrides the table's date, and their difference is a problem", async () => {
  const { open } = project('Date of service: 2/1/2019\nA {cough|B} {today|DATE}.');
  const note = await open();
  const rivals = () => problems(note, 'two-dates').map(({ message }) => message);
  expect([values(note), rivals()]).toEqual([
    ['2019-02-01?', '2019-03-10?'],
    [expect.stringMatching(/whose date is used/)],
  ]);
  await keyboard(note)('enter');
  expect([values(note), rivals()]).toEqual([['2019-02-01', '2019-02-01?'], [expect.stringMatching(/is not used/)]]);
  note.undo();
  note.edit({ op: 'reject', keys: [note.view.entities[0].key] });
  expect([values(note), rivals()]).toEqual([['2019-03-10?'], []]);
});

test('a table that has the day first is a problem for each date that could be either', async () => {
  const own = project('A {scan|B} on {03/04/2019|DATE}.');
  own.setDate('25/04/2019');
  const note = await own.open();
  await keyboard(note)('enter');
  expect([values(note), problems(note, 'date-order').length]).toEqual([['undefined?'], 1]);
  expect(cli('timeline', own.folder).stderr).toMatch(/either order.*Set dateOrder/);
});

test.each(['anafora', 'brat'])(
  '%s is not exported without its dates while the rules cannot be read',
  async (format) => {
    const [own, out] = [project(), scratch()];
    await annotate(own);
    const run = () => cli('export', own.folder, '--annotator', 'ann', '--out', out, '--format', format);
    run();
    const table = readFileSync(join(out, 'notes.csv'), 'utf8');
    own.setRules({ dateorder: 'day-first' });
    expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('dateorder') });
    expect([table, readFileSync(join(out, 'notes.csv'), 'utf8')]).toEqual([
      expect.stringContaining('2019-03-10'),
      table,
    ]);
    expect(Object.keys(snapshot(out)).join()).toMatch(/\.(xml|ann)/);
  },
);
