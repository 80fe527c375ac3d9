// What the world does to an open note, and how the note gets over it.
import { readdirSync, readFileSync, renameSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parseEdit } from '../../server/core/editing/edits';
import { parseSettings } from '../../server/project/settings';
import { OpenNote } from '../../server/editor/session/openNote';
import { withFault } from '../support/faultyDisk';
import { makeTask, put, readAnnotations, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, keyOf, openNote, scriptedModel, shown, suggesting } from '../support/notes';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const OWN = 'Temporal-Relation.ann.inprogress';
const accept = (note, label) => note.edit({ op: 'accept', keys: [keyOf(note, label)] });
const confirmed = (note) => shown(note).filter((label) => label[0] !== '?');

test('what another program twice saves over is kept in a file that the annotator is told of, and Undo still brings it back', async () => {
  const { note, path } = await suggesting(NOTE);
  accept(note, 'pain');
  const old = readFileSync(`${path}.${OWN}.xml`, 'utf8');
  await keyboard(note)('enter');
  const [ours, newer] = [readFileSync(`${path}.${OWN}.xml`, 'utf8'), shown(note)];
  for (const copy of [old, `${old}\n`]) {
    put(`${path}.${OWN}.xml`, copy);
    note.refresh();
  }
  expect(note.takeNotices()).toEqual([expect.stringContaining(`kept as ${path}.${OWN}.xml.bak`)]);
  expect(readFileSync(`${path}.${OWN}.xml.bak`, 'utf8')).toBe(ours);
  note.undo();
  expect(shown(note)).toEqual(newer);
});

test.each([
  ['deletes the XML', `${OWN}.xml`, rmSync],
  ['cuts the XML short', `${OWN}.xml`, (path) => truncateSync(path, 99)],
  ['deletes the decisions', 'ann.decisions.jsonl', rmSync],
])('when it %s just before the note is closed, that is kept too', async (_, suffix, damage) => {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  const ours = readFileSync(`${path}.${suffix}`, 'utf8');
  damage(`${path}.${suffix}`);
  note.close();
  expect(readFileSync(`${path}.${suffix}.bak`, 'utf8')).toBe(ours);
});

test.each([
  ['empties the XML', `${OWN}.xml`, (path) => truncateSync(path, 0)],
  ['takes every annotation out of the XML', `${OWN}.xml`, (path) => put(path, xmlOf('', 'note', 'ann'))],
  ['deletes the XML', `${OWN}.xml`, rmSync],
  ['empties the decisions', 'ann.decisions.jsonl', (path) => truncateSync(path, 0)],
])('when it %s, Undo brings the work back as the notice says', async (_, suffix, damage) => {
  const { note, path, reopen } = await suggesting(NOTE);
  const press = keyboard(note);
  await press('enter');
  const ours = [shown(note), note.view.reviewed];
  damage(`${path}.${suffix}`);
  note.refresh();
  expect(note.takeNotices()).toEqual([expect.stringMatching(/and Undo brings it back/)]);
  await press('u');
  const again = await reopen();
  expect([note.lock, shown(again), again.view.reviewed]).toEqual([undefined, ...ours]);
});

test('a copy that the disk has no room for is made once it has', async () => {
  const { note, path } = await suggesting(NOTE);
  accept(note, 'pain');
  rmSync(`${path}.${OWN}.xml`);
  await withFault({ kind: 'full', at: 1 }, () => note.refresh());
  note.refresh();
  expect(note.takeNotices()).toEqual([expect.stringMatching(/the disk is full/), expect.stringMatching(/is kept as/)]);
  expect(readAnnotations(`${path}.${OWN}.xml.bak`).entities).toHaveLength(1);
});

test('a save that only adds leaves no copy', async () => {
  const { note, path, reopen } = await suggesting(NOTE);
  accept(note, 'pain');
  await keyboard(await reopen())('enter');
  note.refresh();
  expect([note.takeNotices(), readdirSync(dirname(path)).length]).toEqual([[], 3]);
});

test('a folder that was away for a moment costs neither an edit nor the history', async () => {
  const { note, path } = await suggesting(NOTE);
  accept(note, 'pain');
  renameSync(dirname(path), `${dirname(path)}-away`);
  note.refresh();
  expect(note.lock.message).toMatch(/cannot be reached/);
  renameSync(`${dirname(path)}-away`, dirname(path));
  accept(note, 'May');
  expect(confirmed(note)).toEqual(['May', 'pain O']);
  while (note.undo());
  expect(readdirSync(dirname(path))).toEqual(['note']);
});

test.each([
  ['its folder was missing', (path) => ({ path })],
  ['it had not been saved', (path) => ({ text: 'Some pain.', futurePath: path })],
])('a note that was opened while %s unlocks by itself', async (_, source) => {
  const path = join(scratch(), 'later', 'note.txt');
  const note = new OpenNote(source(path), parseSettings({ annotator: 'ann' }), scriptedModel(''));
  expect(note.lock).toBeDefined();
  put(path, 'Some pain.');
  await vi.waitUntil(() => note.refresh());
  expect(note.lock).toBeUndefined();
});

test("a name that differs from a colleague's only in case is refused", async () => {
  const { note, path } = await suggesting(NOTE, { files: { [OWN]: NOTE }, settings: { annotator: 'Ann' } });
  const before = snapshot(dirname(path));
  expect(() => note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 0, end: 2 }] } })).toThrow(
    /differs only in case.*set chronolens.annotator to ann/,
  );
  expect(snapshot(dirname(path))).toEqual(before);
});

test('an Anafora name in another letter case is read, and saved to', async () => {
  const path = makeTask(scratch(), 'note', NOTE);
  const odd = put(join(dirname(path), 'NOTE.temporal-relation.ann.InProgress.XML'), xmlOf(NOTE, 'note', 'ann'));
  const note = await openNote(path, scriptedModel(NOTE));
  note.edit({ op: 'delete', key: keyOf(note, 'pain') });
  expect([readAnnotations(odd).entities.length, readdirSync(dirname(path)).length]).toEqual([3, 3]);
});

test('a file that a crash left saying "completed" is mended by the next save', async () => {
  const path = makeTask(scratch(), 'note', NOTE);
  put(`${path}.${OWN}.xml`, xmlOf(NOTE, 'note', 'ann').replace('in-progress', 'completed'));
  const note = await openNote(path, scriptedModel(NOTE));
  note.edit({ op: 'delete', key: keyOf(note, 'pain') });
  expect(readFileSync(`${path}.${OWN}.xml`, 'utf8')).toContain('<progress>in-progress<');
});

test.each([
  [{ op: 'accept', keys: [], reviewed: { start: { line: 0 }, end: { line: 1 } } }],
  [{ op: 'accept', keys: [], reviewed: { start: 5, end: 9999 } }],
  [{ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 0.5, end: 2 }] } }],
  [{ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: null, end: 2 }] } }],
  [{ op: 'repair', action: 'renumbr', id: '1@e@note@ann' }],
  [null],
])('%j is refused as an edit', async (edit) => {
  const { note, path } = await suggesting(NOTE);
  expect(() => note.edit(parseEdit(edit))).toThrow(/not an edit|must cover some text/);
  expect(readdirSync(dirname(path))).toEqual(['note']);
});
