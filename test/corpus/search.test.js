import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { search } from '../../server/project/search/search';
import { SearchCache } from '../../server/project/search/searchCache';
import { detailsOf, inContext } from '../../server/project/search/uses';
import { listUses } from '../../server/editor/lsp/searchRequests';
import { wordsInFocus } from '../../server/editor/review/wordsInFocus';
import { Reviewer } from '../../server/editor/review/reviewer';
import * as files from '../../server/storage/files';
import { finderOf } from '../../server/core/text/findWords';
import { Project } from '../../server/project/project';
import { cli, GOLD, makeTask, put, scratch, snapshot, xmlOf } from '../support/files';
import { keyboard, openNote, scriptedModel, suggesting } from '../support/notes';

const [ANN, BO] = ['ann', 'bo'].map((name) => `Temporal-Relation.${name}.completed`);
const pain = (tags) => `No {pain|${tags}} now.`;

afterEach(() => vi.restoreAllMocks());

const ask = (folder, words, { annotator, isBlind, ...options } = {}) => [
  Project.open([folder], options),
  [new SearchCache(folder)],
  { words, viewer: annotator && { name: annotator, isBlind } },
];

async function find(folder, words, query) {
  const inFiles = [];
  const found = await search(...ask(folder, words, query), { take: (file) => inFiles.push(file) });
  return { files: inFiles, ...found };
}

const list = (folder, words, query) => listUses(...ask(folder, words, { annotator: 'ann', ...query }));
const say = (found) =>
  found.files.flatMap(({ note, annotator, uses }) => uses.map(({ label }) => `${note} ${annotator}: ${label}`));

test.each([
  ['pain', 'Pain, painful, PAIN; épain pain2', ['Pain', 'PAIN']],
  [' chest  pain', 'chest\r\n  pain, chestpain', ['chest\r\n  pain']],
  ['(s/p) 3.5+', 'x(s/p) 3.5+y (s/p) 345', ['(s/p) 3.5+']],
  ["Crohn's", 'crohn’s', ['crohn’s']],
  ['caf\u00e9', 'Cafe\u0301 cafe CAF\u00c9', ['Cafe\u0301', 'CAF\u00c9']],
])('%j is found as whole words, however it is written', (words, text, expected) => {
  expect(finderOf(words)(text).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
});

test('each use has its values and links, or was left unmarked', async () => {
  const folder = scratch();
  const NOTE = 'No {pain|B neg in:d} in {May|DATE #d}. {Chest pain|O}. A pain clinic.\r\nNo {PAIN|B neg}.';
  makeTask(folder, 'n', NOTE, { [GOLD]: NOTE });
  const found = await find(folder, 'pain');
  expect(found.files[0].uses.map((use) => [use.start, use.label, detailsOf(use)])).toEqual([
    [3, 'EVENT · BEFORE · NEG', 'May contains pain'],
    [22, 'EVENT “chest pain” · OVERLAP', ''],
    [30, 'left unmarked', ''],
    [47, 'EVENT · BEFORE · NEG', ''],
  ]);
  expect(inContext(found.files[0].uses[0])).toBe('No ‹pain› in May. Chest pain. A pain clinic. No');
  expect(found.labels[0]).toEqual({ label: 'EVENT · BEFORE · NEG', count: 2 });
  expect(say(await find(folder, 'in may'))).toEqual(['n gold: TIMEX3 “may” · DATE']);
});

test('unfinished work has left a word unmarked only where it is reviewed, and suggestions are no labels', async () => {
  const { note, path } = await suggesting('A {scan|B} for pain. Some {pain|O}.');
  await keyboard(note)('enter');
  const found = await find(join(path, '..', '..'), 'pain', { annotator: 'ann' });
  expect(found.files[0].uses.map(({ label }) => label)).toEqual(['left unmarked', 'not reviewed']);
});

function makeTeamwork() {
  const folder = scratch();
  makeTask(folder, 'done', pain('B'), { [ANN]: pain('B'), [BO]: pain('A'), [GOLD]: pain('O') });
  makeTask(folder, 'entities', pain('B'), { 'Temporal-Entity.ann.completed': pain('B'), [GOLD]: pain('O') });
  makeTask(folder, 'open', pain('B'), { 'Temporal-Relation.ann.inprogress': pain('B'), [GOLD]: pain('O') });
  makeTask(folder, 'theirs', pain('B'), {
    [BO]: pain('A'),
    'Temporal-Relation-Adjudication.ann.inprogress': pain('A'),
    'Temporal-Relation.preannotation.completed': pain('A'),
  });
  return folder;
}

test("an annotator finds their own work and gold, and never a colleague's or the machine's", async () => {
  const folder = makeTeamwork();
  expect(say(await find(folder, 'pain', { annotator: 'ann' }))).toEqual(
    ['done', 'entities', 'open'].flatMap((name) => [`${name} gold: EVENT · OVERLAP`, `${name} ann: EVENT · BEFORE`]),
  );
  expect(say(await find(folder, 'pain')).join()).toBe(
    'done gold: EVENT · OVERLAP,entities gold: EVENT · OVERLAP,open gold: EVENT · OVERLAP,theirs bo: EVENT · AFTER',
  );
});

test.each([
  ['the setting', '{}', { isBlind: true }, []],
  ['the setting, in the entity pass', '{}', { isBlind: true, pass: 'Temporal-Entity' }, []],
  ['blindShare', '{ "blindShare": 1 }', {}],
  ['rules that cannot be read', '{ "blindShare": 1', {}, []],
])(
  'blind by %s, gold is found at most where I have completed the note',
  async (_, rules, query, expected = ['done']) => {
    const folder = makeTeamwork();
    put(join(folder, 'chronolens.json'), rules);
    const { groups, scope } = await list(folder, 'pain', query);
    expect(groups.flatMap(({ uses }) => uses.filter(({ isGold }) => isGold).map(({ note }) => note))).toEqual(expected);
    expect(scope).toContain(`not in the gold of ${3 - expected.length} notes`);
  },
);

test('a use opens in gold or in my own work, but never in gold while I am blind', async () => {
  const folder = makeTeamwork();
  const range = { start: 3, end: 7 };
  const shown = async (name, blind, ...inGold) => {
    const note = await openNote(join(folder, name, name), scriptedModel(''), { blind });
    const reviewer = new Reviewer(note, {});
    for (const each of inGold) await reviewer.act({ name: 'visit', range, annotator: each ? 'gold' : undefined });
    return [note.annotator, reviewer.cursor.item.key, wordsInFocus(note, reviewer.cursor)].join(' ');
  };
  expect(await shown('done', false, true)).toBe('gold EVENT@3,7 pain');
  expect(await shown('done', false, true, false)).toBe('ann EVENT@3,7 pain');
  for (const name of ['open', 'done']) await expect(shown(name, true, true)).rejects.toThrow(/in blind mode/);
});

test('a note of which it cannot be told whether its gold may be shown is named, and the others are searched', async () => {
  vi.spyOn(Project.prototype, 'maySee').mockImplementation((_, { name }) => {
    if (name === 'done') throw new Error('The folder above cannot be listed.');
    return true;
  });
  const found = await find(makeTeamwork(), 'pain', { annotator: 'ann' });
  expect(found.unread).toEqual([{ name: 'done', reason: expect.stringContaining('cannot be listed') }]);
  expect([...new Set(found.files.map(({ note }) => note))]).toEqual(['entities', 'open']);
});

test('a common label is cut short in the list, and a rare one stays', async () => {
  const folder = scratch();
  const NOTE = `${'pain '.repeat(600)}{pain|B}`;
  makeTask(folder, 'n', NOTE, { [GOLD]: NOTE });
  const { groups } = await list(folder, 'pain');
  expect(groups.map(({ label, count, uses }) => [label, count, uses.length])).toEqual([
    ['left unmarked', 600, 500],
    ['EVENT · BEFORE', 1, 1],
  ]);
});

test('a slow search shows what it has found so far', async () => {
  const folder = scratch();
  for (const name of ['a', 'b']) makeTask(folder, name, pain('B'), { [GOLD]: pain('B') });
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 5000));
  const shown = [];
  const show = ({ scope, groups }) => shown.push([scope, groups[0].uses.length]);
  await listUses(...ask(folder, 'pain', { annotator: 'ann' }), undefined, show);
  expect(shown).toEqual([
    ['Still looking: 50% of the notes so far.', 1],
    ['Still looking: 100% of the notes so far.', 2],
  ]);
});

test('a file is parsed only if its note has the words, and only once; the cache has no words of a note', async () => {
  const folder = scratch();
  const NOTE = 'A {zebrafish|B in:d} in {Maytime|DATE #d}.';
  const paths = Array.from({ length: 40 }, (_, i) => makeTask(folder, `n${i}`, NOTE, { [GOLD]: NOTE }));
  makeTask(folder, 'other', pain('B'), { [GOLD]: pain('B') });
  const typed = xmlOf(NOTE, 'n1', 'gold').replace('</DocTimeRel>', '$&<Remark>zebrafish</Remark>');
  put(`${paths[1]}.${GOLD}.xml`, typed);
  const parse = vi.spyOn(files, 'readAnaforaFile');
  const parsedBy = async () => {
    parse.mockClear();
    return [await find(folder, 'zebrafish'), parse.mock.calls.length];
  };
  const [first, count] = await parsedBy();
  expect([count, say(first)[1]]).toEqual([40, 'n1 gold: EVENT · BEFORE · zebrafish']);
  expect(await parsedBy()).toEqual([first, 1]);

  const [cache] = readdirSync(join(folder, '.chronolens', 'cache')).map((name) =>
    join(folder, '.chronolens', 'cache', name),
  );
  expect(readFileSync(cache, 'utf8')).not.toMatch(/zebra|Maytime/i);
  if (process.platform !== 'win32') expect(statSync(cache).mode & 0o777).toBe(0o600);

  put(`${paths[0]}.${GOLD}.xml`, xmlOf(NOTE.replace('|B', '|A'), 'n0', 'gold'));
  const [changed, again] = await parsedBy();
  expect([again, say(changed)[0]]).toEqual([2, 'n0 gold: EVENT · AFTER']);
  put(cache, readFileSync(cache, 'utf8').replace(/"reviewed".*/g, ''));
  expect(await parsedBy()).toEqual([changed, 40]);
});

test.each([
  ['pain', 4],
  ['fever', 0],
])('the JSON for %s is whole', async (words, count) => {
  const folder = makeTeamwork();
  const printed = JSON.parse(cli('search', folder, words, '--json').stdout);
  expect([printed, printed.files.length]).toEqual([await find(folder, words), count]);
});

test('the command names what it could not read and then fails, and leaves a small folder as it was', () => {
  const folder = scratch();
  const NOTE = 'No {chest pain|B neg}\u001b[2J.';
  makeTask(folder, 'a', NOTE, { [ANN]: NOTE });
  put(`${makeTask(folder, 'b', NOTE)}.${GOLD}.xml`, '<data>');
  const before = snapshot(folder);
  expect(cli('search', folder, 'chest', 'pain')).toEqual({
    status: 1,
    stdout: 'a:3  ann  No ‹chest pain› [2J.  EVENT · BEFORE · NEG\n\nuses  label\n   1  EVENT · BEFORE · NEG\n',
    stderr: expect.stringMatching(/^Skipped b\. The file is not well-formed XML/),
  });
  expect(snapshot(folder)).toEqual(before);
});
