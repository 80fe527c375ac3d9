// What a release stored opens whole in every later one.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isPending, reviewedSentences } from '../../server/core/editing/view';
import { cli, readAnnotations, scratch, snapshot } from '../support/files';
import { exportWork } from '../support/projects';
import { keyboard, openNote, scriptedModel, shown } from '../support/notes';

function workspace() {
  const folder = scratch();
  cpSync('test/released/f6f40e0/notes', folder, { recursive: true });
  cpSync('test/released/f6f40e0/models', join(folder, '.chronolens', 'models'), { recursive: true });
  return folder;
}

const NOTE =
  'In {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. He had no {fever|O neg} or {pain|O neg}. She will have a {biopsy|A in:j} in {July|DATE #j}.';
const HALF = ['?May', 'scan B?', 'mass B? neg?', 'scan ⊃ mass', 'fever O neg', '?biopsy A?', '?July', '?July ⊃ biopsy'];
const polarities = (path) => readAnnotations(path).entities.map(({ properties }) => properties.Polarity);

test('notes open with their reviews and rejections, their guesses are suggestions, and opening writes nothing', async () => {
  const folder = workspace();
  const before = snapshot(folder);
  const open = (name, settings) => openNote(join(folder, `${name}.txt`), scriptedModel(NOTE), settings);
  const [half, done, entities] = [
    await open('half'),
    await open('done'),
    await open('entities', { pass: 'Temporal-Entity' }),
  ];
  expect([shown(half), half.view.reviewed]).toEqual([HALF, [false, true, false]]);
  expect([done.state, done.view.items.length, done.view.items.filter(isPending), done.view.reviewed]).toEqual([
    'completed',
    10,
    [],
    [true, true, true],
  ]);
  expect([entities.state, shown(entities)]).toEqual(['completed', ['mass B neg?', 'fever O neg', 'pain O neg']]);
  expect(shown(await open('entities'), 'entities')).toEqual(shown(entities));
  expect(snapshot(folder)).toEqual(before);
});

test('the first edit takes the guesses out of the XML, and loses nothing', async () => {
  const path = join(workspace(), 'half.txt');
  await keyboard(await openNote(path, scriptedModel(NOTE)))('2', 'b');
  expect(polarities(path.replace('txt', 'Temporal-Relation.ann.inprogress.xml'))).toEqual(['', '', 'NEG']);
  const withoutModel = await openNote(path, scriptedModel(''));
  expect([shown(withoutModel), withoutModel.view.reviewed]).toEqual([
    ['scan B', 'mass neg?', 'scan ⊃ mass', 'fever O neg'],
    [false, true, false],
  ]);
  expect(shown(await openNote(path, scriptedModel(NOTE)))).toEqual(HALF.with(1, 'scan B'));
});

test.each([true, false])('an export leaves the guesses out (with the decisions file: %s)', async (withDecisions) => {
  const folder = workspace();
  if (!withDecisions) rmSync(join(folder, 'half.ann.decisions.jsonl'));
  expect((await exportWork(join(folder, 'half.txt'), 'ann', scratch(), 'utf-8')).files.map(polarities)).toEqual([
    ['', '', 'NEG'],
  ]);
});

test('a review keeps its meaning when sentences are split differently', async () => {
  const folder = workspace();
  const reviewedOf = async (name, ...sentences) => {
    const { context, work } = await openNote(join(folder, `${name}.txt`), scriptedModel(''));
    const ranges = sentences.map(([from, to]) => ({
      start: context.text.indexOf(from),
      end: context.text.indexOf(to) + to.length,
    }));
    return reviewedSentences({ ...context, sentences: ranges }, work);
  };
  expect(await reviewedOf('half', ['He had', 'fever'], ['or pain', 'pain.'], ['or pain', 'biopsy'])).toEqual([
    true,
    true,
    false,
  ]);
  expect(await reviewedOf('done', ['In May', 'July.'])).toEqual([true]);
});

test('the active model is found, listed and gives what it gave', () => {
  const folder = workspace();
  expect(cli('models', folder).stdout).toMatch(/^\* v1 .*10 corrected notes/);
  const { stdout } = cli('predict', join(folder, 'half.txt'), '--raw', '--device', 'cpu');
  expect(stdout.replace(/ +/g, ' ').trim().split('\n ').slice(1)).toEqual([
    'TIMEX3 3,6 May DATE',
    'EVENT 9,13 scan AFTER',
    'EVENT 14,20 showed OVERLAP NEG',
    'EVENT 24,28 mass OVERLAP NEG',
    'EVENT 40,45 fever OVERLAP NEG',
    'EVENT 49,53 pain OVERLAP NEG',
    'EVENT 71,77 biopsy BEFORE',
    'TIMEX3 81,85 July DATE',
    expect.stringMatching(/% May CONTAINS scan$/),
    expect.stringMatching(/% July CONTAINS biopsy$/),
  ]);
});
