// The one rule of blindness, and that each way to other people's answers follows it.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { OpenNote } from '../../server/editor/session/openNote';
import { PersonalMarks } from '../../server/editor/session/personalMarks';
import { conditionOf } from '../../server/project/agreement/condition';
import { Project } from '../../server/project/project';
import { parseSettings } from '../../server/project/settings';
import { arcView, drawingOf } from '../support/arcs';
import { makeTask, put, scratch, snapshot } from '../support/files';
import { startServer } from '../support/lspClient';
import { exportWork } from '../support/projects';
import { keyboard, openNote, scriptedModel, shown } from '../support/notes';

const NOTE = 'On {May 2, 2019|DATE #d} a {scan|B in:d}. She has {pain|O}.';
const BLIND = '{ "blindShare": 1 }';
const MISSPELT = '{ "blindshare": 1 }';

/** The notes are one patient's. A file is such as `bob.completed`, in the relation pass unless it names another. */
function study(rules, notes) {
  const folder = scratch();
  put(join(folder, 'chronolens.json'), rules);
  put(join(folder, 'notes.csv'), ['note,patient', ...Object.keys(notes).map((name) => `${name},p1`)].join('\n'));
  const fullName = (file) => (file.startsWith('Entity') ? `Temporal-${file}` : `Temporal-Relation.${file}`);
  for (const [name, files] of Object.entries(notes))
    makeTask(folder, name, NOTE, Object.fromEntries(files.map((file) => [fullName(file), NOTE])));
  return { folder, path: join(folder, 'a', 'a') };
}

const DONE = ['bob.completed', 'cy.completed', 'gold.completed'];
const ALL = 'suggestions work examples questions';

test.each([
  ['no blind share', '{}', { a: ['bob.inprogress'] }, ALL],
  ['a note that has room for her', BLIND, { a: ['bob.completed'] }, ''],
  ['a note that two others are annotating', BLIND, { a: ['bob.completed', 'cy.inprogress'] }, 'questions'],
  ['a note that she alone has completed', BLIND, { a: ['ann.completed', 'bob.inprogress'] }, ''],
  ['a note that both have completed', BLIND, { a: ['ann.completed', 'bob.completed'] }, 'work examples questions'],
  ["others' finished note", BLIND, { a: DONE }, 'work questions'],
  ['the same, which she has begun too', BLIND, { a: [...DONE, 'ann.inprogress'] }, ''],
  ['the same, while she is in its entity pass', BLIND, { a: [...DONE, 'Entity.ann.inprogress'] }, ''],
  ["the same, while she is on the patient's next note", BLIND, { a: DONE, b: ['ann.inprogress'] }, ''],
  ['rules that cannot be read', MISSPELT, { a: [...DONE, 'ann.completed'] }, ''],
])('what Ann may see with %s, however the note was reached', (_, rules, notes, expected) => {
  const { folder, path } = study(rules, notes);
  for (const project of [Project.open([folder]), Project.ofNote(path)]) {
    const seen = (isBlind) =>
      ALL.split(' ').filter((what) => project.maySee({ name: 'ann', isBlind }, project.notes[0], what));
    expect([seen(false).join(' '), seen(true)]).toEqual([expected, []]);
  }
});

test("choosing a finished pass does not open a colleague's work in one that is not", () => {
  const { folder } = study(BLIND, { a: ['Entity.gold.completed', 'bob.completed'] });
  const project = Project.open([folder], { pass: 'Temporal-Entity' });
  const [note] = project.notes;
  const visible = note.files.filter((file) => project.maySee({ name: 'ann' }, note, 'work', file));
  expect(visible.map(({ annotator }) => annotator)).toEqual(['gold']);
});

test('rules that stop being readable put away suggestions and what is on show, say why, and stop no hand work', async () => {
  const { folder, path } = study('{}', { a: ['bob.completed'] });
  const [own, visiting] = [await openNote(path, scriptedModel(NOTE)), await openNote(path, scriptedModel(NOTE))];
  visiting.open({ viewing: 'bob' });
  put(join(folder, 'chronolens.json'), MISSPELT);
  for (const note of [own, visiting]) {
    note.refresh();
    expect([note.annotator, shown(note)]).toEqual(['ann', []]);
    expect(drawingOf(note).notice.message).toMatch(/hidden until this is corrected.*blindshare.*chronolens\.json/);
  }
  own.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 17, end: 21 }] } });
  expect(shown(own)).toEqual(['scan']);
  put(join(folder, 'chronolens.json'), '{}');
  own.refresh();
  await own.settled();
  expect(shown(own)).toContain('?pain O?');
});

test.each([BLIND, MISSPELT])('with %s, no request of the editor hands out answers', async (rules) => {
  const { folder, path } = study(rules, { a: ['bob.completed'], b: DONE });
  const settings = { annotator: 'ann', liveLearning: false };
  const { child, connection } = await startServer({ root: folder, settings, options: { views: true } });
  onTestFinished(() => child.kill());
  const offered = [];
  connection.onRequest('chronolens/pick', ({ choices }) => offered.push(...choices.map(({ label }) => label)) && 0);
  const uri = pathToFileURL(path).href;
  const ask = (name, params) =>
    connection.sendRequest(`chronolens/${name}`, { uri, ...params }).catch((error) => error.message);
  const historyPage = new Promise((resolve) =>
    connection.onNotification('chronolens/history', (page) => page.read === page.notes && resolve(page)),
  );
  const opened = await ask('openHistory');
  expect((await ask('openArcs')).items).toEqual([]);
  expect(
    JSON.stringify([opened.path ? await historyPage : opened, await ask('search', { words: 'scan' })]),
  ).not.toMatch(/scan/);
  await ask('act', { action: { name: 'tellPlace' } });
  await ask('arcAct', { action: { name: 'acceptSentence' }, revision: 1, at: { sentence: 0 } });
  const out = scratch();
  await ask('export', { path: folder, out });
  expect([offered, Object.keys(snapshot(out)).filter((name) => name.endsWith('.xml'))]).toEqual([
    [],
    rules === BLIND ? [join('a', 'a.Temporal-Relation.ann.inprogress.xml')] : [],
  ]);
});

test("a colleague's export holds only the notes whose answers may be seen, and names the others", async () => {
  const { folder } = study(BLIND, { a: ['bob.completed'], b: DONE });
  const { files, passedOver } = await exportWork(folder, 'bob', scratch(), 'utf-8', { viewer: { name: 'lead' } });
  expect(files).toEqual([expect.stringMatching(/b\.Temporal-Relation\.bob/)]);
  expect(passedOver).toEqual([expect.stringMatching(/^Skipped a\. .*annotated blind/)]);
});

describe('work counts as blind only for someone who was never shown the answers', () => {
  async function open(path, storage, blind) {
    const settings = parseSettings({ annotator: 'ann', blind });
    const note = new OpenNote({ path }, settings, scriptedModel(NOTE), vi.fn(), undefined, new PersonalMarks(storage));
    await note.settled();
    return note;
  }
  async function blindReviews(path, storage) {
    const note = await open(path, storage, true);
    await keyboard(note)('enter', 'enter');
    return [
      note.work.decisions.reviewed.map(({ blind }) => blind),
      conditionOf(note.work),
      drawingOf(note).notice?.message,
    ];
  }
  const ASSISTED = [[false, false], 'assisted', expect.stringContaining('does not count as blind')];

  test('a look without an edit is remembered by that editor alone, and writes nothing beside the note', async () => {
    const [mine, theirs] = [scratch(), scratch()];
    const [first, second] = [study('{}', { a: [] }), study('{}', { a: [] })];
    (await open(first.path, mine, false)).close();
    expect([readdirSync(join(first.folder, 'a')), Object.values(snapshot(mine))]).toEqual([['a'], ['']]);
    expect(await blindReviews(first.path, mine)).toEqual(ASSISTED);
    expect(await blindReviews(second.path, theirs)).toEqual([[true, true], 'blind', undefined]);
  });

  test('an edit after a look is remembered on any machine', async () => {
    const { path } = study('{}', { a: [] });
    (await open(path, scratch(), false)).edit({
      op: 'addEntity',
      entity: { type: 'EVENT', span: [{ start: 23, end: 26 }] },
    });
    expect(await blindReviews(path, scratch())).toEqual(ASSISTED);
  });

  test('blind reviews do not make blind what was then corrected with suggestions', async () => {
    const { path } = study('{}', { a: [] });
    await blindReviews(path, scratch());
    (await open(path, scratch(), false)).edit({
      op: 'addEntity',
      entity: { type: 'EVENT', span: [{ start: 23, end: 26 }] },
    });
    expect(conditionOf((await open(path, scratch(), true)).work)).toBe('assisted');
  });

  test("a look at a colleague's work counts too", async () => {
    const [{ path }, storage] = [study(BLIND, { a: ['bob.completed', 'cy.completed'] }), scratch()];
    await arcView(await open(path, storage, false)).send({ action: { name: 'visit', annotator: 'bob' } });
    expect((await blindReviews(path, storage)).slice(0, 2)).toEqual(ASSISTED.slice(0, 2));
  });
});
