import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { statusTables } from '../../server/cli/status';
import { notesAfter } from '../../server/project/progress/nextNote';
import { statusOf } from '../../server/project/progress/status';
import * as listing from '../../server/project/files/listing';
import { Project } from '../../server/project/project';
import { progressOf } from '../../server/project/progress/corpus';
import { WatchedProject } from '../../server/project/watchedProject';
import { contextOf, describe, describePasses, groupsOf } from '../../src/corpus/rows';
import { cli, put, scratch } from '../support/files';
import { listCorpus } from '../support/projects';

const fileOf = (folder, name, file) => join(folder, name, `${name}.Temporal-${file}.xml`);

/** The Anafora files are empty, since only their names count. */
function makeFolder() {
  const folder = scratch();
  const both = ['Relation.ann.completed', 'Relation.bo.completed'];
  const tasks = {
    n1: [...both, 'Relation-Adjudication.jo.completed', 'Relation.gold.completed'],
    n2: [...both, 'Relation-Adjudication.jo.inprogress'],
    n3: both,
    n4: ['Relation.ann.inprogress', 'Relation.bo.completed'],
    n5: ['Relation.bo.inprogress', 'Relation.cy.inprogress'],
    n6: ['Relation.bo.completed'],
    n9: [],
    n10: [],
  };
  for (const [name, files] of Object.entries(tasks)) {
    put(join(folder, name, name), 'Text');
    for (const file of files) put(fileOf(folder, name, file), '');
  }
  put(join(folder, 'n9', '.noassign'), '');
  const rows = Object.keys(tasks).map((name, i) => `${name},${i < 3 ? 'p10' : 'p2'}`);
  put(join(folder, 'notes.csv'), ['note,patient', ...rows].join('\n'));
  return folder;
}

const next = (folder, annotator) => notesAfter(listCorpus([folder], '', annotator)).map(({ label }) => label);

function outline(folder, grouping, me) {
  const lines = (row) =>
    'rows' in row
      ? [`${row.title} (${row.summary})`, ...row.rows.flatMap(lines).map((line) => `  ${line}`)]
      : [`${row.entry.label} ${describe(row, me)}`.trim()];
  return groupsOf(listCorpus([folder], '', me), grouping).flatMap(lines);
}

test('status counts by patient, pass and person, and says what waits for whom', () => {
  expect(statusTables(statusOf(Project.open([makeFolder()])))).toBe(`\
patient  pass               notes  held  open  annotating  ready  adjudicating  gold
p2       Temporal-Relation      5     1     2           2      0             0     0
p10      Temporal-Relation      3     0     0           0      1             1     1

pass               notes  held  open  annotating  ready  adjudicating  gold
Temporal-Relation      8     1     2           2      1             1     1

person  pass               in progress  completed  adjudicating  adjudicated
ann     Temporal-Relation            1          3             0            0
bo      Temporal-Relation            1          5             0            0
cy      Temporal-Relation            1          0             0            0
jo      Temporal-Relation            0          0             1            1

waiting for               pass               notes
a second annotator        Temporal-Relation      1  n6
an adjudicator            Temporal-Relation      1  n3
an annotator              Temporal-Relation      1  n10
ann                       Temporal-Relation      1  n4
bo                        Temporal-Relation      1  n5
cy                        Temporal-Relation      1  n5
jo                        Temporal-Relation      1  n2
the removal of .noassign  Temporal-Relation      1  n9
`);
});

test('a pass is counted once anybody has begun it, or if it is asked for', () => {
  const folder = makeFolder();
  const passes = (asked) =>
    statusOf(Project.open([folder], { pass: asked })).passes.map(({ pass, open }) => `${pass} ${open}`);
  expect(passes('Temporal-Entity')).toEqual(['Temporal-Entity 7', 'Temporal-Relation 2']);
  put(fileOf(folder, 'n10', 'Entity.gold.completed'), '');
  expect(passes()).toEqual(['Temporal-Entity 6', 'Temporal-Relation 2']);
});

test('Next Note offers my notes in progress and those that have room, in natural order', () => {
  const folder = makeFolder();
  expect(['ann', 'bo', 'di'].map((name) => next(folder, name))).toEqual([
    ['n4', 'n6', 'n10'],
    ['n5', 'n10'],
    ['n6', 'n10'],
  ]);
  put(join(folder, 'n5', '.nolimit'), '');
  put(join(folder, 'n4', '.noassign'), '');
  put(join(folder, 'chronolens.json'), '{ "doubleShare": 0 }');
  expect(next(folder, 'ann')).toEqual(['n4', 'n5', 'n10']);
});

test('clashing names go by their relative paths', () => {
  const folder = scratch();
  for (const path of ['a/note10.txt', 'a/note2.txt', 'a/x.txt', 'b/X/X', 'c/x.txt']) put(join(folder, path), 'Text');
  expect(next(folder, 'ann')).toEqual(['note2', 'note10', 'a/x.txt', 'b/X/X', 'c/x.txt']);
  const labels = listCorpus([join(folder, 'c'), join(folder, 'b')], '', 'ann').map(({ label }) => label);
  expect(labels).toEqual(['c/x.txt', 'b/X/X']);
});

test.each([
  ['chronolens.json', '{ "doubleShare": "half" }', /doubleShare.*chronolens\.json.*taken to be 1/],
  ['.setting.xml', '<setting>', /not well-formed.*\.setting\.xml/],
  ['notes.csv', 'note,patient\nn1,"p1', /quotation mark.*notes\.csv/],
])('with a damaged %s, the notes are still listed, with the reason', async (name, content, reason) => {
  const folder = makeFolder();
  put(join(folder, name), content);
  const { entries, problems } = progressOf(Project.open([folder]), 'ann');
  expect([entries.length, problems]).toEqual([8, [expect.stringMatching(reason)]]);
  expect(next(folder, 'ann')).toEqual(['n4', 'n6', 'n10']);
});

test('the command prints JSON, and fails after it if the rules cannot be read', () => {
  const folder = makeFolder();
  put(join(folder, 'chronolens.json'), '{\n"testShare": NaN\n}');
  const { status, stdout, stderr } = cli('status', folder, '--json');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^chronolens: .*chronolens\.json.*\n$/)]);
  expect(JSON.parse(stdout).notes[1]).toMatchObject({
    name: 'n2',
    patient: 'p10',
    passes: [{ pass: 'Temporal-Relation', stage: 'adjudicating', adjudicator: 'jo', waitsFor: ['jo'] }],
  });
});

test("the view's rows show colleagues' states and an adjudication that has begun", () => {
  const folder = makeFolder();
  expect(outline(folder, 'state', 'cy')).toEqual([
    'In progress (1)',
    '  n5 bo in progress',
    'Not started (2)',
    '  n6 bo completed',
    '  n10',
    'To adjudicate (2)',
    '  n2 jo is adjudicating · ann, bo completed',
    '  n3 ready · ann, bo completed',
    'With others (1)',
    '  n4 ann in progress · bo completed',
    'Held back (1)',
    '  n9 held back',
    'Gold (1)',
    '  n1 jo adjudicated · ann, bo completed',
  ]);
  const rows = groupsOf(listCorpus([folder], '', 'ann'), 'patient').flatMap((group) => group.rows);
  expect(rows.map((row) => `${row.entry.name} ${contextOf(row)}`).join()).toBe(
    'n4 inprogress,n5 new,n6 new,n9 new,n10 new,n1 completed,n2 completed adjudicable,n3 completed adjudicable',
  );
  expect(describePasses(rows[1].entry)).toEqual(['Temporal-Relation: waits for bo and cy · bo, cy in progress']);
});

test('the view groups by patient, pass and person', () => {
  const folder = makeFolder();
  const titles = (grouping) =>
    outline(folder, grouping, 'ann')
      .filter((line) => line.endsWith(')'))
      .join();
  expect(titles('patient')).toBe('p2 (0 of 5 gold),p10 (1 of 3 gold)');
  expect(titles('pass')).toBe(
    'Temporal-Relation (1 of 8 gold),  Held back (1),  Needs an annotator (2),  Being annotated (2),' +
      '  Ready to adjudicate (1),  Being adjudicated (1),  Gold (1)',
  );
  expect(titles('person')).toContain(
    'jo (1 waiting),  Adjudicating (1),  Adjudicated (1),Waiting for a second annotator (1)',
  );
});

test('looking again finds what colleagues did, and lists everything again only for a new note or new rules', async () => {
  const folder = makeFolder();
  const watched = new WatchedProject([folder], {});
  const look = async () => progressOf(await watched.look(), 'ann');
  const first = await look();
  const listed = vi.spyOn(listing, 'listTasks');
  const listingsAfter = async (change) => {
    change();
    listed.mockClear();
    const { entries } = await look();
    const count = listed.mock.calls.length;
    expect(entries).toEqual(listCorpus([folder], '', 'ann'));
    return count;
  };
  for (const name of ['n4.ann.decisions.jsonl', '.chronolens-n4.0badf00d.tmp']) put(join(folder, 'n4', name), '');
  expect(await look()).toBe(first);

  const [from, to] = ['inprogress', 'completed'].map((progress) => fileOf(folder, 'n5', `Relation.bo.${progress}`));
  expect(await listingsAfter(() => renameSync(from, to))).toBe(0);
  expect((await look()).edition).not.toBe(first.edition);
  expect(await listingsAfter(() => rmSync(join(folder, 'n9', '.noassign')))).toBe(0);
  expect(await listingsAfter(() => put(fileOf(folder, 'n9', 'Entity.bo.inprogress'), ''))).toBe(0);
  expect(await listingsAfter(() => put(join(folder, 'more', 'n11.txt'), 'Text'))).toBe(1);
  expect(await listingsAfter(() => rmSync(join(folder, 'n3'), { recursive: true }))).toBe(1);
  expect(await listingsAfter(() => put(join(folder, 'notes.csv'), 'note,patient\nn1,p3\n'))).toBe(1);
});
