import { cpSync, existsSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { statusTables } from '../../server/cli/status';
import { progressOf } from '../../server/project/progress/corpus';
import { nextToAdjudicate } from '../../server/project/progress/nextNote';
import { statusOf } from '../../server/project/progress/status';
import { Project } from '../../server/project/project';
import { WatchedProject } from '../../server/project/watchedProject';
import * as files from '../../server/storage/files';
import { describe as describeRow, groupsOf } from '../../src/corpus/rows';
import {
  beside,
  completeAs,
  completedByTwo,
  disputes,
  expectGold,
  goldOf,
  judging,
  RELATION,
  rulesOf,
} from '../support/adjudication';
import { arcView, drawingOf } from '../support/arcs';
import { cli, makeTask, put, scratch } from '../support/files';
import { startServer } from '../support/lspClient';
import { keyboard, openNote, scriptedModel } from '../support/notes';

const ANN = 'She has {pain|O} and {fever|O} and a rash.';
const BOB = 'She has {pain|BO} and fever and a rash.';
const withRash = (markup) => markup.replace('rash', '{rash|O}');
const fileOf = (path, name, progress = 'completed') => beside(path, `${RELATION}.${name}.${progress}`);
const statusAt = (folder) => statusOf(Project.open([folder]));
const uncompared = (folder) => statusAt(folder).notes[0].passes[0].uncompared.map(({ name, why }) => `${name} ${why}`);
const open = (path, annotator, settings) => openNote(path, scriptedModel(''), { annotator, ...settings });

/** Its gold is bob's. */
async function adjudicated() {
  const path = completedByTwo(ANN, BOB);
  await (await judging(path)).view.type('shift+z', 'shift+z', 'shift+c');
  return path;
}

describe('a note that has no room', () => {
  const FULL = 'This note needs two annotators, and has ann and bob without you.';

  test.each([false, true])('says so on opening and at Complete, with blind %s', async (blind) => {
    const path = completedByTwo(ANN, BOB);
    const view = arcView(await open(path, 'cy', { blind }));
    expect(view.state.drawing.notice).toEqual({ message: FULL });
    await view.type('enter', 'shift+c');
    expect(JSON.stringify(view.state.choosing)).toContain(FULL);
    await view.type('1');
    expect(existsSync(fileOf(path, 'cy'))).toBe(false);
    await view.type('shift+c', '2');
    expect(existsSync(fileOf(path, 'cy'))).toBe(true);
  });

  test('says so in a plain editor', async () => {
    const server = await startServer({ settings: { annotator: 'cy', blind: true } });
    await server.open(completedByTwo(ANN, BOB));
    await expect.poll(() => server.messages).toEqual([FULL]);
    server.child.kill();
  });

  test('may have filled up while it was open, which costs no step of Undo', async () => {
    const path = makeTask(scratch(), 'note', ANN, { [`${RELATION}.ann.completed`]: ANN });
    const [polled, unpolled] = [await open(path, 'cy'), arcView(await open(path, 'cy', { blind: true }))];
    await keyboard(polled)('enter');
    polled.refreshTeam();
    expect(drawingOf(polled).notice).toBeUndefined();
    completeAs(path, 'bob', BOB);
    polled.refreshTeam();
    expect([drawingOf(polled).notice.message, polled.undo()]).toEqual([FULL, true]);
    await unpolled.type('shift+c');
    expect(JSON.stringify(unpolled.state.choosing)).toContain(FULL);
  });

  test('is not one with .nolimit, nor one that is held back after you began', async () => {
    const unlimited = completedByTwo(ANN, BOB);
    put(`${dirname(unlimited)}/.nolimit`, '');
    const held = makeTask(scratch(), 'note', ANN, { [`${RELATION}.ann.inprogress`]: ANN });
    put(`${dirname(held)}/.noassign`, '');
    const notes = [await open(unlimited, 'cy'), await open(held, 'ann'), await open(held, 'cy')];
    expect(notes.map((note) => drawingOf(note).notice?.message)).toEqual([
      undefined,
      undefined,
      expect.stringContaining('held back'),
    ]);
  });
});

test('a change after the gold is reported by name everywhere', async () => {
  const path = await adjudicated();
  const folder = dirname(path);
  const watched = new WatchedProject([folder], {});
  const row = async () => {
    const { entries } = progressOf(await watched.look(), 'judge');
    const [group] = groupsOf(entries, 'state');
    return [group.title, describeRow(group.rows[0], 'judge'), nextToAdjudicate(entries, '', 'judge')?.path];
  };
  const note = await open(path, 'judge');
  expect([await row(), drawingOf(note).notice]).toEqual([
    ['Gold', 'judge adjudicated · ann, bob completed', undefined],
    undefined,
  ]);

  completeAs(path, 'ann', withRash(ANN));
  expect(await row()).toEqual(['To adjudicate', expect.stringMatching(/^ann changed since compared/), path]);
  completeAs(path, 'cy', BOB);
  const message = "ann's work has changed since it was compared. cy's work has not been compared.";
  note.refreshTeam();
  expect(drawingOf(note).notice).toEqual({ message, cure: 'adjudicate' });
  expect(uncompared(folder)).toEqual(['ann changed', 'cy new']);
  expect(statusTables(statusAt(folder))).toMatch(/not compared.*\nann +Temporal-Relation +note +changed since\ncy /);
  expect(cli('adjudicate', folder, '--annotator', 'judge').stdout).toBe(`note: it has gold. ${message}\n`);
  renameSync(fileOf(path, 'ann'), fileOf(path, 'ann', 'inprogress'));
  expect(uncompared(folder)).toEqual(['ann reopened', 'cy new']);
});

test('taking a change in asks about that change alone', async () => {
  const path = await adjudicated();
  completeAs(path, 'ann', withRash(ANN));
  const { note, view } = await judging(path);
  await view.type('1');
  expect(disputes(note)).toEqual(['nothing | event “rash”']);
  await view.type('shift+z', 'shift+c');
  expectGold(path, withRash(BOB));
  expect(uncompared(dirname(path))).toEqual([]);
});

test('keeping the gold ends the report until the next change, also if the adjudication is reopened', async () => {
  const path = await adjudicated();
  const gold = readFileSync(goldOf(path), 'utf8');
  completeAs(path, 'cy', withRash(ANN));
  const { note, view } = await judging(path);
  await view.type('2');
  expect([readFileSync(goldOf(path), 'utf8'), uncompared(dirname(path))]).toEqual([gold, []]);
  note.reopen();
  expect(drawingOf(note)).toMatchObject({ compared: ['ann', 'bob'], toCome: [], notice: undefined });
  note.complete();
  completeAs(path, 'cy', ANN);
  expect(uncompared(dirname(path))).toEqual(['cy changed']);
});

test('a change during the adjudication is reported, and gets a round before the gold', async () => {
  const path = completedByTwo(ANN, BOB);
  await (await judging(path)).view.type('z');
  completeAs(path, 'bob', withRash(BOB));
  expect(uncompared(dirname(path))).toEqual(['bob changed']);
  const { note, view } = await judging(path);
  expect(view.state.drawing.notice.message).toBe("bob's work has changed since it was compared.");
  await view.type('z', 'shift+c');
  expect(disputes(note)).toEqual(['nothing | event “rash”']);
});

test('the gold of one annotator is reported only if a second differs from it', async () => {
  const path = makeTask(scratch(), 'note', ANN);
  put(rulesOf(path), '{"doubleShare": 0}');
  await keyboard(await openNote(path, scriptedModel(ANN)))('enter', 'shift+c');
  completeAs(path, 'bob', ANN);
  expect(uncompared(dirname(path))).toEqual([]);
  completeAs(path, 'bob', withRash(ANN));
  expect(uncompared(dirname(path))).toEqual(['bob new']);
  const { view } = await judging(path);
  await view.type('1', 'shift+z', 'shift+c');
  expectGold(path, withRash(ANN));
  expect([uncompared(dirname(path)), existsSync(`${goldOf(path)}.bak`)]).toEqual([[], true]);
});

test('no file is parsed unless its bytes changed, and another layout is no change', async () => {
  const path = await adjudicated();
  const copy = `${scratch()}/note`;
  cpSync(dirname(path), copy, { recursive: true });
  const [parsed, read] = [vi.spyOn(files, 'readAnaforaFile'), vi.spyOn(files, 'readXml')];
  expect([uncompared(dirname(path)), read.mock.calls]).toEqual([[], []]);
  expect([uncompared(copy), parsed.mock.calls]).toEqual([[], []]);
  const ann = fileOf(path, 'ann');
  put(ann, readFileSync(ann, 'utf8').replaceAll('@e@', '7@e@').replaceAll('\n', '\r\n'));
  expect([uncompared(dirname(path)), parsed.mock.calls.map(([file]) => file)]).toEqual([[], [ann]]);
  vi.restoreAllMocks();
});

test('gold without a record is taken to hold the first two that were there, and their rulings stand', async () => {
  const path = await adjudicated();
  for (const name of ['gold', 'judge']) rmSync(`${path}.${name}.decisions.jsonl`);
  expect(uncompared(dirname(path))).toEqual([]);
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(completeAs(path, 'abe', ANN), tomorrow, tomorrow);
  completeAs(path, 'cy', withRash(ANN));
  expect(uncompared(dirname(path))).toEqual(['abe new', 'cy new']);
  const { note, view } = await judging(path);
  await view.type('1');
  expect([view.state.drawing.between[1], disputes(note)]).toEqual(['cy', ['nothing | event “rash”']]);
});

test('a record that cannot be read vouches for nobody', async () => {
  const path = await adjudicated();
  put(`${path}.gold.decisions.jsonl`, '{');
  expect(uncompared(dirname(path))).toEqual(['ann new', 'bob new']);
});
