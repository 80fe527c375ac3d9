import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { gatherLabels } from '../../server/project/learning/labelled';
import { nextToAdjudicate } from '../../server/project/progress/nextNote';
import { Project } from '../../server/project/project';
import {
  adjudicationOf,
  beside,
  completedByTwo,
  content,
  disputes,
  expectGold,
  expectLoadable,
  goldOf,
  judging,
  RELATION,
  rulesOf,
  structureOf,
} from '../support/adjudication';
import { arcView, drawingOf } from '../support/arcs';
import { cli, DATA, hasData, makeTask, put, readAnnotations, sayLinks, scratch, snapshot } from '../support/files';
import { keyboard, keyOf, openNote, scriptedModel, shown } from '../support/notes';
import { makeProject, listCorpus } from '../support/projects';

const ANN =
  'In {May|DATE #m} a {scan|B #s in:m} showed a large {mass|B in:s}. She has {pain|O} and fever. A {biopsy|A #b} is due {today|DATE}.';
const BOB =
  'In {May|DATE #m} a {scan|B #s in:m} showed a {large mass|B in:s}. She has {pain|BO} and {fever|O}. A {biopsy|A in:t} is due {today|DATE #t}.';

test('what two agree on is accepted, each disagreement is drawn once, and opening writes nothing', async () => {
  const path = completedByTwo(ANN, BOB);
  const before = snapshot(dirname(path));
  const { note, view } = await judging(path);
  expect(disputes(note)).toEqual([
    '“mass” | “large mass”',
    'overlap | before/overlap',
    'nothing | event “fever”',
    'no link | today contains biopsy',
  ]);
  expect(shown(note, 'links')).toEqual(['May ⊃ scan', 'scan ⊃ mass', '?today ⊃ biopsy']);
  expect(view.focus).toBe('mass');
  expect(snapshot(dirname(path))).toEqual(before);
});

test.each([
  [['z', 'z', 'z', 'z'], ANN],
  [['shift+z', 'shift+z', 'shift+z', 'shift+z'], BOB],
  [['shift+z', 'z', 'y', 'x'], ANN.replace('large {mass', '{large mass').replace('fever', '{fever|O}')],
])('the keys %s give exactly what they chose', async (keys, expected) => {
  const path = completedByTwo(ANN, BOB);
  const { view } = await judging(path);
  await view.type(...keys, 'shift+c');
  expect(view.state.message).toBe('The gold is written.');
  expectGold(path, expected);
  expect(readFileSync(adjudicationOf(path, 'completed'), 'utf8')).toBe(readFileSync(goldOf(path), 'utf8'));
  expect(existsSync(adjudicationOf(path))).toBe(false);
  const { entities, links } = readAnnotations(goldOf(path));
  expect([...entities, ...links].filter(({ id }) => !id.endsWith('@note@gold'))).toEqual([]);
});

test('a link that follows from the links of the other is agreed, and two links on the same ends are one disagreement', async () => {
  const { note } = await judging(
    completedByTwo(
      '{May|DATE #m} {scan|B #s in:m} {mass|B in:s} {pain|O #p} {fever|O in:p}',
      '{May|DATE #m} {scan|B in:m} {mass|B in:m} {pain|O in:f} {fever|O #f}',
    ),
  );
  expect(shown(note, 'links').filter((link) => !link.startsWith('?'))).toEqual(['May ⊃ scan', 'May ⊃ mass']);
  expect(disputes(note)).toEqual(['scan contains mass | no link', 'pain contains fever | fever contains pain']);
});

test('refusing an entity settles its links, and choosing a link chooses its ends', async () => {
  const sides = ['{May|DATE} scan', '{May|DATE #m} {scan|B neg in:m}'];
  const refused = await judging(completedByTwo(...sides));
  await refused.view.type('z');
  expect(disputes(refused.note)).toEqual([]);
  const chosen = await judging(completedByTwo(...sides));
  await chosen.view.type('j', 'shift+z');
  expect(shown(chosen.note)).toEqual(['May', 'scan B neg', 'May ⊃ scan']);
  expect(disputes(chosen.note)).toEqual([]);
});

test('after a span is settled, the focus goes on to its link', async () => {
  const { view } = await judging(completedByTwo(ANN, BOB.replace('large mass|B in:s', 'large mass|B')));
  await view.type('shift+z');
  expect(view.focus).toBe('scan > large mass');
});

test('the adjudicator may give an answer that neither had', async () => {
  const path = completedByTwo(ANN, BOB);
  const { note, view } = await judging(path);
  const start = note.context.text.indexOf('a large');
  await view.send({ action: { name: 'resize', span: [{ start, end: start + 12 }] } });
  await view.type('n', 'a');
  await view.send({
    action: { name: 'linkTo', target: keyOf(note, 'pain') },
    at: { sentence: 0, key: keyOf(note, 'May') },
  });
  expectLoadable(adjudicationOf(path));
  await view.type('n', 'z', 'z', 'shift+c');
  expectGold(path, ANN.replace('a large {mass', '{a large mass').replace('pain|O', 'pain|A in:m'));
});

test('Enter takes no side, and no gold is written while a disagreement is open', async () => {
  const path = completedByTwo(ANN, BOB);
  const { note, view } = await judging(path);
  await view.type('enter');
  expect([view.focus, disputes(note).length]).toEqual(['pain', 4]);
  await view.type('shift+c');
  expect(view.state.complaint.message).toContain('4 disagreements are open');
  expect(existsSync(goldOf(path))).toBe(false);
});

test('a value that one left undecided is asked about, and may stay so', async () => {
  const path = completedByTwo('a {scan|B}', 'a {scan|B}');
  const ann = beside(path, `${RELATION}.ann.completed`);
  writeFileSync(ann, readFileSync(ann, 'utf8').replace('BEFORE', ''));
  const { note, view } = await judging(path);
  expect(disputes(note)).toEqual(['no DocTimeRel | before']);
  await view.type('z');
  expect(view.state.complaint.message).toContain('ann left that undecided');
  await view.type('shift+c', '2');
  expect(readAnnotations(goldOf(path)).entities[0].properties.DocTimeRel).toBe('');
});

test('the model gives its opinion only when asked', async () => {
  const { note, view } = await judging(completedByTwo(ANN, BOB), {}, scriptedModel(BOB));
  expect(JSON.stringify(drawingOf(note).items)).not.toContain('0.9');
  await view.type('shift+m');
  expect(view.state.message).toBe("The model: ann's event “mass” unlikely; bob's event “large mass” 90%.");
  await view.type('n', 'shift+m');
  expect(view.state.message).toBe("The model: ann's overlap unlikely; bob's before/overlap 100%.");
  await view.type('n', 'n', 'shift+m');
  expect(view.state.message).toBe("The model: bob's “contains” 90%.");
});

test('it goes on where it was left, others see its state, and undoing all gives the note up', async () => {
  const path = completedByTwo(ANN, BOB);
  const before = snapshot(dirname(path));
  const { view } = await judging(path);
  await view.type('shift+z', 'z');
  const [again, onlooker] = await Promise.all(
    ['judge', 'cy'].map((annotator) => openNote(path, scriptedModel(''), { annotator })),
  );
  expect(disputes(again)).toHaveLength(2);
  expect(shown(onlooker)).toEqual(shown(again));
  expect([again.lock, onlooker.lock.message]).toEqual([undefined, expect.stringContaining("judge's adjudication")]);
  await view.type('u', 'u');
  expect(snapshot(dirname(path))).toEqual(before);
});

test('an annotator who reopens their file is told that it is being adjudicated', async () => {
  const path = completedByTwo(ANN, BOB);
  await (await judging(path)).view.type('z');
  const note = await openNote(path, scriptedModel(''));
  note.reopen();
  expect(drawingOf(note).notice.message).toContain('judge is adjudicating');
});

test('the next note to adjudicate is one that is free, or mine', async () => {
  const folder = scratch();
  const paths = ['a', 'b', 'c', 'd'].map((name) => completedByTwo(ANN, BOB, RELATION, join(folder, name)));
  for (const [i, annotator] of [
    [1, 'cy'],
    [3, 'judge'],
  ])
    await (await judging(paths[i], { annotator })).view.type('z');
  const corpus = listCorpus([folder], '', 'judge');
  expect([0, 2].map((i) => nextToAdjudicate(corpus, paths[i], 'judge').path)).toEqual([paths[2], paths[3]]);
});

test('two adjudicators cannot both take a note', async () => {
  const path = completedByTwo(ANN, BOB);
  const [first, second] = [await judging(path), await judging(path, { annotator: 'cy' })];
  await first.view.type('z');
  await second.view.type('z');
  expect(second.view.state.complaint.message).toBe('judge is adjudicating this note.');
  expect(Object.keys(snapshot(dirname(path))).filter((name) => name.includes('.cy.'))).toEqual([]);
});

test('a note that is not ready, or holds what would be lost, is refused with the reason', async () => {
  const alone = await judging(makeTask(scratch(), 'note', ANN, { [`${RELATION}.ann.completed`]: ANN }));
  expect(alone.view.state.complaint.message).toContain('Only ann has completed');
  const path = completedByTwo(ANN, BOB);
  const bob = beside(path, `${RELATION}.bob.completed`);
  const chain = '<relation><id>9@r@note@bob</id><type>Identical</type><properties/></relation></annotations>';
  writeFileSync(bob, readFileSync(bob, 'utf8').replace('</annotations>', chain));
  const { note, view } = await judging(path);
  expect(view.state.complaint.message).toContain('relations of the type Identical');
  expect(note.lock).toBeUndefined();
});

test('reopening takes the gold back until it is completed again', async () => {
  const path = completedByTwo(ANN, BOB);
  const { note, view } = await judging(path);
  await view.type('z', 'z', 'z', 'z', 'shift+c');
  await view.send({ action: { name: 'reopen' } });
  expect(existsSync(goldOf(path))).toBe(false);
  await view.send({ action: { name: 'after' }, at: { sentence: 1, key: keyOf(note, 'pain') } });
  await view.type('shift+c');
  expectGold(path, ANN.replace('pain|O', 'pain|A'));
});

test("the entity pass's gold starts the relation pass, whose gold keeps its ids", async () => {
  const ENTITY = 'Temporal-Entity';
  const path = completedByTwo('{May|DATE} {scan|B} mass', '{May|DATE} {scan|B} {mass|B}', ENTITY);
  await (await judging(path, { pass: ENTITY })).view.type('shift+z', 'shift+c');
  expect(readFileSync(beside(path, `${RELATION}.preannotation.completed`))).toEqual(readFileSync(goldOf(path, ENTITY)));

  for (const [annotator, keys] of [
    ['ann', []],
    ['bob', ['3', 'o']],
  ]) {
    const note = await openNote(path, scriptedModel('{May|DATE #m} {scan|B in:m} {mass|B}'), { annotator });
    await keyboard(note)(...keys, 'enter', 'shift+c');
  }
  const { note, view } = await judging(path);
  expect(disputes(note)).toEqual(['before | overlap']);
  await view.type('z');
  expectLoadable(adjudicationOf(path));
  const shared = readAnnotations(goldOf(path, ENTITY))
    .entities.slice(0, 2)
    .map(({ id }) => id);
  expect(
    structureOf(adjudicationOf(path))
      .items.filter(({ id }) => shared.includes(id))
      .map(({ mark }) => mark),
  ).toEqual(['gold', 'gold']);
  await view.type('shift+c');
  expect(readAnnotations(goldOf(path)).entities.map(({ id }) => id)).toEqual(expect.arrayContaining(shared));
});

describe('where one annotator is enough', () => {
  const byShare = () => {
    const path = makeTask(scratch(), 'note', ANN);
    put(rulesOf(path), '{"doubleShare": 0}');
    return path;
  };
  const byMode = () =>
    makeTask(
      makeProject('<schema name="Temporal"><mode name="Relation" directSetGold="true"/></schema>', {}),
      'note',
      ANN,
    );

  test.each([byShare, byMode])('their completed file is gold until they reopen it', async (make) => {
    const path = make();
    const note = await openNote(path, scriptedModel(ANN));
    await keyboard(note)('enter', 'enter', 'enter', 'shift+c');
    expectGold(path, ANN);
    note.reopen();
    expect(existsSync(goldOf(path))).toBe(false);
  });

  test('the gold knows which sentences they skipped', async () => {
    const path = byShare();
    await keyboard(await openNote(path, scriptedModel(ANN)))('enter', 'shift+c', '>anyway');
    expect(existsSync(goldOf(path))).toBe(true);
    const { finished, skimmed } = await gatherLabels(Project.open([dirname(path)]));
    expect([finished.length, skimmed.length]).toEqual([0, 1]);
  });

  test('someone else is told that it has gold, can see that, and corrects it by adjudicating', async () => {
    const path = byShare();
    await keyboard(await openNote(path, scriptedModel(ANN)))('enter', 'enter', 'shift+c', '>anyway');
    const note = await openNote(path, scriptedModel(''), { annotator: 'judge' });
    const view = arcView(note);
    expect(view.state.drawing.notice).toMatchObject({ cure: 'showGold' });
    await view.send({ action: { name: 'showGold' } });
    expect(view.state.drawing).toMatchObject({ annotator: 'gold', mayAdjudicate: true });
    await view.send({ action: { name: 'adjudicate' } });
    await view.send({ action: { name: 'after' }, at: { sentence: 1, key: keyOf(note, 'pain') } });
    expectLoadable(adjudicationOf(path));
    await view.type('shift+c');
    expectGold(
      path,
      ANN.replace('pain|O', 'pain|A').replace('{biopsy|A #b}', 'biopsy').replace('{today|DATE}', 'today'),
    );
    expect([
      existsSync(`${goldOf(path)}.bak`),
      (await gatherLabels(Project.open([dirname(path)]))).skimmed.length,
    ]).toEqual([true, 1]);
  });

  test('and otherwise it is not', async () => {
    const path = makeTask(scratch(), 'note', ANN);
    await keyboard(await openNote(path, scriptedModel(ANN)))('enter', 'enter', 'enter', 'shift+c');
    expect(existsSync(goldOf(path))).toBe(false);
  });
});

test('items marked not gold are no labels', async () => {
  const path = makeTask(scratch(), 'note', ANN, { [`${RELATION}.gold.completed`]: ANN });
  const mark = '<addition><adjudication>not gold</adjudication></addition></relation>';
  writeFileSync(goldOf(path), readFileSync(goldOf(path), 'utf8').replace('</relation>', mark));
  const [{ annotations, text }] = (await gatherLabels(Project.open([dirname(path)]))).finished;
  expect(sayLinks(annotations, text)).toEqual(['scan CONTAINS mass']);
});

test('the command writes gold where two agree, and lists what they differ on', () => {
  const folder = scratch();
  const differing = completedByTwo(ANN, BOB, RELATION, join(folder, 'a'));
  const agreeing = completedByTwo(ANN, ANN, RELATION, join(folder, 'b'));
  makeTask(folder, 'unbegun', ANN);
  const { notes } = JSON.parse(cli('adjudicate', folder, '--annotator', 'judge', '--json').stdout);
  expect(notes.map(({ outcome }) => outcome)).toEqual(['differs', 'gold', 'waiting']);
  expect(notes[0].disagreements.map(({ about, kind, words }) => `${about} ${kind} ${words}`)).toEqual([
    'entity span mass',
    'entity value pain',
    'entity missing fever',
    'link missing today',
  ]);
  expectGold(agreeing, ANN);
  expect(existsSync(goldOf(differing))).toBe(false);

  const before = snapshot(folder);
  expect(cli('adjudicate', folder, '--annotator', 'judge')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('“pain”: ann: overlap | bob: before/overlap'),
  });
  expect(snapshot(folder)).toEqual(before);
});

describe.skipIf(!hasData)("beside Anafora's own adjudication", () => {
  const theirs = (progress) => join(DATA, 'adjudication/by-anafora', basename(adjudicationOf('example', progress)));
  const example = () => {
    const folder = join(scratch(), 'example');
    cpSync(join(DATA, 'adjudication/example'), folder, { recursive: true });
    return join(folder, 'example');
  };

  test('it takes one action for each disagreement and two more, and the gold is the same', async () => {
    const path = example();
    const { note, view } = await judging(path);
    expect(disputes(note)).toHaveLength(10);
    await view.type(...Array(10).fill('x'), 'shift+c');
    const gold = readAnnotations(goldOf(path));
    expect(content(gold)).toEqual(content(readAnnotations(theirs('completed'))));
    const ids = ({ entities }) => Object.fromEntries(entities.map((entity) => [entityKey(entity), entity.id]));
    expect(ids(gold)).toEqual(ids(readAnnotations(theirs('completed'))));
  });

  test('our file has the same items, marks, pairs and stubs', async () => {
    const path = example();
    const { note } = await judging(path);
    note.edit({ op: 'remark', sentence: note.context.sentences[0], text: 'begun' });
    const byId = ({ items, stubs }) => Object.fromEntries([...items, ...stubs].map((item) => [item.id, item]));
    expect(byId(structureOf(adjudicationOf(path)))).toEqual(byId(structureOf(theirs('inprogress'))));
  });

  test("Anafora's opens with its state, and can be finished", async () => {
    const path = example();
    cpSync(theirs('inprogress'), adjudicationOf(path));
    const note = await openNote(path, scriptedModel(''), { annotator: 'judge' });
    expect(disputes(note)).toEqual(disputes((await judging(example())).note));
    await arcView(note).type(...Array(10).fill('y'), 'shift+c');
    const { entities, links } = readAnnotations(goldOf(path));
    expect([entities.length, links.length]).toEqual([30, 11]);
  });
});
