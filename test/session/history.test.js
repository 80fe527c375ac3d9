// Undo after a reload of the window, which starts the server afresh.
import { expect, test } from 'vitest';
import { parseSettings } from '../../server/project/settings';
import { OpenNote } from '../../server/editor/session/openNote';
import { makeTask, put, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, keyOf, scriptedModel, shown } from '../support/notes';
import { entity, makeProject, schemaXml } from '../support/projects';

const NOTE = 'In {May|DATE #d} a {scan|B in:d}. She has {pain|O}.';

function opener(path) {
  const history = scratch();
  const open = async () => {
    const note = new OpenNote({ path }, parseSettings({ annotator: 'ann' }), scriptedModel(NOTE), undefined, history);
    await note.settled();
    return note;
  };
  return { open, history };
}

test('undo and redo go on where they were, and the kept steps hold no words', async () => {
  const { open, history } = opener(makeTask(scratch(), 'note', NOTE));
  const first = await open();
  const start = shown(first);
  await keyboard(first)('enter', 'x', 'shift+k', 'x');
  const end = shown(first);
  first.undo();
  first.close();
  expect(Object.values(snapshot(history))).toEqual([expect.not.stringMatching(/May|scan|pain/)]);

  const second = await open();
  second.redo();
  expect([shown(second), shown(await open())]).toEqual([end, end]);
  await keyboard(second)('u', 'u', 'u');
  expect([shown(second), shown(await open()), second.undo()]).toEqual([start, start, false]);
});

test('steps from before someone else saved the note are not offered', async () => {
  const path = makeTask(scratch(), 'note', NOTE);
  const { open } = opener(path);
  const first = await open();
  await keyboard(first)('enter');
  first.close();
  put(`${path}.Temporal-Relation.ann.inprogress.xml`, xmlOf(NOTE, 'note', 'ann'));
  expect((await open()).undo()).toBe(false);
});

test('what a person typed is not kept outside the project', async () => {
  const folder = makeProject('<schema name="Own"><file>own.xml</file></schema>', {
    'own.xml': schemaXml(entity('EVENT', '<property type="Remark" input="text"/>')),
  });
  const { open, history } = opener(makeTask(folder, 'note', NOTE));
  const note = await open();
  for (const value of ['Mrs Doe', ''])
    note.edit({ op: 'setProperty', key: keyOf(note, 'scan'), name: 'Remark', value });
  note.close();
  expect(JSON.stringify(snapshot(history))).not.toContain('Doe');
});

test('a date is not kept either, and still comes back with its step', async () => {
  const { open, history } = opener(makeTask(scratch(), 'note', NOTE));
  const first = await open();
  await keyboard(first)('1', 'shift+t', '>2014-05', 'enter');
  first.close();
  expect(JSON.stringify(snapshot(history))).not.toMatch(/2014-05/);
  const second = await open();
  second.undo();
  expect(shown(second).slice(0, 2)).toEqual(['May 2014-05', '?scan B?']);
});

test('nor is a date that came unconfirmed from a pre-annotation', async () => {
  const path = makeTask(scratch(), 'note', NOTE);
  const copied = xmlOf(NOTE, 'note', 'preannotation').replace('</Class>', '</Class><Value>2014-05</Value>');
  put(`${path}.Temporal-Relation.ann.inprogress.xml`, copied);
  const { open, history } = opener(path);
  const first = await open();
  const start = shown(first);
  await keyboard(first)('2', 'o');
  first.close();
  expect(JSON.stringify(snapshot(history))).not.toMatch(/2014-05/);
  const second = await open();
  expect([start[0], second.undo(), shown(second)]).toEqual([expect.stringContaining('2014-05?'), true, start]);
});
