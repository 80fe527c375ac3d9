// What an annotator may see of others, says to them, and hears from them.
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { listRemarks } from '../../server/project/team/remarks';
import { parseSettings } from '../../server/project/settings';
import { Project } from '../../server/project/project';
import { OpenNote } from '../../server/editor/session/openNote';
import { beside, completedByTwo, goldOf, judging, RELATION, rulesOf } from '../support/adjudication';
import { arcView, drawingOf } from '../support/arcs';
import { makeTask, put, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, keyOf, openNote, scriptedModel, shown } from '../support/notes';

const NOTE = 'In {May|DATE #m} a {scan|B in:m} showed a large {mass|B}. She has {pain|O} and fever.';
const model = scriptedModel(NOTE);
const showOthers = { action: { name: 'showAnnotationsOf' } };
const withBob = () => makeTask(scratch(), 'note', NOTE, { [`${RELATION}.bob.completed`]: NOTE });

describe('blind', () => {
  test('no review is blind after suggestions were shown', async () => {
    const path = withBob();
    const note = await openNote(path, model);
    await keyboard(note)('enter');
    note.configure(parseSettings({ annotator: 'ann', blind: true }));
    await keyboard(note)('enter');
    note.edit({ op: 'accept', keys: [], reviewed: note.context.sentences[0] });
    expect((await openNote(path, model)).work.decisions.reviewed.map(({ blind }) => blind)).toEqual([false, false]);
  });

  test("nobody else's answers can be opened, and those on show are put away", async () => {
    const note = await openNote(withBob(), model);
    const view = arcView(note);
    await view.send(showOthers, { answer: 1 });
    expect(note.annotator).toBe('bob');
    note.configure(parseSettings({ annotator: 'ann', blind: true }));
    expect([note.annotator, shown(note)]).toEqual(['ann', []]);
    for (const action of [showOthers.action, { name: 'adjudicate' }, { name: 'visit', annotator: 'bob' }]) {
      await view.send({ action, at: { sentence: 0 } });
      expect(view.state.complaint.message).toContain('in blind mode');
    }
    note.open({ viewing: 'bob' });
    expect(shown(note)).toEqual([]);
  });

  test('blindShare locks it on, also for a note that is open, until two have completed the note', async () => {
    const path = withBob();
    const note = await openNote(path, model);
    put(rulesOf(path), '{"blindShare": 1}');
    note.refresh();
    const view = arcView(note);
    expect(view.state.drawing).toMatchObject({ blind: true, blindByRule: true, items: [] });
    await view.send(showOthers);
    expect(view.state.complaint.message).toContain('annotated blind');
    await view.type('enter', 'enter', 'shift+c');
    expect(note.work.decisions.reviewed.map(({ blind }) => blind)).toEqual([false, false]);
    expect((await judging(path)).note.view.disputes.size).toBe(5);
  });
});

describe('questions and comments', () => {
  const ask = (view, text) => view.send({ key: 'shift+q' }, { answer: text });

  test('one is kept with its item, follows it, and can be changed, removed and undone', async () => {
    const path = withBob();
    const note = await openNote(path, model);
    const view = arcView(note);
    await view.type('3');
    await ask(view, 'Is it "large"?');
    await view.type(',');
    const remark = {
      id: expect.any(String),
      answers: [],
      mayAnswer: false,
      by: 'ann',
      text: 'Is it "large"?',
      sentence: 0,
      key: keyOf(note, 'large mass'),
    };
    expect(drawingOf(await openNote(path, model)).remarks).toEqual([remark]);
    await view.type('shift+q');
    expect(view.state.choosing.typed).toBe(remark.text);
    await view.send({ answer: ' ' });
    expect(view.state.drawing.remarks).toEqual([]);
    await view.type('u');
    expect(view.state.drawing.remarks).toEqual([remark]);
  });

  test('the adjudicator and the lead see them, and someone who is blind sees only their own', async () => {
    const path = completedByTwo(NOTE, NOTE);
    for (const annotator of ['ann', 'bob']) {
      const note = await openNote(path, model, { annotator });
      note.reopen();
      const about = annotator === 'ann' ? keyOf(note, 'May ⊃') : undefined;
      note.edit({ op: 'remark', sentence: note.context.sentences[0], about, text: `asks ${annotator}` });
      note.complete();
    }
    const { view } = await judging(path);
    expect(view.state.drawing.remarks.map(({ text }) => text)).toEqual(['asks ann', 'asks bob']);
    await view.type('shift+f8');
    expect(view.focus).toBe('May > scan');
    const list = async (settings) =>
      (await listRemarks(Project.open([dirname(path)]), { name: 'ann', isBlind: settings.blind })).remarks;
    expect((await list({})).map(({ by, words }) => `${by}: ${words}`)).toEqual([
      'bob: In May a scan showed a large mass.',
      'ann: May → scan',
    ]);
    expect((await list({ blind: true })).map(({ by }) => by)).toEqual(['ann']);
  });

  test("they stay out of the editor's own storage", async () => {
    const [path, history] = [withBob(), scratch()];
    const open = () => new OpenNote({ path }, parseSettings({ annotator: 'ann' }), model, vi.fn(), history);
    const note = open();
    await note.settled();
    note.edit({ op: 'remark', sentence: note.context.sentences[0], text: 'zebrafish' });
    await keyboard(note)('enter');
    note.close();
    expect(Object.values(snapshot(history)).map((content) => content.includes('zebrafish'))).toEqual([false]);
    const again = open();
    expect([again.undo(), again.work.decisions.remarks.length, again.undo()]).toEqual([true, 1, false]);
  });
});

describe('when the entity pass changes after the relation pass began', () => {
  const ENTITY = 'Temporal-Entity';
  const ENTITIES = NOTE.replace(' in:m', '');
  const CHANGED = 'In {May|DATE} {a scan|B} showed a large mass. She has {pain|BO} and {fever|O}.';

  async function begun() {
    const path = makeTask(scratch(), 'note', NOTE, { [`${ENTITY}.gold.completed`]: ENTITIES });
    const note = await openNote(path, model);
    await keyboard(note)('enter', 'enter');
    expect(drawingOf(note).notice).toBeUndefined();
    put(goldOf(path, ENTITY), xmlOf(CHANGED, 'note', 'gold'));
    note.refresh();
    await note.settled();
    return { path, note, view: arcView(note) };
  }
  const confirmed = (note) => shown(note).filter((item) => !item.startsWith('?'));

  test('I am told, now and after reopening, and can take the change with my links', async () => {
    const { path, note, view } = await begun();
    await view.type('j', 'b');
    for (const each of [note, await openNote(path, model)])
      expect(drawingOf(each).notice.message).toContain('4 entities differ');
    await view.send({ action: { name: 'takeEntityPass' } }, { answer: 0 });
    expect(confirmed(note)).toEqual(['May', 'a scan B', 'May ⊃ a scan', 'pain B/O', 'fever O']);
    expect(note.view.reviewed).toEqual([true, false]);
    for (const each of [note, await openNote(path, model)]) expect(drawingOf(each).notice).toBeUndefined();
    await view.type('u');
    expect(drawingOf(note).notice).toBeDefined();
  });

  test('or keep my own, and am not asked again', async () => {
    const { path, note, view } = await begun();
    const before = readFileSync(beside(path, `${RELATION}.ann.inprogress`), 'utf8');
    await view.send({ action: { name: 'takeEntityPass' } }, { answer: 1 });
    expect(readFileSync(beside(path, `${RELATION}.ann.inprogress`), 'utf8')).toBe(before);
    for (const each of [note, await openNote(path, model)]) expect(drawingOf(each).notice).toBeUndefined();
  });

  test('an entity pass that is only reopened removes nothing', async () => {
    const { path, note } = await begun();
    rmSync(goldOf(path, ENTITY));
    note.refresh();
    expect(drawingOf(note).notice).toBeUndefined();
  });
});

test('taking another name is no failure, although the item in focus goes', async () => {
  const note = await openNote(withBob(), model, { annotator: 'bob' });
  const view = arcView(note, async () => !note.configure(parseSettings({ annotator: 'ann', blind: true })));
  await view.send({ action: { name: 'chooseName' } });
  expect([view.state.drawing.annotator, view.state.complaint]).toEqual(['ann', undefined]);
});

test("a guideline's file is found from the project's root", async () => {
  const path = withBob();
  put(rulesOf(path), '{"guideline": "guide.md"}');
  expect((await openNote(path, model)).guideline).toBe(join(dirname(rulesOf(path)), 'guide.md'));
});
