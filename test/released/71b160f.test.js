// What the second release stored opens whole.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LearningFiles } from '../../server/project/learning/learningFiles';
import { Project } from '../../server/project/project';
import { disputes, goldOf } from '../support/adjudication';
import { arcView, drawingOf } from '../support/arcs';
import { cli, readAnnotations, scratch, snapshot } from '../support/files';
import { keyboard, openNote, scriptedModel, shown } from '../support/notes';

const NOTE =
  'In {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. He had no {fever|O neg} or {pain|O neg}. She will have a {biopsy|A in:j} in {July|DATE #j}.';
const FIRST_SENTENCE = ['May 2019-05', 'scan B', 'May ⊃ scan', 'mass B neg', 'scan ⊃ mass'];

function workspace() {
  const folder = scratch();
  cpSync('test/released/71b160f/notes', folder, { recursive: true });
  for (const name of ['models', 'live'])
    cpSync(`test/released/71b160f/${name}`, join(folder, '.chronolens', name), { recursive: true });
  return { folder, open: (name, annotator) => openNote(join(folder, name, name), scriptedModel(NOTE), { annotator }) };
}

test('its rules, table, export marker and fresh start are read', () => {
  const { folder } = workspace();
  const { notes, problems, passedOver } = Project.open([folder]);
  expect(notes.map(({ label, patient, dating }) => [label, patient, dating.order, dating.tableDate])).toEqual([
    ['disputed', '007', 'day-first', '2019-06-03'],
    ['half', '007', 'day-first', '2019-06-02'],
  ]);
  expect([problems, passedOver]).toEqual([[], [{ name: 'half', reason: expect.stringMatching(/exported copies/) }]]);
  expect(new Date(new LearningFiles(folder, 'ann').startedAfreshAt()).getUTCFullYear()).toBe(2026);
});

test('work opens with its reviews, rejection, dates and question, and opening writes nothing', async () => {
  const { folder, open } = workspace();
  const before = snapshot(folder);
  const half = await open('half', 'ann');
  expect([shown(half), half.view.reviewed]).toEqual([
    [...FIRST_SENTENCE, 'fever O neg', '?biopsy A?', '?July 2019-07?', '?July ⊃ biopsy'],
    [true, true, false],
  ]);
  expect(drawingOf(half).remarks).toMatchObject([{ text: 'Is it planned?', key: 'EVENT@71,77' }]);
  await open('disputed', 'judge');
  expect(snapshot(folder)).toEqual(before);
});

test('its question can be answered, and keeps the answer when its file is saved anew', async () => {
  const { open } = workspace();
  const [{ by, id }] = drawingOf(await open('half', 'ann')).remarks;
  await arcView(await open('half', 'lead')).send({ action: { name: 'answerTo', by, id } }, { answer: 'Yes.' });
  await keyboard(await open('half', 'ann'))('1', ',');
  expect(drawingOf(await open('half', 'ann')).remarks).toMatchObject([
    { key: 'EVENT@69,77', answers: [{ by: 'lead', text: 'Yes.' }] },
  ]);
});

test('an adjudication goes on where it was, to gold', async () => {
  const { folder, open } = workspace();
  const note = await open('disputed', 'judge');
  expect([shown(note).slice(0, 6), disputes(note)]).toEqual([
    [...FIRST_SENTENCE, 'fever B neg'],
    ['event “pain” | nothing'],
  ]);
  expect(cli('check', join(folder, 'disputed')).stdout).toBe('');
  await arcView(note).type('n', 'z', 'shift+c');
  const { entities, links } = readAnnotations(goldOf(join(folder, 'disputed', 'disputed')));
  expect([entities.length, links.length]).toEqual([7, 3]);
});

test('the active model is found, listed and gives what it gave', () => {
  const { folder } = workspace();
  expect(cli('models', folder).stdout).toMatch(/^\* v1 .*corrected notes/);
  const { stdout } = cli('predict', join(folder, 'half', 'half'), '--raw', '--device', 'cpu');
  expect(
    stdout
      .replace(/ +(\d+% +)?/g, ' ')
      .trim()
      .split('\n ')
      .slice(1),
  ).toEqual([
    'TIMEX3 3,6 May DATE',
    'EVENT 9,13 scan AFTER',
    'EVENT 14,20 showed OVERLAP NEG',
    'EVENT 24,28 mass OVERLAP NEG',
    'EVENT 40,45 fever OVERLAP NEG',
    'EVENT 49,53 pain OVERLAP NEG',
    'TIMEX3 81,85 July DATE',
    'TLINK May CONTAINS scan',
    'TLINK showed CONTAINS scan',
    'TLINK showed CONTAINS mass',
    'TLINK fever CONTAINS pain',
  ]);
});
