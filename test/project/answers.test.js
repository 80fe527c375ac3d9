// Questions get answers.
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Project } from '../../server/project/project';
import { listRemarks } from '../../server/project/team/remarks';
import { arcView, drawingOf } from '../support/arcs';
import { cli, makeTask, put, scratch } from '../support/files';
import { startServer } from '../support/lspClient';
import { openNote, scriptedModel } from '../support/notes';
import { listCorpus } from '../support/projects';

const NOTE = 'A large {mass|B}. She has {pain|O}.';
const open = (path, annotator) => openNote(path, scriptedModel(NOTE), { annotator });
const listFor = async (folder, name) => (await listRemarks(Project.open([folder]), { name })).remarks;
const answersIn = (note) => drawingOf(note).remarks.flatMap(({ answers }) => answers);

async function asked(rules = '{}') {
  const folder = scratch();
  put(join(folder, 'chronolens.json'), rules);
  const path = makeTask(folder, 'note', NOTE);
  const note = await open(path, 'ann');
  const view = arcView(note);
  note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 8, end: 12 }] } });
  await view.send({ place: { sentence: 0, key: 'EVENT@8,12' } }, { key: 'shift+q' }, { answer: 'With "large"?' });
  return { folder, path, note, view };
}

async function answerAs(name, { folder, path }, ...answers) {
  const [{ by, id }] = await listFor(folder, name);
  const view = arcView(await open(path, name));
  await view.send({ action: { name: 'answerTo', by, id } }, ...answers.map((answer) => ({ answer })));
  return view;
}

test("a lead answers in the asker's work, takes no annotator's place, and the asker's open note shows it", async () => {
  const { folder, path, note } = await asked();
  const lead = arcView(await open(path, 'lead'));
  await lead.send({ action: { name: 'visit', annotator: 'ann', key: 'EVENT@8,12' } }, { key: 'shift+q' });
  expect(lead.state.choosing.title).toBe('ann asks, on “mass”: With "large"?');
  await lead.send({ answer: 'The head word alone.' });
  const { view } = note;
  expect(note.refresh()).toBe(false);
  expect([note.view === view, answersIn(note)]).toMatchObject([false, [{ by: 'lead', text: 'The head word alone.' }]]);
  expect(readdirSync(dirname(path)).filter((name) => name.includes('lead'))).toEqual([]);
  expect([listCorpus([folder], '', 'bob')[0].hasRoom, Project.open([folder]).passedOver]).toEqual([true, []]);
  expect(cli('adjudicate', folder, '--annotator', 'lead').stdout).toContain('lead answers: The head word alone.');
});

test('an answer follows its question, says when that was reworded, and is changed only by who gave it', async () => {
  const study = await asked();
  await answerAs('lead', study, 'No.');
  await answerAs('bob', study, 'Yes.');
  await study.view.type(',');
  await study.view.send({ key: 'shift+q' }, { answer: 'And "A"?' });
  await answerAs('lead', study, 'Neither.');
  expect(answersIn(study.note)).toMatchObject([
    { by: 'bob', text: 'Yes.', isOutdated: true },
    { by: 'lead', text: 'Neither.', isOutdated: false },
  ]);
  await answerAs('bob', study, ' ');
  expect(answersIn(study.note).map(({ by }) => by)).toEqual(['lead']);
});

test('on a blind note with room, a question is read only by someone who gives up annotating it blind', async () => {
  const study = await asked('{ "blindShare": 1 }');
  expect(await listFor(study.folder, 'lead')).toMatchObject([{ by: 'ann', hidden: 'sealed', text: '', words: '' }]);
  const declined = await answerAs('bob', study, 0);
  expect([declined.state.choosing, declined.state.drawing.notice]).toEqual([undefined, undefined]);
  const { drawing } = (await answerAs('lead', study, 1, 'The head word alone.')).state;
  expect([drawing.items, drawing.notice.message]).toEqual([[], expect.stringContaining('does not count as blind')]);
  expect([answersIn(study.note).map(({ text }) => text), study.note.countsAsBlind]).toEqual([
    ['The head word alone.'],
    true,
  ]);
  expect(JSON.stringify(await listFor(study.folder, 'bob'))).not.toMatch(/large|head word|mass/);
});

test('its other annotator cannot read it at all, and then the lead can without more ado', async () => {
  const study = await asked('{ "blindShare": 1 }');
  const [{ by, id }] = await listFor(study.folder, 'ann');
  const bob = arcView(await open(study.path, 'bob'));
  await bob.type('enter');
  await bob.send({ action: { name: 'answerTo', by, id } });
  expect([await listFor(study.folder, 'bob'), bob.state.complaint.message]).toEqual([
    [],
    expect.stringContaining('hidden'),
  ]);
  expect(await listFor(study.folder, 'lead')).toMatchObject([{ hidden: 'work', text: 'With "large"?' }]);
});

test('a damaged file of answers is named, is not written over, and stops no annotating', async () => {
  const study = await asked();
  const [{ by, id }] = await listFor(study.folder, 'lead');
  put(`${study.path}.ann.answers.jsonl`, '{"format":"chronolens-answers","version":2}');
  const { unread } = await listRemarks(Project.open([study.folder]), { name: 'lead' });
  expect(unread).toEqual([expect.stringMatching(/later Chronolens.*note\.ann\.answers\.jsonl/)]);
  const lead = arcView(await open(study.path, 'lead'));
  await lead.send({ action: { name: 'answerTo', by, id } });
  expect(lead.state.complaint.message).toContain('later Chronolens');
  await study.view.type('enter');
  expect(study.note.view.reviewed).toEqual([true, false]);
});

test('the asker is told once, with the note closed, in blind mode, and without its words', async () => {
  const [study, historyFolder] = [await asked(), scratch()];
  const start = async () => {
    const settings = { annotator: 'ann', blind: true };
    const server = await startServer({ root: study.folder, settings, options: { historyFolder } });
    onTestFinished(() => server.child.kill());
    return server;
  };
  const first = await start();
  await answerAs('lead', study, 'zebrafish');
  await vi.waitFor(() => expect(first.messages).toEqual(['lead has answered your question on note.']), 30_000);
  const document = await first.open(study.path);
  await vi.waitFor(
    () => expect(document.problems().map(({ message }) => message)).toContain('ann: With "large"?\nlead: zebrafish'),
    30_000,
  );
  first.child.kill();

  await answerAs('bob', study, 'Ask the lead.');
  const second = await start();
  await vi.waitFor(() => expect(second.messages).toEqual(['bob has answered your question on note.']), 30_000);
});
