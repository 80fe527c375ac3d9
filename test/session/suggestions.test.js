import { expect, test, vi } from 'vitest';
import { LookAhead } from '../../server/editor/lsp/lookAhead';
import { parseSettings } from '../../server/project/settings';
import { Reviewer } from '../../server/editor/review/reviewer';
import { OpenNote } from '../../server/editor/session/openNote';
import { Project } from '../../server/project/project';
import { makeTask, scratch, snapshot } from '../support/files';
import { openNote, scriptedModel, shown } from '../support/notes';

const MARKUP = 'She had a {scan|B}. '.repeat(400);
const settings = parseSettings({ annotator: 'ann' });

function watchedModel() {
  const model = scriptedModel(MARKUP);
  const tag = async (text, { within = { start: 0, end: Infinity }, signal }) => {
    signal.throwIfAborted();
    const { mentions } = await model.tag();
    return {
      mentions: mentions.filter(({ span: [{ start }] }) => start >= within.start && start < within.end),
      nearMisses: [],
    };
  };
  return { ...model, tag: vi.fn(tag) };
}

test('the text in view is scored first', async () => {
  const seen = [];
  const note = new OpenNote({ path: makeTask(scratch(), 'note', MARKUP) }, settings, watchedModel(), () =>
    queueMicrotask(() => seen.push([note.view.entities.length, note.view.entities[0]?.span[0].start, note.waiting])),
  );
  note.lookAt(3200);
  await note.settled();
  expect(seen.filter(([count]) => count > 0)).toEqual([
    [37, 3210, true],
    [150, 3210, true],
    [400, 10, false],
  ]);
});

test('closing a note drops its work', async () => {
  const model = watchedModel();
  const note = new OpenNote({ path: makeTask(scratch(), 'note', MARKUP) }, settings, model);
  model.relate = async () => void note.close();
  await note.settled();
  expect(model.tag.mock.calls[0][1].signal.aborted).toBe(true);
  expect(model.tag.mock.calls.map(([, { within }]) => within)).not.toContain(undefined);
});

test('the next note is scored ahead, in the background and without a trace on disk', async () => {
  const [folder, model] = [scratch(), watchedModel()];
  const [, current] = ['a', 'b', 'c'].map((name) => makeTask(folder, name, `Note ${name}.`));
  const before = snapshot(folder);
  await new LookAhead(
    async () => Project.open([folder]),
    () => model,
  ).prepareAfter(await openNote(current, scriptedModel('')), settings);
  await vi.waitFor(() => expect(model.tag).toHaveBeenCalled(), 5000);
  expect(model.tag.mock.calls).toEqual([['Note c.', expect.objectContaining({ background: true })]]);
  expect(snapshot(folder)).toEqual(before);
});

test('Enter confirms what was on screen, and what came just before it stays undecided', async () => {
  const path = makeTask(scratch(), 'note', 'In {May|DATE} a {scan|B}.');
  const models = [scriptedModel('In {May|DATE} a {scan|B}.'), scriptedModel('In {May|DATE #d} a {scan|A in:d}.')];
  const model = { ...models[0], relate: () => models[0].relate() };
  const note = await openNote(path, model);
  const onScreen = note.revision.number;
  models.shift();
  note.restartSuggestions();
  await note.settled();

  const reviewer = new Reviewer(note, {});
  expect(await reviewer.act({ name: 'acceptSentence' }, onScreen)).toMatch(/stays open for 1 suggestion that came/);
  expect([shown(note), note.view.reviewed]).toEqual([['May', 'scan B', '?May ⊃ scan'], [false]]);
  await reviewer.act({ name: 'acceptSentence' });
  expect([shown(note), note.view.reviewed]).toEqual([['May', 'scan B', 'May ⊃ scan'], [true]]);
});

test("a model's failure is the revision's status, and the next edit tries again", async () => {
  const model = scriptedModel('A {scan|B} and a {cyst|B}.');
  const relate = vi.fn(model.relate).mockRejectedValueOnce(new Error('Out of memory'));
  const note = await openNote(makeTask(scratch(), 'note', 'A scan and a cyst.'), { ...model, relate });
  expect([note.revision.status, note.waiting]).toMatchObject([{ state: 'failed', message: 'Out of memory' }, false]);
  note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 2, end: 6 }] } });
  await note.settled();
  expect([note.revision.status.state, shown(note)]).toEqual(['ready', ['scan B?', '?cyst B?']]);
});
